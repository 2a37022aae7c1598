#pragma once

#include <deque>
#include <memory>

#include "sim/paths/path_search.hpp"

namespace terrella {

/// What a long search has learnt, for all who want the same goal.
struct PathFinding {
  PathGoal goal;
  Gait gait;
  int limit = 0;
  Footing start;
  std::vector<Footing> path;  ///< To the goal, or as near as it got.
  bool arrives = false;
  /// If it arrives, the place in `path` of each key. Otherwise only `reached` and `extent` are set.
  absl::flat_hash_map<std::uint64_t, std::size_t> trail{};
  std::vector<std::uint64_t> reached{};
  Sphere extent{};
  bool is_touched = false;   ///< By an edit, since it was found.
  bool is_outdated = false;  ///< Whoever holds it should ask again.
};

/// One traveller's wish for a path, and the answer. The planner forgets it once nobody else holds it.
struct PathOrder {
  PathGoal goal;
  Gait gait;
  int limit = 0;
  Vec3 feet{};                      ///< For its owner to keep up to date while it waits.
  std::optional<HexCell> dwelling;  ///< The same, for a dweller.

  /// From the start. It is given a guess before it is answered, and is emptied while it must stand still.
  std::vector<Footing> path{};
  int revision = 0;  ///< Of the path.
  bool is_answered = false;
  bool arrives = false;
  std::shared_ptr<PathFinding> finding{};  ///< What the answer rests on, if anything.
};

/// Answers orders for paths within one budget. Each gets a short search, in turn. Those that need more get a long one,
/// one at a time, and what that finds answers the others that can use it.
class PathPlanner {
 public:
  /// As PathSearch counts it. Smooth terrain gets half, since a footing there costs more.
  static constexpr int work_per_tick = 400;
  static constexpr int short_search = 150;

  using Obstruction = std::function<bool(const Vec3& from, const Vec3& to)>;

  /// The terrain must outlive it.
  explicit PathPlanner(Terrain& terrain) : terrain_(terrain), map_(terrain.lattice()) {}

  const WalkingMap& map() const { return map_; }
  void place(const std::shared_ptr<PathOrder>& order) { short_.push_back(order); }
  /// Something has changed there.
  void touch(const Sphere& sphere);
  /// One tick. `is_blocked` may be unset.
  void advance(const Obstruction& is_blocked);

 private:
  struct LongSearch {
    std::weak_ptr<PathOrder> order;       ///< Or else,
    std::weak_ptr<PathFinding> renewing;  ///< the failure that it checks again.
    std::shared_ptr<PathFinding> finding;
    PathSearch search;
  };

  std::optional<Footing> start_of(const PathOrder& order);
  std::shared_ptr<PathFinding> finding_for(const PathOrder& order, const Footing& start);
  /// Returns the work that it did.
  int search_shortly(PathOrder& order, const Footing& start, const Obstruction& is_blocked);
  int begin_long_search(const Obstruction& is_blocked);
  std::shared_ptr<PathFinding> record(std::shared_ptr<PathFinding> finding, const PathSearch& search);
  void finish(const LongSearch& done);

  Terrain& terrain_;
  WalkingMap map_;
  std::deque<std::weak_ptr<PathOrder>> short_;
  std::deque<std::weak_ptr<PathOrder>> long_;
  std::unique_ptr<LongSearch> under_way_;
  std::vector<std::weak_ptr<PathFinding>> findings_;
  std::shared_ptr<PathFinding> latest_;  ///< The last to outdate another, kept for those who are about to ask again.
  int rest_ticks_ = 0;                   ///< Until a failure is next checked again.
  int debt_ = 0;                         ///< Of work, from the last tick.
};

/// Whether a change in a sphere may alter any step of a path.
bool touches_path(const WalkingMap& map, const Sphere& sphere, std::span<const Footing> path, const Gait& gait);

}  // namespace terrella
