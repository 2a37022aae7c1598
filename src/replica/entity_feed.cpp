#include "replica/entity_feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <terrella/core/error.hpp>

namespace terrella {
namespace {

// So many fit a datagram.
constexpr std::size_t most_sightings = 50;
constexpr std::size_t always_sighted = 34;
constexpr std::size_t entity_bytes_per_update = 32 << 10;

std::size_t size_of(const ComponentBytes& components) {
  std::size_t size = 0;
  for (const auto& [type, bytes] : components) size += 3 + bytes.size();
  return size;
}

Sighting sighting_of(entt::entity entity, const Pose& pose, const Walker* walker) {
  const auto byte = [](double value) { return std::int8_t(std::lround(std::clamp(value, -127.0, 127.0))); };
  return {.entity = entity,
          .forward = {byte(pose.forward.x * 127), byte(pose.forward.y * 127), byte(pose.forward.z * 127)},
          .pitch = byte(walker != nullptr ? degrees(walker->pitch) : 0),
          .stance = walker == nullptr ? Sighting::Stance::none
                    : walker->flying  ? Sighting::Stance::flying
                                      : Sighting::Stance::walking};
}

}  // namespace

void Census::take(const entt::registry& registry, std::span<const ComponentType> types, std::uint64_t tick) {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const entt::entity entity = entries_[i].entity;
    if (entity == entt::null || (registry.valid(entity) && registry.all_of<Replicated>(entity))) continue;
    entries_[i] = {};
    positions_[i].reset();
    ++revision_;
  }
  ComponentBytes components;
  for (const entt::entity entity : registry.view<Replicated>()) {
    components.clear();
    for (std::size_t i = 0; i < types.size(); ++i) {
      try {
        if (std::optional<Bytes> bytes = types[i].save(registry, entity)) components.emplace_back(i, std::move(*bytes));
      } catch (const UsageError& fault) {
        throw UsageError(fmt::format("the component '{}': {}", types[i].name, fault.what()));
      }
    }
    if (size_of(components) > largest_entity)
      throw UsageError(fmt::format("an entity's replicated components take {} bytes; the limit is {}",
                                   size_of(components), largest_entity));
    entries_.resize(std::max<std::size_t>(entries_.size(), entt::to_entity(entity) + 1));
    positions_.resize(entries_.size());
    Entry& entry = entries_[entt::to_entity(entity)];
    std::optional<Vec3>& position = positions_[entt::to_entity(entity)];
    if (entry.entity != entity || entry.components != components) entry = {entity, ++revision_, components};
    entry.is_player = registry.all_of<Player>(entity);
    const std::optional<Vec3> was_at = std::exchange(position, std::nullopt);
    const Sighting was = entry.sighting;
    if (const auto [pose, walker] = registry.try_get<Pose, Walker>(entity); pose != nullptr) {
      position = pose->position - pose->up() * (walker != nullptr ? walker->step_lag : 0);
      entry.sighting = sighting_of(entity, *pose, walker);
    }
    // It may come into a client's range, or leave it.
    if (!entry.is_player && (position || was_at)) ++revision_;
    if (position != was_at || entry.sighting.forward != was.forward) entry.moved_at = tick;
    entry.is_lively = entry.is_player || tick < entry.moved_at + ticks_per_second;
  }
}

std::optional<EntityUpdate> EntityFeed::take_update(const Census& census, const Vec3& eye, double range) {
  if (revision_ == census.revision()) return std::nullopt;
  EntityUpdate update;
  std::size_t bytes = 0;
  known_.resize(census.entries().size());
  for (std::size_t i = 0; i < known_.size(); ++i) {
    const Census::Entry& entry = census.entries()[i];
    Known& known = known_[i];
    if (entry.is_player && known.version == entry.version) continue;
    const std::optional<Vec3>& position = census.positions()[i];
    const bool matters = entry.entity != entt::null &&
                         (entry.is_player || !position ||
                          glm::distance(*position, eye) < range * (known.entity == entry.entity ? 1.1 : 1));
    if (known.entity != entt::null && (!matters || known.entity != entry.entity))
      update.gone.push_back(std::exchange(known, {}).entity);
    if (!matters || known.version == entry.version || bytes > entity_bytes_per_update) continue;
    known = {entry.entity, entry.version};
    update.changed.emplace_back(entry.entity, entry.components);
    bytes += 5 + size_of(entry.components);
  }
  if (bytes <= entity_bytes_per_update) revision_ = census.revision();
  if (update.gone.empty() && update.changed.empty()) return std::nullopt;
  return update;
}

std::vector<Sighting> EntityFeed::sightings(const Census& census, entt::entity own, const Vec3& eye, double range) {
  struct Candidate {
    double rank;
    std::size_t index;
  };
  std::vector<Candidate> near;
  near.reserve(most_sightings);
  for (std::size_t i = 0; const std::optional<Vec3>& position : census.positions()) {
    const Census::Entry& entry = census.entries()[i];
    const double squared = position ? glm::dot(*position - eye, *position - eye) : HUGE_VAL;
    if (squared < range * range && entry.entity != own)
      near.push_back({squared + (entry.is_lively ? 0 : range * range), i});
    ++i;
  }
  if (near.size() > most_sightings) {
    const auto rest = near.begin() + always_sighted;
    std::ranges::nth_element(near, rest, {}, &Candidate::rank);
    // Turns go by id, which does not change as the crowd moves.
    std::ranges::nth_element(rest, near.begin() + most_sightings, near.end(), {},
                             [this](const Candidate& other) { return other.index - turn_; });
    turn_ = near[most_sightings].index;
    near.resize(most_sightings);
  }
  std::vector<Sighting> seen(near.size());
  for (std::size_t i = 0; i < near.size(); ++i) {
    seen[i] = census.entries()[near[i].index].sighting;
    seen[i].offset = census.positions()[near[i].index].value_or(eye) - eye;
  }
  return seen;
}

}  // namespace terrella
