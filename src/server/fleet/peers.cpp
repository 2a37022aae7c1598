#include "server/fleet/peers.hpp"

#include <algorithm>

namespace terrella {

void Peers::update(const std::vector<FleetMember>& members, std::int64_t own) {
  peers_.clear();
  for (const FleetMember& member : members) {
    std::optional<ServerStatus> status = member.number != own ? from_bytes<ServerStatus>(member.status) : std::nullopt;
    if (!status) continue;
    if (!member.is_answering) status->people.clear();
    const bool takes_players = member.is_answering && !status->is_draining;
    peers_.push_back({member.number, member.address, member.players, takes_players, std::move(*status)});
  }
}

Peers::Peer* Peers::taker(std::int64_t number) {
  const auto found = std::ranges::find(peers_, number, &Peer::number);
  return found != peers_.end() && found->takes_players ? &*found : nullptr;
}

Peers::Peer* Peers::lightest(int room) {
  Peer* best = nullptr;
  for (Peer& peer : peers_) {
    if (peer.takes_players && peer.players + room <= peer.status.capacity &&
        (best == nullptr || peer.players < best->players))
      best = &peer;
  }
  return best;
}

std::vector<std::string> Peers::addresses(const Peer* first) const {
  std::vector<std::pair<int, std::string>> ranked;
  for (const Peer& peer : peers_) {
    if (peer.takes_players) ranked.emplace_back(&peer == first ? -1 : peer.players, peer.address);
  }
  std::ranges::sort(ranked);
  // One place is left for this server's own.
  std::vector<std::string> list(std::min(ranked.size(), FleetReport::most_servers - 1));
  for (std::size_t i = 0; i < list.size(); ++i) list[i] = std::move(ranked[i].second);
  return list;
}

std::vector<Peers::Whereabouts> Peers::people() const {
  std::vector<Whereabouts> found;
  for (const Peer& peer : peers_) {
    for (const ServerStatus::Person& person : peer.status.people) found.push_back({&person, &peer});
  }
  std::ranges::sort(found, {}, [](const Whereabouts& one) -> const std::string& { return one.person->name; });
  return found;
}

}  // namespace terrella
