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
  double cell_pixels;  ///< The screen-space error: the most pixels that a cell may span before it is split.
  bool multisampled;
  std::uint32_t shadow_map_size;
  int sun_maps;
  int shadow_maps_per_frame;

  static constexpr QualitySettings of(Quality quality) {
    constexpr std::array<QualitySettings, 3> table = {
        {{14, false, 1024, 2, 1}, {9.5, true, 2048, 4, 3}, {5, true, 3072, 4, 5}}};
    return table[std::size_t(quality)];
  }
};

}  // namespace terrella
