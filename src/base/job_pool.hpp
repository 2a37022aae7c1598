#pragma once

#include <cmath>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace terrella {

/// Worker threads that run jobs in order of rank, lowest first. Thread-safe. Jobs still waiting when the pool is
/// destroyed never run, so a job must own, or share, all that it uses.
class JobPool {
 public:
  /// With no threads, jobs run only when someone calls `run_one`.
  explicit JobPool(int threads, int niceness = 0);

  static int hardware_threads();

  bool has_threads() const { return !workers_.empty(); }

  /// The job must not throw.
  void submit(double rank, std::function<void()> job);

  /// Runs the next waiting job on this thread. False if there was none.
  bool run_one() { return run_one_before(HUGE_VAL); }
  /// The same, but only a job of a lower rank.
  bool run_one_before(double rank);

  /// Runs the job that is `position` places down the queue, modulo its length: for tests of other orders.
  bool run_out_of_turn(std::size_t position);

  /// Runs `body(0)` to `body(count - 1)` on the workers and this thread, and returns when all are done.
  void for_each_index(std::size_t count, const std::function<void(std::size_t)>& body);

  /// The same, for calls that take microseconds: a thread takes several at a time, and a few stay on this one.
  void for_each_in_runs(std::size_t count, const std::function<void(std::size_t)>& body);

  std::size_t waiting() const;

 private:
  struct Job {
    double rank;
    std::uint64_t sequence;
    std::function<void()> run;

    bool operator<(const Job& other) const {
      return rank != other.rank ? rank > other.rank : sequence > other.sequence;
    }
  };

  void run_first(std::unique_lock<std::mutex>& lock);

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Job> heap_;
  std::uint64_t submitted_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace terrella
