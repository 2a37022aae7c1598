#include "server/fleet/travellers.hpp"

#include <fmt/format.h>

#include "server/fleet/groups.hpp"
#include "world/nodes_near.hpp"

namespace terrella {
namespace {

// In seconds. One who arrives may be ahead of the save that lets their last server release them.
constexpr double release_patience = 1.5;
constexpr double hurried_wait = 1;
constexpr double balancing_interval = 2;
constexpr double shortest_stay = 5;

}  // namespace

Travellers::Travellers(const ServerParts& server, Lobby& lobby, Peers& peers, const Territory& territory,
                       std::string address, std::int64_t number)
    : server_(server),
      lobby_(lobby),
      peers_(peers),
      territory_(territory),
      address_(std::move(address)),
      number_(number),
      is_shared_(server.state.world_state().is_shared()) {}

void Travellers::hear(const FleetFindings& found) {
  rivals_ = found.rivals;
  std::erase_if(departures_, [](const auto& entry) { return entry.second.is_told; });
  for (const auto& [key, seat] : found.seats) {
    if (!is_shared_ && seat.server == number_) leased_.insert(key);
    const auto traveller = present_.find(key);
    if (traveller == present_.end()) continue;
    traveller->second.holder = seat.server;
    if (seat.server == number_) traveller->second.baggage = seat.baggage;
  }
}

void Travellers::depart(const std::string& key, Bytes baggage) {
  if (is_shared_ && present_.at(key).is_asked_for) departures_[key] = {std::move(baggage)};
  present_.erase(key);
}

void Travellers::follow_lobby() {
  for (auto next = present_.begin(); next != present_.end();) {
    const auto& [key, traveller] = *next++;
    if (lobby_.guest_on(traveller.link) == nullptr) depart(std::string(key), traveller.baggage);
  }
  lobby_.for_each_guest([this](const Guest& guest) {
    if (!departures_.contains(guest.key))
      present_.try_emplace(guest.key,
                           Traveller{.link = guest.link, .holder = leased_.contains(guest.key) ? number_ : 0});
  });
}

void Travellers::survey(Traveller& traveller, const Guest& guest) {
  constexpr double slack = 12;
  const Lattice& lattice = server_.state.terrain().lattice();
  const double scale = std::max(1.0, lattice.cell_size());
  const Vec3 position = lobby_.position_of(guest);
  if (traveller.surveyed_at && glm::distance(position, *traveller.surveyed_at) < slack * scale) return;
  traveller.surveyed_at = position;
  traveller.regions.clear();
  if (!is_shared_) return;
  for (const ChunkKey& node : nodes_near(lattice, {position, reach * scale}, region_level))
    traveller.regions.push_back(region_of(node));
}

std::vector<Travellers::Group> Travellers::form_groups() {
  std::vector<std::pair<Traveller*, Guest*>> placed;
  std::vector<std::span<const ChunkKey>> regions;
  seated_ = 0;
  for (auto& [key, traveller] : present_) {
    if (traveller.holder != number_) continue;
    Guest* guest = placed.emplace_back(&traveller, lobby_.guest_on(traveller.link)).second;
    survey(traveller, *guest);
    regions.emplace_back(traveller.regions);
    seated_ += int{guest->seat != nullptr};
  }
  std::vector<Group> groups;
  for (const std::vector<std::size_t>& indices : group_by_regions(regions)) {
    Group& group = groups.emplace_back();
    for (const std::size_t i : indices) {
      const auto [traveller, guest] = group.members.emplace_back(placed[i]);
      group.regions.insert(regions[i].begin(), regions[i].end());
      group.weight += int{guest->seat && !regions[i].empty() && territory_.holds(regions[i].front())};
    }
  }
  return groups;
}

bool Travellers::is_full_for(const Traveller& traveller, const Guest& guest) const {
  return is_shared_ && !guest.seat && seated_ >= server_.options.max_players && traveller.baggage.empty() &&
         !server_.records.account(guest.key).is_operator;
}

// Null if the group is to stay, which it also does while a stronger rival cannot take it.
Peers::Peer* Travellers::destination_of(const Group& group, bool is_draining) {
  // Of two that weigh the same, the older server wins.
  std::pair<int, std::int64_t> strongest = {is_draining ? -1 : group.weight, is_draining ? 0 : -number_};
  Peers::Peer* destination = nullptr;
  for (const ChunkKey& region : group.regions) {
    for (auto [next, end] = rivals_.equal_range(region); next != end; ++next) {
      const auto [server, weight] = next->second;
      if (std::pair(weight, -server) <= strongest || peers_.taker(server) == nullptr) continue;
      strongest = {weight, -server};
      destination = peers_.taker(server);
    }
  }
  if (destination != nullptr) return destination;
  const bool has_no_room = std::ranges::all_of(
      group.members, [this](const auto& member) { return is_full_for(*member.first, *member.second); });
  if (is_draining || has_no_room) destination = peers_.lightest(int(group.members.size()));
  // Those who are playing already are let into a server that is full.
  return destination == nullptr && is_draining ? peers_.lightest(INT_MIN / 2) : destination;
}

void Travellers::balance(std::vector<Group>& groups) {
  constexpr int most_at_once = 64;
  if (since_balancing_.seconds() < balancing_interval) return;
  since_balancing_ = {};
  double total = seated_;
  double servers = 1;
  for (const Peers::Peer& peer : peers_.all()) {
    total += peer.takes_players ? peer.players : 0;
    servers += peer.takes_players ? 1 : 0;
  }
  const auto has_settled = [](const auto& member) {
    return member.second->seat && member.first->since_arrival.seconds() > shortest_stay;
  };
  const int fewest = seated_ - most_at_once;
  for (Group& group : groups) {
    const int size = int(group.members.size());
    Peers::Peer* lightest = peers_.lightest(size);
    // Each move narrows the gap between the two, so none is ever undone.
    if (!group.is_gone && lightest != nullptr && size < seated_ - lightest->players && seated_ > total / servers &&
        seated_ > fewest && std::ranges::all_of(group.members, has_settled))
      hand_over(group, *lightest);
  }
}

void Travellers::hand_over(Group& group, Peers::Peer& to) {
  group.is_gone = true;
  abandoned_.insert(group.regions.begin(), group.regions.end());
  to.players += int(group.members.size());
  for (const auto& [traveller, guest] : group.members) hand_over(*guest, to);
}

void Travellers::hand_over(Guest& guest, const Peers::Peer& to) {
  Bytes baggage = present_.at(guest.key).baggage;
  if (guest.seat && server_.state.registry().valid(guest.player)) {
    baggage = to_bytes(Baggage::of(server_.state, guest.player));
    --seated_;
    ++handed_out;
  }
  std::vector<std::string> servers = peers_.addresses(&to);
  servers.push_back(address_);
  lobby_.hand_over(guest, std::move(servers));
  depart(guest.key, std::move(baggage));
}

void Travellers::admit(Traveller& traveller, Guest& guest) {
  const bool has_land =
      std::ranges::all_of(traveller.regions, [this](const ChunkKey& region) { return territory_.holds(region); }) &&
      (guest.seat || server_.state.world_state().has_land_near(traveller.surveyed_at.value_or(Vec3())));
  if (has_land) traveller.since_settled = {};
  is_in_a_hurry_ = is_in_a_hurry_ || (!has_land && traveller.since_settled.seconds() < hurried_wait);
  if (!has_land || guest.stage != Guest::Stage::waiting) return;
  if (is_full_for(traveller, guest))
    return lobby_.dismiss(guest,
                          fmt::format("the server for your part of the world is full, with {} players", seated_));
  const std::optional<Baggage> baggage = from_bytes<Baggage>(std::exchange(traveller.baggage, {}));
  lobby_.seat(guest, baggage);
  ++seated_;
  if (baggage) ++handed_in;
}

Territory::Claims Travellers::decide(bool is_draining) {
  abandoned_.clear();
  is_in_a_hurry_ = false;
  follow_lobby();
  for (auto next = present_.begin(); next != present_.end();) {
    const Traveller& traveller = next++->second;
    if (traveller.holder == number_) continue;
    is_in_a_hurry_ = is_in_a_hurry_ || traveller.since_arrival.seconds() < hurried_wait;
    const Peers::Peer* holder = peers_.taker(traveller.holder);
    Guest* guest = lobby_.guest_on(traveller.link);
    if (holder != nullptr && guest != nullptr && traveller.since_arrival.seconds() > release_patience)
      hand_over(*guest, *holder);
  }

  std::vector<Group> groups = form_groups();
  for (Group& group : groups) {
    if (Peers::Peer* destination = destination_of(group, is_draining)) hand_over(group, *destination);
  }
  balance(groups);
  Territory::Claims claims;
  for (const Group& group : groups) {
    if (group.is_gone) continue;
    for (const ChunkKey& region : group.regions) claims[region] = group.weight;
    for (const auto& [traveller, guest] : group.members) admit(*traveller, *guest);
  }
  return claims;
}

bool Travellers::needs_save() const {
  return std::ranges::any_of(departures_, [](const auto& entry) { return !entry.second.batch; });
}

void Travellers::note_saving(std::uint64_t batch) {
  for (auto& [key, departure] : departures_) departure.batch = departure.batch.value_or(batch);
}

void Travellers::add_wishes(FleetWishes& wishes, std::uint64_t saved_batch) {
  wishes.players = seated_;
  for (auto& [key, traveller] : present_) {
    traveller.is_asked_for = true;
    if (traveller.holder != number_) wishes.guests.insert(key);
  }
  for (auto& [key, departure] : departures_) {
    if (departure.batch.value_or(UINT64_MAX) > saved_batch) continue;
    if (!std::exchange(departure.is_told, true)) {
      server_.state.world_state().players().forget(key);
      server_.state.world_state().records().forget_saved(saved_batch);
    }
    wishes.leaving[key] = departure.baggage;
  }
}

std::vector<ServerStatus::Person> Travellers::people() const {
  std::vector<ServerStatus::Person> list;
  const entt::registry& registry = server_.state.registry();
  lobby_.for_each_guest([&](const Guest& guest) {
    if (guest.seat && registry.valid(guest.player))
      list.push_back({guest.name, lobby_.position_of(guest), is_on_maps(registry, guest.player)});
  });
  return list;
}

}  // namespace terrella
