#include "replica/entity_feed.hpp"

#include <fmt/core.h>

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
  for (Entry& entry : entries_) {
    if (!registry.valid(entry.entity) || !registry.all_of<Replicated>(entry.entity)) entry = {};
  }
  for (const entt::entity entity : registry.view<Replicated>()) {
    ComponentBytes components;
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
    Entry& entry = entries_[entt::to_entity(entity)];
    if (entry.entity != entity || entry.components != components) entry = {entity, ++versions_, std::move(components)};
    entry.is_player = registry.all_of<Player>(entity);
    const std::optional<Vec3> was_at = std::exchange(entry.position, std::nullopt);
    const Sighting was = entry.sighting;
    if (const auto [pose, walker] = registry.try_get<Pose, Walker>(entity); pose != nullptr) {
      entry.position = pose->position - pose->up() * (walker != nullptr ? walker->step_lag : 0);
      entry.sighting = sighting_of(entity, *pose, walker);
    }
    if (entry.position != was_at || entry.sighting.forward != was.forward) entry.moved_at = tick;
    entry.is_lively = entry.is_player || tick < entry.moved_at + ticks_per_second;
  }
}

std::optional<EntityUpdate> EntityFeed::take_update(const Census& census, const Vec3& eye, double range) {
  EntityUpdate update;
  std::size_t bytes = 0;
  known_.resize(census.entries().size());
  for (std::size_t i = 0; i < known_.size(); ++i) {
    const Census::Entry& entry = census.entries()[i];
    Known& known = known_[i];
    const bool matters = entry.entity != entt::null &&
                         (entry.is_player || !entry.position ||
                          glm::distance(*entry.position, eye) < range * (known.entity == entry.entity ? 1.1 : 1));
    if (known.entity != entt::null && (!matters || known.entity != entry.entity))
      update.gone.push_back(std::exchange(known, {}).entity);
    if (!matters || known.version == entry.version || bytes > entity_bytes_per_update) continue;
    known = {entry.entity, entry.version};
    update.changed.emplace_back(entry.entity, entry.components);
    bytes += 5 + size_of(entry.components);
  }
  if (update.gone.empty() && update.changed.empty()) return std::nullopt;
  return update;
}

std::vector<Sighting> EntityFeed::sightings(const Census& census, entt::entity own, const Vec3& eye, double range) {
  std::vector<Sighting> seen;
  for (const Census::Entry& entry : census.entries()) {
    if (!entry.position || entry.entity == own || !(glm::distance(*entry.position, eye) < range)) continue;
    seen.emplace_back(entry.sighting).offset = *entry.position - eye;
  }
  if (seen.size() <= most_sightings) return seen;
  const auto rest = seen.begin() + always_sighted;
  std::ranges::nth_element(seen, rest, {}, [&census](const Sighting& s) {
    return std::pair(!census.entries()[entt::to_entity(s.entity)].is_lively, glm::dot(s.offset, s.offset));
  });
  // Turns go by id, which does not change as the crowd moves.
  const auto turn_of = [this](const Sighting& s) { return std::size_t{entt::to_entity(s.entity)} - turn_; };
  std::ranges::nth_element(rest, seen.begin() + most_sightings, seen.end(), {}, turn_of);
  turn_ = entt::to_entity(seen[most_sightings].entity);
  seen.resize(most_sightings);
  return seen;
}

}  // namespace terrella
