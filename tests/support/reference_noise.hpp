#pragma once

#include "generate/noise.hpp"

namespace terrella {

/// Gradient noise for one point at a time, with no vectors.
inline float reference_noise(const std::array<std::uint32_t, 3>& point, const Octave& octave) {
  std::array<std::uint32_t, 3> cell{};
  std::array<float, 3> within{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t shifted = point[axis] + octave.offset[axis];
    cell[axis] = shifted >> octave.shift;
    within[axis] = float(shifted << (32 - octave.shift) >> 8) * 0x1p-24F;
  }
  std::array<float, 8> values{};
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    std::uint32_t hash = octave.seed;
    for (std::size_t axis = 0; axis < 3; ++axis) hash ^= (cell[axis] + (corner >> axis & 1)) * noise_multipliers[axis];
    hash *= noise_multipliers[3];
    hash ^= hash >> 15;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      values[corner] += float(std::int32_t(hash << (8 * axis))) * (within[axis] - float(corner >> axis & 1));
    }
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float t = within[axis];
    const float fade = t * t * t * (t * (t * 6 - 15) + 10);
    for (std::size_t i = 0; i < 4U >> axis; ++i) values[i] = values[2 * i] + (values[2 * i + 1] - values[2 * i]) * fade;
  }
  return values[0] * 0x1p-31F;
}

}  // namespace terrella
