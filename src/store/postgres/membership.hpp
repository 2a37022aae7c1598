#pragma once

#include <atomic>

#include "store/postgres/local_copy.hpp"
#include "store/postgres/postgres_database.hpp"

namespace terrella {

/// A writer's row in the table `writers`, and the connection that saves and confers. Every save checks that the row is
/// still there, so whoever deletes it has fenced this writer out. membership_round.cpp has `confer`.
class Membership final : public ServedStore {
 public:
  /// Throws an Error if the world is in use in a way that rules this one out.
  Membership(const std::string& url, bool shares);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  /// Gives up its leases, if the database can be reached.
  ~Membership() override;

  void save(const SaveBatch& batch);
  /// Null until it is serving.
  LocalCopy* copy() const { return ready_copy_; }
  /// How many it has made.
  std::int64_t saves() const { return saves_; }

  std::int64_t number() const override { return number_; }
  bool is_shared() const override { return shares_; }
  bool started_alone() const override { return started_alone_; }
  void begin_serving() override;
  void end_serving() override;
  std::string fleet_key(const std::function<std::string()>& own) override;
  void open_doors(const std::string& address) override;
  FleetFindings confer(const FleetWishes& wishes) override;
  std::vector<News> take_news() override { return copy_->take_news(); }

 private:
  /// What a save has written, for the copy to take on once it is known to be durable.
  struct Written {
    News news;
    std::map<std::string, PlayerRows> players;
  };

  void take_writing_lock();
  void join();
  /// Begins a transaction, and gives the row that says how many saves were made. It waits for one that is under way.
  Query begin_fenced();
  bool was_saved(Query& fence);
  Written write(const SaveBatch& batch, Query& fence);
  void note_saved(Written written);
  void settle_doubt();
  Query ask_for_changes(std::vector<ChunkKey> regions);
  void follow(Query& changes);

  FleetFindings round(const FleetWishes& wishes);
  void renew_lease(const FleetWishes& wishes);
  void write_claims(const std::map<ChunkKey, int>& claims);
  void release(const FleetWishes& wishes, const std::set<ChunkKey>& needed);
  void state_claims(const FleetWishes& wishes, const std::set<ChunkKey>& needed);

  const bool shares_;
  std::mutex mutex_;  ///< For the connection and all below it.
  PostgresDatabase database_;
  std::int64_t number_ = 0;
  bool started_alone_ = true;
  bool is_starting_ = false;
  bool has_served_ = false;
  std::unique_ptr<LocalCopy> copy_;
  std::unique_ptr<LocalCopy> retired_copy_;  ///< Another thread may still be reading it.
  std::atomic<LocalCopy*> ready_copy_ = nullptr;
  std::atomic<std::int64_t> saves_ = 0;
  std::optional<Written> in_doubt_;
  bool was_doubt_saved_ = false;
  std::int64_t seen_ = 0;  ///< The last revision that the copy has.

  // As the last round left them in the database.
  std::optional<std::map<ChunkKey, int>> claims_;
  std::set<ChunkKey> leases_;
  std::set<std::string> guests_;
  std::optional<Stopwatch> since_renewal_;
  std::optional<Stopwatch> since_failure_;
};

/// The servers of a world, for whoever only looks.
std::vector<FleetMember> list_fleet(const std::string& url);

}  // namespace terrella
