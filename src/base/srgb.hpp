#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/vec3.hpp>

namespace terrella {

/// The share of full light, in each channel, that an sRGB colour stands for.
inline glm::vec3 linear_colour(const std::array<std::uint8_t, 3>& colour) {
  static const std::array<float, 256> curve = [] {
    std::array<float, 256> made{};
    for (std::size_t byte = 0; byte < made.size(); ++byte) {
      const double value = double(byte) / 255;
      made[byte] = float(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
    }
    return made;
  }();
  return {curve[colour[0]], curve[colour[1]], curve[colour[2]]};
}

}  // namespace terrella
