#include "session/entity_replica.hpp"

#include <algorithm>
#include <entt/entity/registry.hpp>

#include "sim/pose.hpp"

namespace terrella {
namespace {

// Only players are kept while out of sight. Anything else that is not heard of is just waiting for its turn.
constexpr double ticks_until_lost = 1.5 * ticks_per_second;
constexpr double ticks_until_placeless = 60.0 * ticks_per_second;
constexpr std::size_t longest_trail = 32;

struct Trail {
  struct Point {
    double tick;
    Pose pose;
    double pitch;
    EntityPose::Stance stance;
  };
  std::vector<Point> points;
};

}  // namespace

bool EntityReplica::adopt(entt::entity entity) {
  if (entity == entt::null || entity == entt::tombstone) return false;
  return registry_.valid(entity) || registry_.create(entity) == entity;
}

bool EntityReplica::receive(const EntityUpdate& update, entt::entity own) {
  for (const entt::entity entity : update.gone) {
    if (entity != own && registry_.valid(entity)) registry_.destroy(entity);
  }
  for (const auto& [entity, components] : update.changed) {
    if (!adopt(entity)) return false;
    registry_.emplace_or_replace<Replicated>(entity);
    auto next = components.begin();
    for (std::size_t type = 0; type < types_.size(); ++type) {
      const bool is_there = next != components.end() && next->first == type;
      if (!types_[type].load(registry_, entity, is_there ? std::optional(next++->second) : std::nullopt)) return false;
    }
    if (next != components.end()) return false;
  }
  return true;
}

void EntityReplica::receive(const PoseUpdate& poses, entt::entity own) {
  latest_tick_ = double(poses.tick);
  const double drift = latest_tick_ - delay_ticks - shown_tick_;
  shown_tick_ += std::abs(drift) > ticks_per_second ? drift : 0.05 * drift;
  for (const auto& [entity, offset, forward, pitch, stance] : poses.others) {
    if (entity == own || !registry_.valid(entity) || !(glm::length(offset) < 1e8F)) continue;
    Pose pose = {{}, Vec3(forward[0], forward[1], forward[2])};
    pose.move_to(poses.own.pose.position + Vec3(offset));
    auto& points = registry_.get_or_emplace<Trail>(entity).points;
    if (points.size() >= longest_trail) points.erase(points.begin());
    points.push_back({latest_tick_, pose, radians(pitch), stance});
  }
}

void EntityReplica::advance(double seconds) {
  shown_tick_ = std::min(shown_tick_ + seconds * ticks_per_second, latest_tick_);
  for (auto [entity, trail] : registry_.view<Trail>().each()) {
    auto& points = trail.points;
    if (points.back().tick <
        latest_tick_ - (registry_.all_of<Player>(entity) ? ticks_until_lost : ticks_until_placeless)) {
      registry_.remove<Trail, Pose, Walker>(entity);
      continue;
    }
    while (points.size() > 1 && points[1].tick <= shown_tick_) points.erase(points.begin());
    const Trail::Point& from = points.front();
    const Trail::Point& to = points[std::min<std::size_t>(points.size() - 1, 1)];
    const double span = std::max(to.tick - from.tick, 1.0);
    const double share = std::clamp((shown_tick_ - from.tick) / span, 0.0, 1.0);
    registry_.emplace_or_replace<Pose>(entity, pose_between(from.pose, to.pose, share));
    if (from.stance == EntityPose::Stance::none) {
      registry_.remove<Walker>(entity);
      continue;
    }
    registry_.emplace_or_replace<Walker>(
        entity, Walker{.velocity = (to.pose.position - from.pose.position) / (span * tick_seconds),
                       .pitch = std::lerp(from.pitch, to.pitch, share),
                       .flying = from.stance == EntityPose::Stance::flying});
  }
}

}  // namespace terrella
