#include "server/fleet/fleet_link.hpp"

namespace terrella {

FleetLink::FleetLink(ServedStore& store) : store_(store), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FleetLink::ask(FleetWishes wishes) {
  const std::scoped_lock lock(mutex_);
  is_idle_ = false;
  wishes_ = std::move(wishes);
  asked_.notify_one();
}

std::optional<FleetLink::Answer> FleetLink::take() {
  const std::scoped_lock lock(mutex_);
  is_idle_ = is_idle_ || answer_.has_value();
  return std::exchange(answer_, std::nullopt);
}

void FleetLink::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (asked_.wait(lock, stop, [this] { return wishes_.has_value(); })) {
    const FleetWishes wishes = std::exchange(wishes_, std::nullopt).value_or(FleetWishes());
    lock.unlock();
    Answer answer;
    try {
      answer.found = store_.confer(wishes);
    } catch (const std::exception& failure) {
      answer.problem = failure.what();
    }
    lock.lock();
    const bool has_failed = !answer.problem.empty();
    answer_ = std::move(answer);
    if (has_failed) asked_.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
  }
}

}  // namespace terrella
