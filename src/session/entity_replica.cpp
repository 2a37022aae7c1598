#include "session/entity_replica.hpp"

#include <algorithm>

#include "sim/attachments.hpp"
#include "sim/pose.hpp"

namespace terrella {
namespace {

// Only players are kept while out of sight. Anything else that is not heard of is at rest, or waiting for its turn.
constexpr double ticks_until_lost = 1.5 * ticks_per_second;
constexpr std::size_t longest_trail = 32;

struct Trail {
  struct Point {
    double tick;
    Placement placement;
    bool is_at_rest = false;
  };

  // Reliable messages may come after later unreliable ones.
  void add(const Point& point) {
    if (points.size() >= longest_trail) points.erase(points.begin());
    const auto later = std::ranges::lower_bound(points, point.tick, {}, &Point::tick);
    // It was still at rest a moment before it was next heard of.
    if (later == points.end() && !points.empty() && points.back().is_at_rest)
      points.back().tick = std::max(points.back().tick, point.tick - ticks_per_update);
    if (later == points.end() && !points.empty()) gap = std::max(point.tick - points.back().tick, 0.9 * gap);
    if (later != points.end() && later->tick == point.tick) return void(later->is_at_rest |= point.is_at_rest);
    points.insert(later, point);
  }

  std::vector<Point> points;
  // In a crowd it is heard of less often, and so is shown further behind. Both are in ticks.
  double gap = 0;
  double lag = 0;
  bool is_settled = false;  // Its last point is at rest, and has been shown.
};

Placement placement_in(const EntityPose& seen, const Vec3& eye) {
  Placement placement = {{{}, Vec3(seen.forward[0], seen.forward[1], seen.forward[2])}};
  placement.pose.move_to(eye + Vec3(seen.offset));
  if (const auto& turn = seen.rotation)
    placement.rotation = {glm::dquat((*turn)[0], (*turn)[1], (*turn)[2], (*turn)[3]) / 32767.0};
  if (seen.stance != EntityPose::Stance::none)
    placement.walker = {.pitch = radians(seen.pitch),
                        .flying = seen.stance == EntityPose::Stance::flying,
                        .swimming = seen.stance == EntityPose::Stance::swimming};
  return placement;
}

Placement placement_between(const Trail::Point& from, const Trail::Point& to, double tick) {
  const double span = std::max(to.tick - from.tick, 1.0);
  const double share = std::clamp((tick - from.tick) / span, 0.0, 1.0);
  Placement now = from.placement;
  if (&from != &to) now.pose = pose_between(from.placement.pose, to.placement.pose, share);
  if (now.rotation)
    now.rotation = rotation_between(*now.rotation, to.placement.rotation.value_or(PoseRotation()), share);
  if (!now.walker) return now;
  now.walker->velocity = (to.placement.pose.position - from.placement.pose.position) / (span * tick_seconds);
  now.walker->pitch = std::lerp(now.walker->pitch, to.placement.walker.value_or(*now.walker).pitch, share);
  now.walker->step_lag = 0;
  return now;
}

}  // namespace

bool EntityReplica::adopt(entt::entity entity) {
  if (entity == entt::null || entity == entt::tombstone) return false;
  return registry_.valid(entity) || registry_.create(entity) == entity;
}

bool EntityReplica::receive(const EntityUpdate& update, entt::entity own) {
  for (const entt::entity entity : update.gone) {
    if (entity != own && registry_.valid(entity)) registry_.destroy(entity);
  }
  for (const auto& [entity, components, placement, is_at_rest] : update.changed) {
    if (!adopt(entity) || !decode_components(registry_, entity, types_, components)) return false;
    registry_.emplace_or_replace<Replicated>(entity);
    if (entity == own || registry_.all_of<Player>(entity)) continue;
    if (!placement || !is_sensible(*placement)) {
      registry_.remove<Trail, Pose, PoseRotation, Walker>(entity);
      continue;
    }
    auto& trail = registry_.get_or_emplace<Trail>(entity);
    if (trail.points.empty()) set_placement(registry_, entity, *placement);
    trail.add({double(update.tick), *placement, is_at_rest});
    trail.is_settled = false;
  }
  return true;
}

void EntityReplica::receive(const PoseUpdate& poses, entt::entity own) {
  latest_tick_ = double(poses.tick);
  const double drift = latest_tick_ - delay_ticks - shown_tick_;
  shown_tick_ += std::abs(drift) > ticks_per_second ? drift : 0.05 * drift;
  for (const EntityPose& seen : poses.others) {
    if (seen.entity == own || !registry_.valid(seen.entity) || !(glm::length(seen.offset) < 1e8F)) continue;
    auto& trail = registry_.get_or_emplace<Trail>(seen.entity);
    Placement placement = placement_in(seen, poses.own.pose.position);
    const auto [may, walker] = registry_.try_get<Abilities, Walker>(seen.entity);
    if (placement.walker)
      placement.walker->size = may != nullptr ? may->body_size : walker != nullptr ? walker->size : 1;
    trail.add({latest_tick_, placement});
    registry_.emplace_or_replace<SeenAtWork>(seen.entity, seen.stance == EntityPose::Stance::working);
    trail.is_settled = false;
  }
}

void EntityReplica::advance(double seconds, entt::entity steered) {
  shown_tick_ = std::min(shown_tick_ + seconds * ticks_per_second, latest_tick_);
  for (auto [entity, trail] : registry_.view<Trail>().each()) {
    auto& points = trail.points;
    if (trail.is_settled || entity == steered) continue;
    if (registry_.all_of<Player>(entity) && points.back().tick < latest_tick_ - ticks_until_lost) {
      registry_.remove<Trail, Pose, Walker>(entity);
      continue;
    }
    const double wanted_lag = std::clamp(trail.gap - 2 * ticks_per_update, 0.0, ticks_until_lost);
    trail.lag +=
        std::clamp(wanted_lag - trail.lag, -0.1 * seconds * ticks_per_second, 0.5 * seconds * ticks_per_second);
    // One that has run out of poses goes on from where it is, rather than leaping ahead.
    if (!points.back().is_at_rest)
      trail.lag = std::clamp(shown_tick_ - points.back().tick, trail.lag, std::max(trail.lag, ticks_until_lost / 2));
    const double tick = shown_tick_ - trail.lag;
    while (points.size() > 1 && points[1].tick <= tick) points.erase(points.begin());
    set_placement(registry_, entity,
                  placement_between(points[0], points[std::min<std::size_t>(points.size() - 1, 1)], tick));
    trail.is_settled = points.size() == 1 && points[0].is_at_rest;
    if (trail.is_settled) trail.gap = trail.lag = 0;
  }
  place_attachments(registry_);
}

}  // namespace terrella
