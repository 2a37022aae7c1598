#include "net/interest/entity_feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <terrella/core/error.hpp>

namespace terrella {
namespace {

// So many fit a datagram.
constexpr std::size_t most_poses = 50;
constexpr std::size_t always_sent = 34;
constexpr std::size_t entity_bytes_per_update = 32 << 10;

std::size_t size_of(const ComponentBytes& components) {
  std::size_t size = 0;
  for (const auto& [type, bytes] : components) size += 3 + bytes.size();
  return size;
}

EntityPose entity_pose_of(entt::entity entity, const Pose& pose, const Walker* walker) {
  const auto byte = [](double value) { return std::int8_t(std::lround(std::clamp(value, -127.0, 127.0))); };
  return {.entity = entity,
          .forward = {byte(pose.forward.x * 127), byte(pose.forward.y * 127), byte(pose.forward.z * 127)},
          .pitch = byte(walker != nullptr ? degrees(walker->pitch) : 0),
          .stance = walker == nullptr ? EntityPose::Stance::none
                    : walker->flying  ? EntityPose::Stance::flying
                                      : EntityPose::Stance::walking};
}

}  // namespace

void EntitySnapshot::take(const entt::registry& registry, std::span<const ComponentType> types, std::uint64_t tick) {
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
    const EntityPose was = entry.pose;
    if (const auto [pose, walker] = registry.try_get<Pose, Walker>(entity); pose != nullptr) {
      position = pose->position - pose->up() * (walker != nullptr ? walker->step_lag : 0);
      entry.pose = entity_pose_of(entity, *pose, walker);
    }
    // It may come into a client's range, or leave it.
    if (!entry.is_player && (position || was_at)) ++revision_;
    if (position != was_at || entry.pose.forward != was.forward) entry.moved_at = tick;
    entry.is_lively = entry.is_player || tick < entry.moved_at + ticks_per_second;
  }
}

std::optional<EntityUpdate> EntityFeed::take_update(const EntitySnapshot& snapshot, const Vec3& eye, double range) {
  if (revision_ == snapshot.revision()) return std::nullopt;
  EntityUpdate update;
  std::size_t bytes = 0;
  known_.resize(snapshot.entries().size());
  for (std::size_t i = 0; i < known_.size(); ++i) {
    const EntitySnapshot::Entry& entry = snapshot.entries()[i];
    Known& known = known_[i];
    if (entry.is_player && known.version == entry.version) continue;
    const std::optional<Vec3>& position = snapshot.positions()[i];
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
  if (bytes <= entity_bytes_per_update) revision_ = snapshot.revision();
  if (update.gone.empty() && update.changed.empty()) return std::nullopt;
  return update;
}

std::vector<EntityPose> EntityFeed::poses(const EntitySnapshot& snapshot, entt::entity own, const Vec3& eye,
                                          double range) {
  struct Candidate {
    double rank;
    std::size_t index;
  };
  std::vector<Candidate> near;
  near.reserve(most_poses);
  for (std::size_t i = 0; const std::optional<Vec3>& position : snapshot.positions()) {
    const EntitySnapshot::Entry& entry = snapshot.entries()[i];
    const double squared = position ? glm::dot(*position - eye, *position - eye) : HUGE_VAL;
    if (squared < range * range && entry.entity != own)
      near.push_back({squared + (entry.is_lively ? 0 : range * range), i});
    ++i;
  }
  if (near.size() > most_poses) {
    const auto rest = near.begin() + always_sent;
    std::ranges::nth_element(near, rest, {}, &Candidate::rank);
    // The rest are sent in rotation by entity index, which unlike distance is stable as they move.
    std::ranges::nth_element(rest, near.begin() + most_poses, near.end(), {},
                             [this](const Candidate& other) { return other.index - turn_; });
    turn_ = near[most_poses].index;
    near.resize(most_poses);
  }
  std::vector<EntityPose> seen(near.size());
  for (std::size_t i = 0; i < near.size(); ++i) {
    seen[i] = snapshot.entries()[near[i].index].pose;
    seen[i].offset = snapshot.positions()[near[i].index].value_or(eye) - eye;
  }
  return seen;
}

}  // namespace terrella
