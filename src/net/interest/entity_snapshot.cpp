#include "net/interest/entity_snapshot.hpp"

#include <fmt/format.h>

#include <entt/entity/registry.hpp>

namespace terrella {
namespace {

EntityPose entity_pose_of(entt::entity entity, const Placement& placement, bool is_working) {
  const auto& [pose, rotation, walker] = placement;
  const auto whole = [](double value, double most) {
    return std::isnan(value) ? 0 : std::lround(std::clamp(value, -most, most));
  };
  const auto byte = [&](double value) { return std::int8_t(whole(value, 127)); };
  EntityPose made = {.entity = entity,
                     .forward = {byte(pose.forward.x * 127), byte(pose.forward.y * 127), byte(pose.forward.z * 127)},
                     .pitch = byte(walker ? degrees(walker->pitch) : 0),
                     .stance = !walker            ? EntityPose::Stance::none
                               : walker->flying   ? EntityPose::Stance::flying
                               : walker->swimming ? EntityPose::Stance::swimming
                               : is_working       ? EntityPose::Stance::working
                                                  : EntityPose::Stance::walking};
  if (!rotation) return made;
  const auto part = [&](double value) { return std::int16_t(whole(value * 32767, 32767)); };
  made.rotation = {part(rotation->turn.w), part(rotation->turn.x), part(rotation->turn.y), part(rotation->turn.z)};
  return made;
}

bool is_finite(const Placement& placement) {
  const auto& [pose, rotation, walker] = placement;
  const Vec3 sum = pose.position + pose.forward +
                   (walker ? walker->velocity + (walker->pitch + walker->size + walker->step_lag) : Vec3(0));
  return std::isfinite(sum.x + sum.y + sum.z +
                       (rotation ? rotation->turn.w + rotation->turn.x + rotation->turn.y + rotation->turn.z : 0));
}

}  // namespace

EntitySnapshot::EntitySnapshot(std::span<const ComponentType> types, double range)
    : types_(types),
      range_(range),
      component_watches_{ChangeWatch(ComponentLayout::plain<Replicated>())},
      place_watches_{ChangeWatch(ComponentLayout::plain<Pose>()), ChangeWatch(ComponentLayout::plain<PoseRotation>()),
                     ChangeWatch(ComponentLayout::plain<Walker>()), ChangeWatch(ComponentLayout::plain<Input>())} {
  for (const ComponentType& type : types) component_watches_.emplace_back(type.layout);
}

void EntitySnapshot::take(const entt::registry& registry, std::uint64_t tick) {
  tick_ = tick;
  ++takes_;
  // Looking through all the entities is cheaper by now.
  if (const std::size_t half = list_.size() / 2; half > 4 * entries_.size() + 1000) {
    list_.erase(list_.begin(), list_.begin() + std::ptrdiff_t(half));
    forgotten_ += half;
  }
  std::vector<entt::entity> changed;
  for (ChangeWatch& watch : component_watches_) watch.find(registry, changed);
  for (const entt::entity entity : changed) {
    Entry* entry = entry_of(registry, entity);
    if (entry != nullptr && std::exchange(entry->encoded_at, takes_) != takes_)
      encode(registry, entt::to_entity(entity));
  }
  changed.insert(changed.end(), lively_.begin(), lively_.end());
  for (ChangeWatch& watch : place_watches_) watch.find(registry, changed);
  lively_.clear();
  for (const entt::entity entity : changed) {
    const std::uint32_t index = entt::to_entity(entity);
    if (index < entries_.size() && summaries_[index].entity == entity && entries_[index].noted_at != takes_)
      note_place(registry, index);
  }
  std::erase_if(movers_, [this](const Mover& mover) {
    is_mover_[mover.index] = summaries_[mover.index].moves;
    return !summaries_[mover.index].moves;
  });
  for (Mover& mover : movers_) mover.position = summaries_[mover.index].position.value_or(Vec3(0));
  std::ranges::sort(movers_, {}, [](const Mover& mover) { return mover.position.x; });
}

EntitySnapshot::Entry* EntitySnapshot::entry_of(const entt::registry& registry, entt::entity entity) {
  if (entity == entt::null || entity == entt::tombstone) return nullptr;
  const std::uint32_t index = entt::to_entity(entity);
  const bool is_known = index < entries_.size() && summaries_[index].entity == entity;
  const bool is_replicated = registry.valid(entity) && registry.all_of<Replicated>(entity);
  if (is_known != is_replicated) {
    entries_.resize(std::max<std::size_t>(entries_.size(), index + 1));
    summaries_.resize(entries_.size());
    is_mover_.resize(entries_.size());
    entries_[index] = {};
    summaries_[index] = {is_replicated ? entity : entt::null};
    renew(index);
  }
  return is_replicated ? &entries_[index] : nullptr;
}

void EntitySnapshot::renew(std::uint32_t index) {
  summaries_[index].version = ++versions_;
  list_.push_back(index);
}

void EntitySnapshot::encode(const entt::registry& registry, std::uint32_t index) {
  ComponentBytes components = encode_components(registry, summaries_[index].entity, types_);
  if (size_of(components) > largest_entity)
    throw UsageError(fmt::format("an entity's replicated components take {} bytes; the limit is {}",
                                 size_of(components), largest_entity));
  summaries_[index].is_player = registry.all_of<Player>(summaries_[index].entity);
  if (entries_[index].components == components) return;
  entries_[index].components = std::move(components);
  renew(index);
}

void EntitySnapshot::note_place(const entt::registry& registry, std::uint32_t index) {
  Entry& entry = entries_[index];
  auto& [entity, is_player, moves, version, position] = summaries_[index];
  const bool is_new = std::exchange(entry.noted_at, takes_) == 0;
  const std::optional<Vec3> was_at = std::exchange(position, std::nullopt);
  const EntityPose was = entry.pose;
  entry.placement = placement_of(registry, entity);
  if (entry.placement && !is_finite(*entry.placement)) entry.placement.reset();
  if (const std::optional<Placement>& placed = entry.placement) {
    const double lag = placed->walker ? placed->walker->step_lag : 0;
    position = placed->pose.position - (lag != 0 ? placed->pose.up() * lag : Vec3(0));
    const auto* input = registry.try_get<Input>(entity);
    entry.pose = entity_pose_of(entity, *placed, input != nullptr && (input->dig || input->use));
  }
  if (!is_new && (position != was_at || entry.pose != was)) entry.moves_until = tick_ + ticks_per_second / 4;
  const bool was_lively = std::exchange(entry.is_lively, is_player || tick_ < entry.moves_until);
  if (!is_player && ((was_lively && !entry.is_lively) || position.has_value() != was_at.has_value())) renew(index);
  // It may come into a client's range, or leave it.
  if (!is_player && position && glm::distance(*position, entry.listed_at) > slack * range_) {
    entry.listed_at = *position;
    list_.push_back(index);
  }
  if (entry.is_lively && !is_player) lively_.push_back(entity);
  // Clients work out where an attached one is.
  const auto* seat = is_player ? nullptr : registry.try_get<AttachedTo>(entity);
  moves = entry.is_lively && position && (seat == nullptr || !registry.all_of<Pose, Replicated>(seat->parent));
  if (!moves || is_mover_[index]) return;
  is_mover_[index] = true;
  movers_.push_back({{}, index});
}

std::span<const EntitySnapshot::Mover> EntitySnapshot::movers_near(const Vec3& point) const {
  const auto from = [this](double x) {
    return std::ranges::lower_bound(movers_, x, {}, [](const Mover& mover) { return mover.position.x; });
  };
  return {from(point.x - range_), from(point.x + range_)};
}

std::optional<std::span<const std::uint32_t>> EntitySnapshot::listed_since(std::uint64_t count) const {
  if (count < forgotten_) return std::nullopt;
  return std::span(list_).subspan(count - forgotten_);
}

}  // namespace terrella
