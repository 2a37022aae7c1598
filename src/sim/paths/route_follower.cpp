#include "sim/paths/route_follower.hpp"

namespace terrella {

bool RouteFollower::needs_path(const WalkingMap& map, const Traveller& traveller, const PathGoal& goal,
                               std::span<const Sphere> changes) {
  if (!order_) return true;
  const std::span rest = std::span(path_).subspan(std::min(at_ - std::min<std::size_t>(at_, 1), path_.size()));
  const Sphere around = {traveller.pose.position, (double(rest.size()) * 2 + 4) * map.cell_size() + traveller.height};
  is_lost_ = is_lost_ || std::ranges::any_of(changes, [&](const Sphere& change) {
               return (order_->arrives || !order_->finding) && change.touches(around) &&
                      touches_path(map, change, rest, order_->gait);
             });
  if (goal.cell != order_->goal.cell) return true;
  // A goal that is far away may move a long way before that matters, and an order in hand is left to finish.
  const double slack = std::max(goal.within, 0.25 * glm::distance(goal.point, traveller.pose.position));
  const double moved = glm::distance(goal.point, order_->goal.point);
  if (!order_->is_answered) return moved > 4 * slack + 4 * map.cell_size();
  if (moved > slack || is_lost_ || stuck_ticks_ > 2 * ticks_per_second) return true;
  if (order_->finding && order_->finding->is_outdated) return true;
  if (at_ < path_.size() || is_there_ || age_ < ticks_per_second / 2) return false;
  // It has come to the end of its path, and is not there.
  if (order_->arrives || !order_->finding) return true;
  if (path_.empty()) return false;
  const Vec3 end = map.position(path_.back());
  return glm::distance(end, goal.point) >
         glm::distance(map.position(order_->finding->path.back()), goal.point) + 4 * map.cell_size();
}

void RouteFollower::plan(PathPlanner& planner, const Traveller& traveller, const PathGoal& goal,
                         const PathLimits& limits, std::span<const Sphere> changes) {
  const std::optional<HexCell> dwelling =
      traveller.dweller != nullptr ? std::optional(traveller.dweller->cell()) : std::nullopt;
  goal_ = goal;
  goal_.within = std::max(goal.within, 0.7 * planner.map().cell_size());
  is_there_ = dwelling && goal.cell ? dwelling == goal.cell : goal_.is_reached_at(traveller.pose.position);
  ++age_;
  if (is_there_) {
    path_.clear();
    order_.reset();
    return;
  }
  if (needs_path(planner.map(), traveller, goal_, changes)) {
    if (is_lost_ || goal.cell) path_.clear();
    // Until the new one is answered, it keeps alive what the last has learnt.
    std::shared_ptr<PathFinding> finding = order_ ? order_->finding : nullptr;
    order_ = std::make_shared<PathOrder>(PathOrder{goal, {traveller.height, limits.drop}, limits.cells});
    order_->finding = std::move(finding);
    planner.place(order_);
    revision_ = stuck_ticks_ = age_ = 0;
    is_lost_ = false;
  }
  order_->feet = traveller.pose.position;
  order_->dwelling = dwelling;
}

void RouteFollower::keep_up(const WalkingMap& map, const Traveller& traveller) {
  const std::size_t was_at = at_;
  if (traveller.dweller != nullptr) {
    const HexCell cell = traveller.dweller->cell();
    if (at_ < path_.size() && path_[at_].cell == cell) ++at_;
    const auto is_over = [&](std::size_t i) { return i < path_.size() && path_[i].cell.column == cell.column; };
    is_lost_ = is_lost_ || (!path_.empty() && !is_over(at_) && !is_over(at_ - 1));
    stuck_ticks_ = at_ != was_at || at_ >= path_.size() ? 0 : stuck_ticks_ + 1;
    return;
  }
  const Vec3& feet = traveller.pose.position;
  const Vec3 up = traveller.pose.up();
  // In a crowd it may be pushed past a step, and need not go back for it.
  for (std::size_t i = at_; i < std::min(at_ + 3, path_.size()); ++i) {
    const Vec3 offset = map.position(path_[i]) - feet;
    const double rise = glm::dot(offset, up);
    if (glm::length(flatten(offset, up)) < 0.62 * map.cell_size() && rise < 0.8 * map.cell_size() &&
        (i == at_ || rise > -1.5 * map.cell_size()))
      at_ = i + 1;
  }
  stuck_ticks_ = at_ != was_at || at_ >= path_.size() ? 0 : stuck_ticks_ + 1;
}

void RouteFollower::update(const WalkingMap& map, const Traveller& traveller, Route& route) {
  if (!order_) {
    route.status = Route::Status::arrived;
    route.nearest.reset();
    return;
  }
  const bool has_failed = order_->is_answered && !order_->arrives;
  if (std::exchange(revision_, order_->revision) != order_->revision) {
    path_ = order_->arrives || route.goes_nearest ? order_->path : std::vector<Footing>();
    at_ = std::min<std::size_t>(1, path_.size());
    stuck_ticks_ = 0;
    if (has_failed) route.nearest = order_->path.empty() ? traveller.pose.position : map.position(order_->path.back());
  }
  if (order_->is_answered || route.status == Route::Status::arrived)
    route.status = has_failed ? Route::Status::no_path : Route::Status::walking;
  if (route.status != Route::Status::no_path) route.nearest.reset();
  keep_up(map, traveller);
  if (is_lost_ && traveller.dweller != nullptr) path_.clear();
}

Vec3 RouteFollower::heading(const WalkingMap& map, const Vec3& feet) const {
  if (!order_) return {};
  const Vec3 up = up_at(feet);
  Vec3 target = goal_.point;
  if (at_ < path_.size()) {
    // Aiming between two steps on the level straightens the honeycomb's zigzag.
    const bool is_level = at_ + 1 < path_.size() && stuck_ticks_ < ticks_per_second / 4 &&
                          std::abs(map.height(path_[at_ + 1]) - map.height(path_[at_])) < 1.1 * map.cell_size();
    target = map.position(path_[at_]);
    if (is_level) target = glm::mix(target, map.position(path_[at_ + 1]), 0.35);
  } else if (!order_->arrives || glm::distance(feet, target) > goal_.within + 3 * map.cell_size()) {
    return {};
  }
  const Vec3 level = flatten(target - feet, up);
  return level / std::max(glm::length(level), 0.2 * map.cell_size());
}

Input input_towards(const GeodesicGrid& grid, const CellDweller& dweller, Column next) {
  const Around<Column> around = grid.neighbours(dweller.heading.column);
  const int side = int(std::ranges::find(around, next) - around.begin());
  if (side == around.size()) return {};
  const int left_turns = (side - dweller.heading.side + around.size()) % around.size();
  return left_turns == 0 ? Input{.forward = 1} : Input{.right = 2 * left_turns <= around.size() ? -1.0 : 1.0};
}

void steer_walker(const Pose& pose, const Vec3& facing, const Vec3& moving, Input& input) {
  constexpr double fastest_turn = 0.18;
  const Vec3 right = pose.right();
  const double angle = facing == Vec3(0) ? 0 : std::atan2(glm::dot(facing, right), glm::dot(facing, pose.forward));
  input.turn = std::clamp(angle, -fastest_turn, fastest_turn);
  input.forward = std::clamp(glm::dot(moving, pose.forward), -1.0, 1.0);
  input.right = std::clamp(glm::dot(moving, right), -1.0, 1.0);
}

}  // namespace terrella
