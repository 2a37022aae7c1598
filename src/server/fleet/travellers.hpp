#pragma once

#include "server/fleet/peers.hpp"
#include "server/fleet/territory.hpp"
#include "server/lobby.hpp"

namespace terrella {

/// Decides which of a server's guests play on it, and hands the others over.
///
/// A player is leased as a region is. They are seated once they and the land around them are this server's. Those who
/// share any region are a group, and where two servers' groups want the same one, the smaller goes to the larger.
class Travellers {
 public:
  /// In metres, or in cells if they are larger. Two who can see each other are within twice this.
  static constexpr double reach = 224;

  /// All must outlive it. `address` and `number` are this server's.
  Travellers(const ServerParts& server, Lobby& lobby, Peers& peers, const Territory& territory, std::string address,
             std::int64_t number);

  /// Takes the answer to the last `add_wishes`.
  void hear(const FleetFindings& found);
  /// Other servers' claims, as it last heard them.
  const std::multimap<ChunkKey, FleetFindings::Claim>& rivals() const { return rivals_; }
  /// Seats and hands over whom it can. Returns the regions that the rest need.
  Territory::Claims decide(bool is_draining);
  /// Whether the last `decide` sent away all who were near a region.
  bool has_abandoned(const ChunkKey& region) const { return abandoned_.contains(region); }
  /// Whether any have left since `note_saving`, which takes the batch that has the last of what is theirs.
  bool needs_save() const;
  void note_saving(std::uint64_t batch);
  void add_wishes(FleetWishes& wishes, std::uint64_t saved_batch);

  /// Whether anyone has just come or gone, and waits for a round.
  bool is_in_a_hurry() const { return is_in_a_hurry_ || !departures_.empty(); }
  bool empty() const { return present_.empty() && departures_.empty(); }
  int seated() const { return seated_; }
  std::vector<ServerStatus::Person> people() const;

  std::uint64_t handed_in = 0;
  std::uint64_t handed_out = 0;

 private:
  struct Traveller {
    LinkId link{};
    Stopwatch since_arrival{};
    Stopwatch since_settled{};  ///< Since they last had all of their land.
    bool is_asked_for = false;
    std::int64_t holder = 0;  ///< The server that has their lease.
    Bytes baggage{};          ///< Until they are seated.
    std::optional<Vec3> surveyed_at{};
    std::vector<ChunkKey> regions{};
  };
  struct Departure {
    Bytes baggage{};
    std::optional<std::uint64_t> batch{};
    bool is_told = false;
  };
  struct Group {
    std::vector<std::pair<Traveller*, Guest*>> members{};
    std::set<ChunkKey> regions{};
    int weight = 0;  ///< Those who are playing on this server's land.
    bool is_gone = false;
  };

  void follow_lobby();
  void depart(const std::string& key, Bytes baggage);
  void survey(Traveller& traveller, const Guest& guest);
  std::vector<Group> form_groups();
  Peers::Peer* destination_of(const Group& group, bool is_draining);
  void balance(std::vector<Group>& groups);
  void hand_over(Group& group, Peers::Peer& to);
  void hand_over(Guest& guest, const Peers::Peer& to);
  void admit(Traveller& traveller, Guest& guest);
  bool is_full_for(const Traveller& traveller, const Guest& guest) const;

  ServerParts server_;
  Lobby& lobby_;
  Peers& peers_;
  const Territory& territory_;
  std::string address_;
  std::int64_t number_;
  bool is_shared_;
  std::map<std::string, Traveller> present_;  ///< These two are by key, and never have the same one.
  std::map<std::string, Departure> departures_;
  std::set<std::string> leased_;  ///< A world that is not shared keeps every player that it has had.
  std::multimap<ChunkKey, FleetFindings::Claim> rivals_;
  std::set<ChunkKey> abandoned_;
  Stopwatch since_balancing_;
  int seated_ = 0;
  bool is_in_a_hurry_ = false;
};

}  // namespace terrella
