#pragma once

#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

namespace terrella {

/// A heightmap's samples in 16 bits each, row by row from the north-west. A sample is `base + step * code`.
struct HeightGrid {
  static constexpr std::int64_t max_side = 65'535;
  static constexpr std::int64_t max_samples = std::int64_t{1} << 28;

  int width = 0;
  int height = 0;
  double base = 0;
  double step = 1;
  std::vector<std::uint16_t> codes;
  /// Whether the first and last rows lie on the poles, rather than half a step from them.
  bool rows_on_poles = false;

  /// Between rows, in radians.
  double row_pitch() const { return std::numbers::pi / (height - int{rows_on_poles}); }
  /// The length of a row's circle of latitude, as a share of the equator's. A row on a pole counts as half a step away.
  double girth(int y) const;
  std::span<std::uint16_t> row(int y) { return {&codes[std::size_t(y) * std::size_t(width)], std::size_t(width)}; }
  std::span<const std::uint16_t> row(int y) const {
    return {&codes[std::size_t(y) * std::size_t(width)], std::size_t(width)};
  }
  /// The same on every platform.
  std::uint64_t hash() const;

  bool operator==(const HeightGrid&) const = default;
};

/// Throws an Error, to follow a file's name, unless a grid may be this large.
void require_grid_size(std::int64_t width, std::int64_t height);

/// Whether a sample stands for no data: not a number, infinite, or one of the huge values that GIS programs use.
inline bool is_gap(float sample) { return !(sample > -1e30F && sample < 1e30F); }

/// Fills each gap from the samples around it, and returns how many there were. Throws an Error if all are gaps.
/// `wraps` says that the last column lies beside the first.
std::int64_t fill_gaps(int width, int height, std::span<float> samples, bool wraps = true);

/// Whole numbers that span at most 65,535 are kept exactly. Any others are rounded to a 65,535th of their span.
HeightGrid quantise_heights(int width, int height, std::span<const float> samples);

/// The byte form that docs/world-format.md gives. It leaves out `rows_on_poles`.
std::vector<std::uint8_t> pack_heights(const HeightGrid& grid);
/// Nothing for bytes that `pack_heights` did not write. Memory is taken only as the samples prove to be there.
std::optional<HeightGrid> unpack_heights(std::span<const std::uint8_t> bytes);

}  // namespace terrella
