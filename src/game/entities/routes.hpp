#pragma once

#include "game/entities/entity_finder.hpp"
#include "sim/paths/route_follower.hpp"

namespace terrella {

/// The system "routes": it sets the Input of each Walker or CellDweller that has a Route.
class Routes final : TerrainObserver {
 public:
  /// All three must outlive it.
  Routes(Terrain& terrain, entt::registry& registry, EntityFinder& finder);
  Routes(const Routes&) = delete;
  Routes& operator=(const Routes&) = delete;
  ~Routes() override { terrain_.remove_observer(*this); }

  void tick();
  const PathPlanner& planner() const { return planner_; }

 private:
  struct Member {
    entt::entity entity;
    Vec3 feet;
    double radius;
  };

  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  void notice_solids();
  bool is_blocked(const Vec3& from, const Vec3& to) const;
  std::optional<PathGoal> goal_of(Route& route) const;
  std::optional<RouteFollower::Traveller> traveller(entt::entity entity);
  Input steer_dweller(entt::entity entity, const Route& route, RouteFollower& follower);
  /// Away from those who are too near.
  Vec3 separation_for(entt::entity entity, const Pose& pose, double radius) const;

  Terrain& terrain_;
  entt::registry& registry_;
  EntityFinder& finder_;
  PathPlanner planner_;
  std::vector<Sphere> changes_;                 ///< Since the last tick.
  std::map<entt::entity, PlacedShape> solids_;  ///< That stand still, as of the last tick.
  PointGrid<const PlacedShape*> small_solids_{8};
  std::vector<const PlacedShape*> large_solids_;
  PointGrid<Member> crowd_;
  double widest_member_ = 0;
  absl::flat_hash_set<std::uint64_t> taken_cells_;
};

}  // namespace terrella
