#pragma once

#include "server/fleet/fleet_messages.hpp"
#include "store/served_store.hpp"

namespace terrella {

/// The other servers of a fleet, as they last described themselves.
class Peers {
 public:
  struct Peer {
    std::int64_t number = 0;
    std::string address;
    int players = 0;
    bool takes_players = false;  ///< It is answering, and is not about to stop.
    ServerStatus status{};
  };
  struct Whereabouts {
    const ServerStatus::Person* person;
    const Peer* server;
  };

  void update(const std::vector<FleetMember>& members, std::int64_t own);

  const std::vector<Peer>& all() const { return peers_; }
  /// Null unless it takes players.
  Peer* taker(std::int64_t number);
  /// The one with the fewest players, of those that have room for so many more. It may be null.
  Peer* lightest(int room);
  /// Of those that take players: `first`, and then the others, the emptiest first.
  std::vector<std::string> addresses(const Peer* first = nullptr) const;
  /// Their players, by name.
  std::vector<Whereabouts> people() const;

 private:
  std::vector<Peer> peers_;
};

}  // namespace terrella
