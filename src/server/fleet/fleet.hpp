#pragma once

#include "server/fleet/fleet_link.hpp"
#include "server/fleet/travellers.hpp"
#include "server/rollback_queue.hpp"

namespace terrella {

/// The server has lost its leases, and its world can never be saved again. It may open the world afresh.
class Expelled : public Error {
 public:
  using Error::Error;
};

/// A server's part in the fleet that serves a remote world. One whose world is not shared is a fleet of one, which
/// still needs its lease. It never waits for the database. fleet_news.cpp acts on what the other servers do.
class Fleet {
 public:
  /// In seconds: how long the lease may go unrenewed before the server stops taking changes.
  static constexpr double patience = 3;

  /// Call once the game has started, and before any guest comes. It waits for the database. All must outlive it.
  Fleet(const ServerParts& server, ServedStore& store, Lobby& lobby, RollbackQueue& rollbacks, std::string address);
  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;
  ~Fleet();

  /// Call in each tick, before the game's. It may throw Expelled, having sent every guest elsewhere.
  void advance();
  /// For every other server, within a moment.
  void post(const Letter& letter);

  /// While it is, every player is handed over.
  bool is_draining = false;
  /// Whether there is nobody left to hand over, or nobody to take them.
  bool has_drained() const;

  const Peers& peers() const { return peers_; }
  const Territory& territory() const { return territory_; }
  const Travellers& travellers() const { return travellers_; }

 private:
  void hear(const FleetLink::Answer& answer);
  [[noreturn]] void leave();
  void watch_lease();
  void decide();
  void ask();
  void report_to_guests();

  void watch_sun();
  void follow_peers();
  void take_news();
  void take_note(const std::string& name, const std::string& text, bool is_own);
  void take(const Chat& line);
  void take(const WhisperLetter& letter);
  void take(const KickLetter& letter);
  void take(const TeleportLetter& letter);
  void take(const RollbackLetter& letter);

  ServerParts server_;
  WorldState& world_;
  Authority& authority_;
  ServedStore& store_;
  Lobby& lobby_;
  RollbackQueue& rollbacks_;
  std::string address_;
  Peers peers_;
  Territory territory_;
  Travellers travellers_;

  Territory::Claims claims_;
  Stopwatch since_renewal_;
  Stopwatch since_asking_;
  Stopwatch since_status_;
  Stopwatch since_mail_;
  std::string problem_;
  bool has_mail_ = false;
  bool has_met_peers_ = false;
  std::uint64_t lobby_revision_ = 0;
  ServerStatus status_;
  Bytes status_bytes_;
  FleetLink link_;  ///< Last, so that its thread ends first.
};

}  // namespace terrella
