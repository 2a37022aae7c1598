#pragma once

// The planets and places that tests and benchmarks share.

#include <memory>
#include <vector>

#include "hex/hex_kind.hpp"
#include "smooth/smooth_kind.hpp"

namespace terrella::scenes {

inline constexpr double earth_radius = 6'371'000;
/// Hex cells are 1.000 m wide at this radius, as they are at 3400.
inline constexpr double small_radius = 212.5;

inline std::shared_ptr<const TerrainKind> kind(const Planet& planet) {
  if (planet.terrain == TerrainType::hex) return std::make_shared<HexKind>(planet);
  return std::make_shared<SmoothKind>(planet);
}

inline Planet earthlike(TerrainType terrain, double radius) {
  return {.terrain = terrain, .radius = radius, .seed = 7};
}
inline Planet ball(TerrainType terrain, double radius = small_radius) {
  return {.terrain = terrain, .preset = Preset::ball, .radius = radius};
}

/// The latitude of the hex grid's ten pentagons that are not poles.
inline constexpr double pentagon_latitude = 26.565051177077990;

/// Where grids are awkward: poles, pentagons, each kind of seam, and the corners of smooth root chunks.
inline std::vector<LatLon> awkward_places() {
  return {{90, 0}, {-90, 0}, {pentagon_latitude, 0}, {-pentagon_latitude, 36}, {60, 72}, {-60, -36}, {0, 18}, {0, -18},
          {0, 0},  {0, 180}};
}

/// The natural ground at a place, or so far above it.
inline Vec3 ground_at(const TerrainKind& kind, LatLon place, double above = 0) {
  const Vec3 up = direction_of(place);
  return up * (kind.planet().radius + kind.landscape().sample(up).height + above);
}

}  // namespace terrella::scenes
