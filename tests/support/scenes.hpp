#pragma once

// The planets and places that tests and benchmarks share.

#include <memory>
#include <vector>

#include "base/hash.hpp"
#include "generate/planet.hpp"
#include "kinds/make_parts.hpp"

namespace terrella::scenes {

inline constexpr double earth_radius = 6'371'000;
/// Hex cells are 1.000 m wide at this radius, as they are at 3400.
inline constexpr double small_radius = 212.5;

inline Planet earthlike(TerrainType terrain, double radius) {
  return {.terrain = terrain, .radius = radius, .seed = 7};
}
inline Planet ball(TerrainType terrain, double radius = small_radius) {
  return {.terrain = terrain, .preset = Preset::ball, .radius = radius};
}

inline constexpr std::array geographic_presets = {Preset::continents, Preset::islands, Preset::canyons,
                                                  Preset::volcanic};

/// The latitude of the hex grid's ten pentagons that are not poles.
inline constexpr double pentagon_latitude = 26.565051177077990;

/// Where grids are awkward: poles, pentagons, each kind of seam, and the corners of smooth root chunks.
inline std::vector<LatLon> awkward_places() {
  return {{90, 0}, {-90, 0}, {pentagon_latitude, 0}, {-pentagon_latitude, 36}, {60, 72}, {-60, -36}, {0, 18}, {0, -18},
          {0, 0},  {0, 180}};
}

/// Every chunk of a level.
inline std::vector<ChunkKey> all_chunks(const PlanetParts& parts, int level) {
  std::vector<ChunkKey> keys = parts.lattice().roots();
  while (keys.front().level > level) {
    std::vector<ChunkKey> finer;
    for (const ChunkKey& key : keys) std::ranges::copy(parts.lattice().children(key), std::back_inserter(finer));
    keys = finer;
  }
  return keys;
}

/// The natural ground at a place, or so far above it.
inline Vec3 ground_at(const PlanetParts& parts, LatLon place, double above = 0) {
  const Vec3 up = direction_of(place);
  return up * (parts.planet().radius + parts.generator().height_at(up) + above);
}

/// Chunks from caves to treetops, in directions that need no trigonometry, so that they are the same on any platform.
inline std::vector<ChunkKey> sample_chunks(const PlanetParts& parts, std::uint64_t count) {
  std::vector<ChunkKey> keys;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t hash = mix(99, i);
    const Vec3 up = glm::normalize(Vec3(unit_interval(hash, 0), unit_interval(hash, 1), unit_interval(hash, 2)) - 0.5);
    const double height = parts.generator().has_ground() ? parts.generator().height_at(up) : 0;
    keys.push_back(parts.lattice().cell_at(up * (parts.planet().radius + height + 10 - 12 * double(i % 4))).chunk());
  }
  return keys;
}

}  // namespace terrella::scenes
