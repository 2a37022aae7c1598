#pragma once

#include "voxel/palette.hpp"

namespace terrella {

/// What is drawn standing on a material. shaders/sprig.vert has the same numbers.
enum class Sprig : std::uint8_t { none, grass, leaves, pebbles };

inline Sprig sprig_of(Material material, const MaterialInfo& info) {
  using enum Material;
  const Material like = info.textured_like != air ? info.textured_like : material;
  if (info.clarity > 0) return Sprig::none;
  if (like == grass || like == dry_grass || like == moss) return Sprig::grass;
  if (like == leaves || like == needles || like == amber_leaves) return Sprig::leaves;
  const bool is_stony = like == dirt || like == gravel || like == stone || like == regolith || like == red_sand ||
                        like == sandstone || like == basalt || like == clay || like == sand;
  return is_stony ? Sprig::pebbles : Sprig::none;
}

/// What a mesh job needs to know of a palette.
struct MaterialTraits {
  explicit MaterialTraits(const Palette& palette) {
    for (std::size_t i = 0; i < Palette::size; ++i) {
      const MaterialInfo& info = palette[Material(i)];
      is_clear[i] = info.clarity > 0;
      glows[i] = info.glow > 0;
      sprigs[i] = sprig_of(Material(i), info);
    }
  }

  std::array<bool, Palette::size> is_clear{};
  std::array<bool, Palette::size> glows{};
  std::array<Sprig, Palette::size> sprigs{};
};

}  // namespace terrella
