#include "server/rollback_queue.hpp"

#include <fmt/format.h>

namespace terrella {

std::string RollbackQueue::add(const std::string& author, std::int64_t since) {
  constexpr double seconds_at_once = 0.05;
  auto rollback = std::make_unique<Rollback>(world_, author, since);
  if (waiting_.empty() && rollback->advance(seconds_at_once)) return report(*rollback);
  waiting_.push_back(std::move(rollback));
  return "that will take a while; the log will say when it is done";
}

std::optional<std::string> RollbackQueue::advance() {
  constexpr double seconds_each_tick = 0.004;
  if (waiting_.empty()) return std::nullopt;
  std::unique_ptr<Rollback> rollback = std::move(waiting_.front());
  waiting_.pop_front();
  if (rollback->advance(seconds_each_tick)) return report(*rollback);
  waiting_.push_front(std::move(rollback));
  return std::nullopt;
}

std::string RollbackQueue::report(const Rollback& rollback) const {
  return fmt::format("took back {} cells that {} had changed", rollback.cells(),
                     records_.account(rollback.author()).name);
}

}  // namespace terrella
