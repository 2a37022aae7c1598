#pragma once

#include <deque>

#include "server/fleet/fleet_messages.hpp"
#include "server/server_records.hpp"
#include "world/rollback.hpp"

namespace terrella {

/// Runs an operator's rollbacks one after another, a little in each tick.
///
/// In a fleet, a pass does only this server's land. It then asks the others to do theirs, and claims land that nobody
/// has, until a pass finds nothing left.
class RollbackQueue {
 public:
  /// Both must outlive it.
  RollbackQueue(WorldState& world, const ServerRecords& records) : world_(world), records_(records) {}

  /// Takes what Rollback does, and returns an answer for the operator. A short one is done at once.
  std::string add(const std::string& author, std::int64_t since);
  /// Call in each tick. Gives a report when one is done. One that throws is not tried again.
  std::optional<std::string> advance();

  // In a fleet.
  std::function<void(const RollbackLetter&)> tell_elsewhere;
  void help_with(const RollbackLetter& order);
  /// The regions that it wants for its next passes.
  std::set<ChunkKey> errands() const;

 private:
  struct Job {
    RollbackLetter order;
    bool is_own = true;
    std::unique_ptr<Rollback> pass{};
    std::int64_t cells = 0;
    std::vector<ChunkKey> errands{};
    Stopwatch since_pass{};
  };

  bool is_due(const Job& job) const;
  /// Unless the job is done, it goes back into the queue.
  std::optional<std::string> work_on(Job job, double seconds);

  WorldState& world_;
  const ServerRecords& records_;
  std::deque<Job> waiting_;
};

}  // namespace terrella
