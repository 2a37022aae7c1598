#pragma once

#include "sim/paths/path_planner.hpp"

namespace terrella {

/// The path that a Route is following.
class RouteFollower {
 public:
  /// Where its owner is. One that does not dwell walks.
  struct Traveller {
    Pose pose;
    const CellDweller* dweller;
    double height;  ///< As Gait's.
  };

  /// Asks for a path if it needs one, given the places that have changed since the last tick.
  void plan(PathPlanner& planner, const Traveller& traveller, const PathGoal& goal, const PathLimits& limits,
            std::span<const Sphere> changes);
  /// Call once the planner has had its tick. It takes any answer, and sets the route's status.
  void update(const WalkingMap& map, const Traveller& traveller, Route& route);

  /// The column for a dweller to step into, if any.
  std::optional<Footing> next() const { return at_ < path_.size() ? std::optional(path_[at_]) : std::nullopt; }
  /// The level direction for a walker, as long as the share of its speed.
  Vec3 heading(const WalkingMap& map, const Vec3& feet) const;
  /// Whether a walker has got no further for so long that it should try a jump.
  bool is_stuck() const { return stuck_ticks_ > ticks_per_second / 2; }
  /// It is waiting in a crowd, where another path would be no better.
  void be_patient() { stuck_ticks_ -= stuck_ticks_ > 0 && age_ % 4 != 0 ? 1 : 0; }

 private:
  bool needs_path(const WalkingMap& map, const Traveller& traveller, const PathGoal& goal,
                  std::span<const Sphere> changes);
  void keep_up(const WalkingMap& map, const Traveller& traveller);

  std::shared_ptr<PathOrder> order_;
  int revision_ = 0;
  PathGoal goal_;  ///< As it is now, which may be a little way from the order's.
  std::vector<Footing> path_;
  std::size_t at_ = 0;  ///< The next to step on.
  bool is_there_ = false;
  bool is_lost_ = false;
  int stuck_ticks_ = 0;
  int age_ = 0;  ///< Of the order, in ticks.
};

/// What makes a dweller face a neighbouring column, or else step into it.
Input input_towards(const GeodesicGrid& grid, const CellDweller& dweller, Column next);
/// Sets an input to turn a walker towards a level direction, and to move it along another.
void steer_walker(const Pose& pose, const Vec3& facing, const Vec3& moving, Input& input);

}  // namespace terrella
