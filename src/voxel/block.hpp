#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "voxel/chunk.hpp"

namespace terrella {

/// A cube of samples at one level, in the coordinates of one patch. It may reach past the patch's edges.
struct Region {
  int patch = 0;
  int level = 0;
  Int3 first{};
  int size = 0;
};

/// A run of samples along x: a straight line on smooth terrain, and a column on hex.
struct Row {
  /// The patch that owns the samples, and their y and z there. Their x is the same in every patch.
  int patch;
  int y;
  int z;
  Vec3 origin;  ///< Of the sample at x = 0.
  Vec3 axis;    ///< The unit vector along x.

  /// Of `count` samples from x = `first`, the range [from, to) that may lie within a sphere, counted from the first.
  std::pair<int, int> span_within(const Sphere& sphere, double spacing, int first, int count) const {
    const Vec3 to_centre = sphere.centre - (origin + axis * (first * spacing));
    const double middle = glm::dot(to_centre, axis);
    const double half_squared = sphere.radius * sphere.radius - (glm::dot(to_centre, to_centre) - middle * middle);
    if (half_squared < 0) return {0, 0};
    const double half = std::sqrt(half_squared);
    const auto clamped = [count](double x) { return int(glm::clamp(x, 0.0, double(count))); };
    return {clamped((middle - half) / spacing + 0.999), clamped((middle + half) / spacing + 1.001)};
  }
};

/// Working space for the samples of a region: what generators fill and meshers read. Too large to copy about.
struct Block {
  /// A chunk's 17 lattice points along an axis, and one more on each side for normals.
  static constexpr int max_size = chunk_size + 3;
  static constexpr int row_stride = max_size + 1;
  static constexpr int slice_stride = row_stride * max_size;
  /// Rounded up, so that kernels may read whole vectors.
  static constexpr int capacity = (slice_stride * max_size + 127) / 64 * 64;

  template <typename T>
  struct alignas(64) Samples : std::array<T, capacity> {
    T& operator[](int i) { return this->data()[i]; }
    const T& operator[](int i) const { return this->data()[i]; }
  };

  static constexpr int offset(int x, int y, int z) { return x + y * row_stride + z * slice_stride; }
  static int offset(const Int3& at) { return offset(at.x, at.y, at.z); }

  Row& row(int y, int z) { return rows.data()[y + z * max_size]; }
  const Row& row(int y, int z) const { return rows.data()[y + z * max_size]; }
  /// Coordinates count from the region's first sample; x may lie between samples.
  Vec3 position(const Row& along, double x) const {
    return along.origin + along.axis * ((region.first.x + x) * spacing);
  }

  Region region;
  double spacing = 1;  ///< Between samples along a row, in metres.
  Samples<std::uint8_t> density{};
  Samples<std::uint8_t> material{};
  /// The height of the natural ground above or below the sample: negative where it is under the sea.
  Samples<std::int8_t> shore{};
  std::array<Row, max_size * max_size> rows;
};

/// Calls `visit(y, z)` for each row of a cube.
template <typename Visit>
void for_each_row(int size, Visit&& visit) {
  for (int z = 0; z < size; ++z) {
    for (int y = 0; y < size; ++y) visit(y, z);
  }
}

/// Calls `visit(key, first cell index, first sample offset, count)` for each run of a block's samples within one chunk.
template <typename Visit>
void for_each_run(const Block& block, Visit&& visit) {
  const Region& region = block.region;
  // Chunk by chunk along x, so that one key follows another and a lookup can be reused.
  for (int x = 0; x < region.size;) {
    const int cell = region.first.x + x;
    const int count = std::min(region.size - x, chunk_size - (cell & (chunk_size - 1)));
    for_each_row(region.size, [&](int y, int z) {
      const Row& row = block.row(y, z);
      const Int3 at(cell, row.y, row.z);
      visit(ChunkKey::of(row.patch, region.level, at >> 4), cell_index(at & (chunk_size - 1)), Block::offset(x, y, z),
            count);
    });
    x += count;
  }
}

}  // namespace terrella
