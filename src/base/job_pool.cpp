#include "base/job_pool.hpp"

#include <algorithm>
#include <atomic>
#include <latch>
#include <limits>
#include <memory>

#include "base/os/threads.hpp"

namespace terrella {

JobPool::JobPool(int threads, int niceness) {
  for (int i = 0; i < threads; ++i) {
    workers_.emplace_back([this, niceness](const std::stop_token& stop) {
      lower_thread_priority(niceness);
      while (!stop.stop_requested()) {
        // However low its priority, a thread that has a core keeps it for a time slice, which is a quarter of a tick.
        if (niceness > 0) std::this_thread::yield();
        std::unique_lock lock(mutex_);
        if (wake_.wait(lock, stop, [this] { return !heap_.empty(); })) run_first(lock);
      }
    });
  }
}

int JobPool::hardware_threads() { return usable_cores(); }

void JobPool::submit(double rank, std::function<void()> job) {
  {
    const std::scoped_lock lock(mutex_);
    heap_.push_back({rank, submitted_++, std::move(job)});
    std::push_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges): Job has no full ordering
  }
  wake_.notify_one();
}

void JobPool::run_first(std::unique_lock<std::mutex>& lock) {
  std::pop_heap(heap_.begin(), heap_.end());  // NOLINT(modernize-use-ranges)
  const Job job = std::move(heap_.back());
  heap_.pop_back();
  lock.unlock();
  job.run();
}

bool JobPool::run_one_before(double rank) {
  std::unique_lock lock(mutex_);
  if (heap_.empty() || heap_.front().rank >= rank) return false;
  run_first(lock);
  return true;
}

bool JobPool::run_out_of_turn(std::size_t position) {
  std::unique_lock lock(mutex_);
  if (heap_.empty()) return false;
  const auto chosen = heap_.begin() + static_cast<std::ptrdiff_t>(position % heap_.size());
  chosen->rank = -std::numeric_limits<double>::infinity();
  std::push_heap(heap_.begin(), chosen + 1);
  run_first(lock);
  return true;
}

void JobPool::for_each_index(std::size_t count, const std::function<void(std::size_t)>& body) {
  struct Progress {
    std::atomic<std::size_t> next{0};
    std::latch done;
    explicit Progress(std::size_t total) : done(static_cast<std::ptrdiff_t>(total)) {}
  };
  // A helper may start after this call has returned. It then finds no index left, and never touches `body`.
  const auto work = [progress = std::make_shared<Progress>(count), count, &body](bool wait) {
    for (std::size_t i = progress->next++; i < count; i = progress->next++) {
      body(i);
      progress->done.count_down();
    }
    if (wait) progress->done.wait();
  };
  for (std::size_t i = 1; i < std::min(count, workers_.size() + 1); ++i) {
    submit(std::numeric_limits<double>::lowest(), [work] { work(false); });
  }
  work(true);
}

void JobPool::for_each_in_runs(std::size_t count, const std::function<void(std::size_t)>& body) {
  constexpr std::size_t run = 8;
  for_each_index((count + run - 1) / run, [&](std::size_t number) {
    for (std::size_t i = number * run; i < std::min(count, (number + 1) * run); ++i) body(i);
  });
}

std::size_t JobPool::waiting() const {
  const std::scoped_lock lock(mutex_);
  return heap_.size();
}

}  // namespace terrella
