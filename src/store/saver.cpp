#include "store/saver.hpp"

#include <chrono>

#include "base/os/threads.hpp"

namespace terrella {

Saver::Saver(WorldStore& store) : store_(store), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Saver::submit(std::uint64_t number, SaveBatch batch) {
  const std::scoped_lock lock(mutex_);
  if (waiting_) {
    waiting_->append(std::move(batch));
  } else {
    waiting_ = std::move(batch);
  }
  waiting_number_ = number;
  changed_.notify_all();
}

Saver::Status Saver::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

Saver::Status Saver::wait_for(std::uint64_t number) const {
  std::unique_lock lock(mutex_);
  changed_.wait(
      lock, [&, failures = status_.failures] { return status_.saved_batch >= number || status_.failures > failures; });
  return status_;
}

void Saver::run(const std::stop_token& stop) {
  // On one core, a save should stretch a tick by little, and still be done in its half second.
  lower_thread_priority(10);
  std::unique_lock lock(mutex_);
  std::optional<SaveBatch> batch;  // Kept apart from later ones for as long as it may have been saved.
  std::uint64_t number = 0;
  while (changed_.wait(lock, stop, [&] { return batch || waiting_; }) && !stop.stop_requested()) {
    if (!batch) std::tie(batch, number) = std::pair(std::exchange(waiting_, std::nullopt), waiting_number_);
    if (!batch) continue;
    std::string problem;
    bool is_in_doubt = false;
    lock.unlock();
    try {
      store_.save(*batch);
    } catch (const std::exception& failure) {
      problem = failure.what();
      is_in_doubt = dynamic_cast<const SaveInDoubt*>(&failure) != nullptr;
    }
    if (problem.empty()) batch.reset();
    lock.lock();

    status_.problem = problem;
    ++(problem.empty() ? status_.saves : status_.failures);
    if (problem.empty()) status_.saved_batch = number;
    if (batch && !is_in_doubt) {
      if (waiting_) batch->append(std::move(*waiting_));
      waiting_ = std::exchange(batch, std::nullopt);
    }
    changed_.notify_all();
    if (!problem.empty()) changed_.wait_for(lock, stop, std::chrono::milliseconds(500), [] { return false; });
  }
}

}  // namespace terrella
