#pragma once

#include <deque>

#include "server/server_records.hpp"
#include "world/rollback.hpp"

namespace terrella {

/// Runs an operator's rollbacks one after another, a little in each tick.
class RollbackQueue {
 public:
  /// Both must outlive it.
  RollbackQueue(WorldState& world, const ServerRecords& records) : world_(world), records_(records) {}

  /// Takes what Rollback does, and returns an answer for the operator. A short one is done at once.
  std::string add(const std::string& author, std::int64_t since);
  /// Call in each tick. Gives a report when one is done. One that throws is not tried again.
  std::optional<std::string> advance();

 private:
  std::string report(const Rollback& rollback) const;

  WorldState& world_;
  const ServerRecords& records_;
  std::deque<std::unique_ptr<Rollback>> waiting_;
};

}  // namespace terrella
