#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/text.hpp"

namespace terrella {

enum class Quality : std::uint8_t { low, medium, high };

inline constexpr std::array<std::string_view, 3> quality_names = {"low", "medium", "high"};

inline Quality parse_quality(std::string_view what, std::string_view name) {
  return Quality(parse_choice(what, name, quality_names));
}

struct QualitySettings {
  double
      cell_pixels;  ///< The screen-space error: the most of the scene's pixels that a cell may span before it is split.
  double resolution;  ///< The scene's pixels for each of the picture's, along a side, unless another is asked for.
  std::uint32_t shadow_map_size;
  int sun_maps;
  int shadow_maps_per_frame;
  int texture_size;
  double sprigs;  ///< How thick grass and leaves are, and how far they are drawn.

  static constexpr QualitySettings of(Quality quality) {
    constexpr std::array<QualitySettings, 3> table = {
        {{12, 0.5, 1024, 2, 1, 256, 0.4}, {9.5, 1, 2048, 4, 2, 512, 1.5}, {7.5, 1.5, 3072, 4, 4, 512, 2.4}}};
    return table[std::size_t(quality)];
  }
};

}  // namespace terrella
