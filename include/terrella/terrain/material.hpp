#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace terrella {

/// What a cell is made of. Numbers from 32 up are a world's own: see World::add_material and Game::add_material.
enum class Material : std::uint8_t {
  air,
  bedrock,
  stone,
  dirt,
  grass,
  sand,
  snow,
  gravel,
  limestone,
  slate,
  basalt,
  sandstone,
  clay,
  red_sand,
  dry_grass,
  moss,
  regolith,
  trunk,
  leaves,
  needles,
  amber_leaves,
  planks,
  brick,
  gold,
  // A world or a game may have its own of any of these names, which then takes its place.
  glass,
  lamp,
  ice,
  coal_ore,
  iron_ore,
  copper_ore,
  crystal,
  obsidian,
};

/// How a material looks, and what users call it.
struct MaterialInfo {
  std::string name;                    ///< From 1 to 32 lower-case letters, digits and underscores.
  std::array<std::uint8_t, 3> colour;  ///< sRGB.
  float roughness = 0.8F;              ///< From 0, a mirror, to 1.
  float bumpiness = 0.3F;              ///< Of the fine relief that the renderer adds, from 0 to 2.
  Material on_cliffs = Material::air;  ///< What steep natural ground of it looks like; air for itself.
  bool plant = false;                  ///< Part of a tree, and so not ground.
  bool metal = false;
  float glow = 0;     ///< Above 0, it gives light of its colour. At 1, as a lamp, that reaches 14 cells.
  float clarity = 0;  ///< Above 0, it lets light by, and is seen through, up to 1.
  Material textured_like = Material::air;  ///< A built-in one, whose texture it has in its own colour.

  bool operator==(const MaterialInfo&) const = default;
};

}  // namespace terrella
