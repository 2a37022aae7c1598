#include "exchange/models/model_materials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace terrella {
namespace {

MaterialInfo material_for(const VoxelModel& model, std::size_t index) {
  const auto [red, green, blue] = model.palette[index];
  const auto percent = [](float share) { return share > 0 ? int(std::lround(std::min(share, 1.0F) * 100)) : 0; };
  const int glow = percent(model.glow[index]);
  const int clarity = percent(model.clarity[index]);
  return {.name = fmt::format("colour_{:02x}{:02x}{:02x}{}{}", red, green, blue,
                              glow > 0 ? fmt::format("_glow{}", glow) : "",
                              clarity > 0 ? fmt::format("_clear{}", clarity) : ""),
          .colour = model.palette[index],
          .roughness = clarity > 0 ? 0.1F : MaterialInfo().roughness,
          .bumpiness = 0.1F,
          .glow = float(glow) / 100,
          .clarity = float(clarity) / 100};
}

// Among those that look the same from every side, and that count as ground. The distance is 0 for an equal one.
std::pair<int, Material> nearest_material(const Palette& palette, const MaterialInfo& wanted) {
  // The eye tells greens apart best.
  constexpr std::array weights = {3, 4, 2};
  const bool is_plain = wanted.glow == 0 && wanted.clarity == 0;
  std::pair nearest = {INT32_MAX, Material::stone};
  for (int i = 0; i < Palette::size; ++i) {
    const auto material = Material(i);
    if (!palette.can_build_with(material) || (is_plain && Palette::yields_name(material))) continue;
    const MaterialInfo& info = palette[material];
    if (info.name == wanted.name) return {0, material};
    if (info.plant || info.metal || (info.on_cliffs != Material::air && info.on_cliffs != material) ||
        (info.glow > 0) != (wanted.glow > 0) || (info.clarity > 0) != (wanted.clarity > 0))
      continue;
    int distance = int(100 * (std::abs(info.glow - wanted.glow) + std::abs(info.clarity - wanted.clarity)));
    for (std::size_t c = 0; c < 3; ++c)
      distance += weights[c] * (info.colour[c] - wanted.colour[c]) * (info.colour[c] - wanted.colour[c]);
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
    const MaterialInfo wanted = material_for(model, index);
    auto [distance, material] = nearest_material(palette, wanted);
    while (number >= Palette::first_own && palette.has(Material(number))) --number;
    if (distance > 0 && number >= Palette::first_own) {
      material = Material(number);
      chosen.added[material] = wanted;
      palette.define(material, chosen.added[material]);
    }
    chosen.of_colour[index] = material;
  }
  return chosen;
}

}  // namespace terrella
