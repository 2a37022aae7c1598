#pragma once

#include <terrella/sim/falling.hpp>

#include "physics/rigid_bodies.hpp"

namespace terrella {

/// Runs all that moves by itself: a world's liquids, its falling pieces, each of which is an entity meanwhile, and a
/// registry's rigid bodies.
class Nature {
 public:
  /// As Game's. Either may be empty.
  struct Vetoes {
    std::function<bool(const Vec3& centre, const FallingPiece&)> fall;
    std::function<bool(entt::entity piece)> landing;
  };

  /// The world and the registry must outlive it.
  Nature(WorldState& world, entt::registry& registry, Vetoes vetoes = {})
      : world_(world), registry_(registry), vetoes_(std::move(vetoes)), bodies_(world, registry) {}

  /// `is_paced` is as for Liquids::tick. Returns the contacts that have begun.
  std::vector<RigidContact> tick(bool is_paced);
  /// Whether any liquid or piece has yet to come to rest.
  bool is_awake();
  /// That have come loose, or were on their way down when it began.
  std::int64_t pieces() const { return pieces_; }

  /// Hears of damage that a tick meets in the world, and the rest of the tick goes on. Without it, the tick throws.
  std::function<void(const std::string& fault)> on_fault;

 private:
  struct Piece {
    entt::entity entity;
    int ticks_still = 0;
    EntityAxes still{};  ///< Where it has lain for those.
  };

  void attempt(const std::function<void()>& work) const;
  void embody_pieces();
  /// Returns whether it has come to rest.
  bool follow(int number, Piece& piece);
  bool is_over_own_land(int number) const;
  void land_pieces();

  WorldState& world_;
  entt::registry& registry_;
  Vetoes vetoes_;
  RigidBodies bodies_;
  std::map<int, Piece> in_flight_;  ///< By their numbers among the world's Flights.
  std::int64_t pieces_ = 0;
};

}  // namespace terrella
