#include "exchange/models/model_materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace terrella {
namespace {

using Srgb = std::array<std::uint8_t, 3>;

std::string material_name_for(const Srgb& colour) {
  return fmt::format("colour_{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

// Among those that look the same from every side, and that count as ground. The distance is 0 for an equal colour.
std::pair<int, Material> nearest_material(const Palette& palette, const Srgb& colour) {
  // The eye tells greens apart best.
  constexpr std::array weights = {3, 4, 2};
  const std::string own_name = material_name_for(colour);
  std::pair nearest = {INT32_MAX, Material::stone};
  for (int i = 0; i < Palette::size; ++i) {
    const auto material = Material(i);
    if (!palette.can_build_with(material)) continue;
    const MaterialInfo& info = palette[material];
    if (info.name == own_name) return {0, material};
    if (info.plant || info.metal || (info.on_cliffs != Material::air && info.on_cliffs != material)) continue;
    int distance = 0;
    for (std::size_t c = 0; c < 3; ++c)
      distance += weights[c] * (info.colour[c] - colour[c]) * (info.colour[c] - colour[c]);
    nearest = std::min(nearest, {distance, material});
  }
  return nearest;
}

}  // namespace

ModelMaterials choose_materials(const VoxelModel& model, Palette palette) {
  std::array<int, 256> counts{};
  for (const VoxelModel::Voxel& voxel : model.voxels) ++counts[voxel.colour];
  std::array<std::size_t, 256> commonest{};
  std::iota(commonest.begin(), commonest.end(), 0);
  std::ranges::sort(commonest, {}, [&counts](std::size_t colour) { return std::pair(-counts[colour], colour); });

  ModelMaterials chosen;
  int number = Palette::size - 1;
  for (const std::size_t index : commonest) {
    if (counts[index] == 0) break;
    const Srgb& colour = model.palette[index];
    auto [distance, material] = nearest_material(palette, colour);
    while (number >= Palette::first_own && palette.has(Material(number))) --number;
    if (distance > 0 && number >= Palette::first_own) {
      material = Material(number);
      chosen.added[material] = {.name = material_name_for(colour), .colour = colour, .bumpiness = 0.1F};
      palette.define(material, chosen.added[material]);
    }
    chosen.of_colour[index] = material;
  }
  return chosen;
}

}  // namespace terrella
