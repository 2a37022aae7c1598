#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace terrella {

/// What a cell is made of. The numbers are stored in worlds: add to the end, and never reorder.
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
};

struct MaterialInfo {
  std::string_view name;
  std::array<std::uint8_t, 3> colour;  ///< sRGB.
  float roughness;
  float bumpiness;     ///< Of the fine relief that the renderer adds.
  Material on_cliffs;  ///< What steep natural ground of this material looks like.
  bool plant = false;  ///< Part of a tree, and so not ground.
  bool metal = false;
};

/// Indexed by Material.
std::span<const MaterialInfo> materials();
/// A number that names no material gives the last one's.
const MaterialInfo& info(Material material);

/// A material that one can build with, in any letter case. Throws a UsageError that starts with `what`.
Material parse_material(std::string_view what, std::string_view name);

}  // namespace terrella
