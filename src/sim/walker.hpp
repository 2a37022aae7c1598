#pragma once

#include <terrella/sim/components.hpp>
#include <terrella/world/liquids.hpp>

#include "sim/capsule.hpp"

namespace terrella {

/// Its size, within the limits.
inline double size_of(const Walker& walker) { return walker.size > 0.1 ? std::min(walker.size, 8.0) : 0.1; }
Capsule walker_capsule(const Vec3& feet, double size = 1);

/// What a walker meets besides the terrain, and how fast it is.
struct WalkingTerms {
  std::span<const Triangle> obstacles{};
  double speed = 1;
  bool may_land = true;                  ///< If not, it falls when it stops flying, from any height.
  std::optional<LiquidSample> liquid{};  ///< At its feet. Without this, the only one is the sea.
};

/// How far from the centre a walker can fly: the planet is still large from there, and no cell is beyond it.
double flight_ceiling(const Generator& generator, const Lattice& lattice);
/// Over the untouched ground, or the sea.
double height_over_ground(const Generator& generator, const Vec3& point);

/// Turns a walker's head. This is the first thing that `move_walker` does, so a client may show it before the tick.
void look(Pose& pose, Walker& walker, const Input& input);

/// One tick of movement: a function of the state, the input, the terms and the terrain's cells, and of nothing else. A
/// walker whom an edit has buried is lifted out.
void move_walker(Pose& pose, Walker& walker, const Input& input, TerrainReader& terrain,
                 const WalkingTerms& terms = {});

/// The lowest place at or above a point where a walker fits.
Vec3 find_standing_room(TerrainReader& terrain, const Vec3& feet, double size = 1);

}  // namespace terrella
