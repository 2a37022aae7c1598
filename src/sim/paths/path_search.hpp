#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <queue>

#include "sim/paths/walking_map.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// What a search is for.
struct PathGoal {
  Vec3 point{};
  std::optional<HexCell> cell{};  ///< If set, only this will do, and the path is a shortest one.
  double within = 0;              ///< In metres.

  /// Whether feet are there. One who is a jump above or below a place is at it.
  bool is_reached_at(const Vec3& feet) const;
};

/// A* (Hart, Nilsson and Raphael, 1968), a little at a time. It reads through a TerrainView.
class PathSearch {
 public:
  /// What it meets besides the ground. Either may be unset.
  struct Surroundings {
    std::function<bool(const Vec3& from, const Vec3& to)> is_blocked{};
    /// Whether the way on from a footing is known already.
    std::function<bool(std::uint64_t key)> is_on_trail{};
  };

  /// The map must outlive it. It gives up once it has looked at `limit` footings.
  PathSearch(const WalkingMap& map, const Footing& start, const PathGoal& goal, const Gait& gait, int limit);

  /// Does about so much work, in footings looked at, and returns how much it did. Land that it enters counts as work,
  /// whether or not that is loaded, so that no result depends on what is.
  int advance(Terrain& terrain, int work, const Surroundings& surroundings);
  void finish(Terrain& terrain) {
    while (!is_done()) advance(terrain, 1 << 20, {});
  }
  bool is_done() const { return arrives_ || open_.empty() || looked_ >= limit_; }
  bool arrives() const { return arrives_; }

  /// From its start to the goal, or else to the nearest that it has got.
  std::vector<Footing> path() const;
  /// The keys of the footings that it has reached, in order.
  std::vector<std::uint64_t> reached() const;
  /// Holds them all.
  const Sphere& extent() const { return extent_; }

 private:
  struct Visit {
    Footing footing;
    Vec3 up;
    int steps;
    std::size_t previous;
  };

  void reach(const Footing& footing, const Vec3& up, int steps, std::size_t previous);
  int expand(Terrain& terrain, std::size_t index, const Surroundings& surroundings);

  const WalkingMap& map_;
  PathGoal goal_;
  Vec3 goal_up_;
  Gait gait_;
  int limit_;
  int looked_ = 0;
  bool arrives_ = false;
  std::size_t best_ = 0;
  double best_distance_ = HUGE_VAL;
  Sphere extent_;
  std::vector<Visit> visits_;
  absl::flat_hash_map<std::uint64_t, int> fewest_steps_;
  absl::flat_hash_set<std::array<int, 3>> tracts_;
  std::priority_queue<std::pair<double, std::size_t>> open_;
};

/// As HexCells::find_path.
std::optional<std::vector<HexCell>> search_path(const HexLattice& lattice, Terrain& terrain, const HexCell& from,
                                                const HexCell& to, const PathLimits& limits);

}  // namespace terrella
