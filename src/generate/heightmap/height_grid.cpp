#include "generate/heightmap/height_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <terrella/core/error.hpp>

#include "base/hash.hpp"
#include "generate/heightmap/portable_angles.hpp"

namespace terrella {

double HeightGrid::girth(int y) const {
  return portable_sine((rows_on_poles ? std::clamp<double>(y, 0.5, height - 1.5) : y + 0.5) * row_pitch());
}

std::uint64_t HeightGrid::hash() const {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t seed = mix(std::uint64_t(width), std::uint64_t(height));
  for (const double value : {base, step}) seed = mix(seed, std::bit_cast<std::uint64_t>(value + 0.0));
  if (rows_on_poles) seed = mix(seed, 1);
  return hash_bytes(seed, {reinterpret_cast<const std::uint8_t*>(codes.data()), 2 * codes.size()});
}

void require_grid_size(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1) throw Error("has no samples");
  if (std::max(width, height) <= HeightGrid::max_side && width * height <= HeightGrid::max_samples) return;
  throw Error(fmt::format("is {}x{}, and the limit is {} samples, and {} a side; scale it down", width, height,
                          HeightGrid::max_samples, HeightGrid::max_side));
}

// Pull and push (Gortler et al., "The Lumigraph", 1996): the known samples are averaged into a grid of half the size,
// which is filled in the same way, and the gaps are interpolated from that.
std::int64_t fill_gaps(int width, int height, std::span<float> samples, bool wraps) {
  const std::int64_t gaps = std::ranges::count_if(samples, is_gap);
  if (gaps == 0) return 0;
  if (gaps == std::ssize(samples)) throw Error("has no heights: every sample is marked as having no data");

  const auto index = [](int x, int y, int across) { return std::size_t(y) * std::size_t(across) + std::size_t(x); };
  const int half_width = (width + 1) / 2;
  const int half_height = (height + 1) / 2;
  std::vector<float> half(index(0, half_height, half_width));
  for (int y = 0; y < half_height; ++y) {
    for (int x = 0; x < half_width; ++x) {
      float sum = 0;
      float count = 0;
      for (int i = 0; i < 4; ++i) {
        const float sample =
            samples[index(std::min(2 * x + i % 2, width - 1), std::min(2 * y + i / 2, height - 1), width)];
        if (is_gap(sample)) continue;
        sum += sample;
        ++count;
      }
      half[index(x, y, half_width)] = count > 0 ? sum / count : NAN;
    }
  }
  fill_gaps(half_width, half_height, half, wraps);

  for (int y = 0; y < height; ++y) {
    const int other_y = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, half_height - 1);
    for (int x = 0; x < width; ++x) {
      float& sample = samples[index(x, y, width)];
      if (!is_gap(sample)) continue;
      const int beside = x / 2 + (x % 2 == 0 ? -1 : 1);
      const int other_x = wraps ? (beside + half_width) % half_width : std::clamp(beside, 0, half_width - 1);
      const auto along = [&](int row) {
        return 0.75F * half[index(x / 2, row, half_width)] + 0.25F * half[index(other_x, row, half_width)];
      };
      sample = 0.75F * along(y / 2) + 0.25F * along(other_y);
    }
  }
  return gaps;
}

HeightGrid quantise_heights(int width, int height, std::span<const float> samples) {
  const auto [lowest, highest] = std::ranges::minmax(samples);
  const double span = double{highest} - lowest;
  const bool whole = span <= 65'535 && std::ranges::all_of(samples, [base = double{lowest}](float sample) {
                       return double(int(sample - base)) == sample - base;
                     });
  HeightGrid grid = {width, height, lowest, whole ? 1 : span / 65'535, std::vector<std::uint16_t>(samples.size())};
  std::ranges::transform(samples, grid.codes.begin(), [base = grid.base, per_step = 1 / grid.step](float sample) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative.
    return std::uint16_t((sample - base) * per_step + 0.5);
  });
  return grid;
}

}  // namespace terrella
