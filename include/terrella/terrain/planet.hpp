#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <terrella/core/math.hpp>
#include <terrella/terrain/material.hpp>

namespace terrella {

class Heightmap;
struct GeneratorChoice;
struct PlanetAdditions;

enum class TerrainType : std::uint8_t { hex, smooth };
/// The last four have ranges, rivers, lakes and ores: see <terrella/terrain/geography.hpp>.
enum class Preset : std::uint8_t { earthlike, moon, desert, ball, empty, continents, islands, canyons, volcanic };

/// As users write them, such as "hex" and "void".
std::string_view name_of(TerrainType terrain);
std::string_view name_of(Preset preset);

/// The ground in one direction from the planet's centre.
struct Surface {
  double height = 0;  ///< Above sea level, in metres.
  Material cover = Material::grass;
  Material soil = Material::dirt;  ///< Between the cover and the rock.
};

/// A game's own hills and valleys, in place of the preset's. The preset still decides the sea, the air, the rock and
/// its caves. Nothing grows on it.
struct CustomLandscape {
  /// A world records this, and opens only with a landscape of the same name. Untouched terrain is never stored, so a
  /// landscape that gives other results needs another name. From 1 to 64 printable ASCII characters.
  std::string name;
  /// Heights are clamped to this range, in metres. It may reach down a quarter of the radius, and up a half.
  double lowest = -50;
  double highest = 50;
  /// A bound on the change in height for each metre across, up to 1000. If it is too low, cliffs have holes.
  double max_slope = 4;
  /// Takes a unit vector. It is called from many threads at once, must not throw, and must give the same bits every
  /// time and on every player's machine.
  std::function<Surface(const Vec3& direction)> surface;
};

/// All that decides a planet's untouched terrain. Lengths are in metres.
struct Planet {
  static constexpr double min_radius = 32;
  static constexpr double max_radius = 10'000'000;
  static constexpr double min_cell_size = 0.25;
  static constexpr double max_cell_size = 1000;
  /// The radius must be at least this many cells.
  static constexpr double min_cells_per_radius = 8;

  TerrainType terrain = TerrainType::hex;
  Preset preset = Preset::earthlike;
  double radius = 3400;  ///< Of sea level. At 3400, the hex grid's cells are 1.000 m apart.
  double cell_size = 1;  ///< As asked for; World::cell_size is what the grid allows.
  std::uint64_t seed = 0;

  double relief = 1;      ///< Multiplies the height of hills and mountains, from 0 to 2.
  double land = 0;        ///< From -1, nearly all sea, to 1, nearly all land.
  double caves = 1;       ///< Multiplies the width of caves, from 0 (none) to 2.
  double vegetation = 1;  ///< Multiplies the number of trees and boulders, from 0 to 2.

  /// At most one of these takes the place of the preset's own heights.
  std::shared_ptr<const CustomLandscape> landscape{};
  std::shared_ptr<const Heightmap> heightmap{};  ///< Set by `with_heightmap`, in <terrella/world/heightmap.hpp>.
  /// Set by `with_pass`, in <terrella/terrain/pass.hpp>, and for any other generator than the preset's.
  std::shared_ptr<const GeneratorChoice> generator{};
  /// Set by `with_inset`, in <terrella/world/heightmap.hpp>, and `with_geography`.
  std::shared_ptr<const PlanetAdditions> additions{};

  /// Of the parameters, the maps, the geography, the landscape's name and bounds, and the generator. It is the same on
  /// every platform.
  std::uint64_t hash() const;

  bool operator==(const Planet& other) const { return hash() == other.hash(); }
};

}  // namespace terrella
