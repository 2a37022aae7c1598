#pragma once

#include <array>
#include <string>
#include <terrella/terrain/planet.hpp>
#include <vector>

namespace terrella {

/// What covers a planet of the `continents`, `islands`, `canyons` or `volcanic` preset, and what lies under it. Start
/// from `geography_of`, change what you like, and give it to `with_geography`. Lengths are in metres.
///
/// It is saved with the world and sent to clients, so both open with no word from the game that made it.
struct Geography {
  /// Of biomes, of plants and of ores.
  static constexpr std::size_t most_entries = 64;
  static constexpr int longest_prefab = 32;

  enum class Form : std::uint8_t {
    oak,
    birch,
    pine,
    spruce,
    palm,
    acacia,
    kapok,
    willow,
    cactus,
    shrub,
    snag,  ///< A dead tree.
    boulder,
    hoodoo,
    arch,
    prefab,
  };

  /// A box of cells that stands upright, at a random quarter turn. Its air changes nothing.
  struct Prefab {
    std::array<int, 3> size{};      ///< In cells: across, along and up.
    std::vector<Material> cells{};  ///< Across runs fastest, and the lowest layer comes first.
    int sunk = 0;                   ///< So many layers lie under the ground.

    void fields(auto& visit) { visit(size, cells, sunk); }
  };

  /// Anything that stands on the ground: a tree, a rock or a building. No two of a form are alike, but for prefabs.
  struct Plant {
    std::string name;
    Form form = Form::oak;
    double height = 12;  ///< Of the tallest, from 1 to 32.
    Material stem = Material::trunk;
    Material crown = Material::leaves;
    Prefab prefab{};  ///< For that form, in place of the last three.

    void fields(auto& visit) { visit(name, form, height, stem, crown, prefab); }
  };

  /// Where a biome can be. A geography needs one on land, and those serve wherever there is no other.
  enum class Habitat : std::uint8_t { land, shore, sea, river, lake, volcano };

  struct Stand {
    std::string plant;
    double share = 0.1;  ///< Of the places, about 7 m apart, that have one. A biome's may add up to 1.

    void fields(auto& visit) { visit(plant, share); }
  };

  /// Each place has the biome, of those for its habitat, whose climate is nearest to its own.
  struct Biome {
    std::string name;
    Habitat habitat = Habitat::land;
    double warmth = 0.5;  ///< From 0, at the poles and on peaks, to 1, on the equator's lowlands.
    double rain = 0.5;    ///< From 0 to 1.
    Material cover = Material::grass;
    Material patches = Material::grass;  ///< A second cover, here and there.
    Material soil = Material::dirt;
    std::vector<Stand> stands{};

    void fields(auto& visit) { visit(name, habitat, warmth, rain, cover, patches, soil, stands); }
  };

  struct Ore {
    Material material = Material::coal_ore;
    double shallowest = 4;  ///< Below the ground.
    double deepest = 60;
    double share = 0.3;             ///< Of the cubes, 16 m wide, that have a vein.
    double radius = 1.4;            ///< Of a vein, from 0.5 to 4.
    std::vector<Material> rocks{};  ///< Those that it lies in. If there are none, it lies in any.

    void fields(auto& visit) { visit(material, shallowest, deepest, share, radius, rocks); }
  };

  std::vector<Biome> biomes;
  std::vector<Plant> plants;
  std::vector<Ore> ores;

  void fields(auto& visit) { visit(biomes, plants, ores); }
};

/// Whether a preset is one of the four that have rivers and a Geography.
bool has_geography(Preset preset);
/// Throws a UsageError if the preset has none.
Geography geography_of(Preset preset);
/// Throws a UsageError that names the first entry at fault.
Planet with_geography(Planet planet, const Geography& geography);

}  // namespace terrella
