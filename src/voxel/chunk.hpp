#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "base/geometry.hpp"
#include "voxel/packed_rows.hpp"
#include "voxel/palette.hpp"

namespace terrella {

inline constexpr int chunk_size = 16;
inline constexpr int chunk_cells = chunk_size * chunk_size * chunk_size;

/// Bit 0, 1 or 2 of the number of a cube's corner, or of an octant, is its x, y or z.
inline Int3 corner_of(int number) { return {number & 1, number >> 1 & 1, number >> 2}; }

/// Names 16³ cells, each 2^level finest cells wide. On smooth terrain the axes are the world's and the patch is 0. On
/// hex terrain x counts layers upward, and y and z run across a patch of the geodesic grid.
struct ChunkKey {
  std::uint8_t patch = 0;
  std::uint8_t level = 0;
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;

  static ChunkKey of(int patch, int level, const Int3& index) {
    return {std::uint8_t(patch), std::uint8_t(level), index.x, index.y, index.z};
  }
  Int3 index() const { return {x, y, z}; }
  ChunkKey parent() const { return of(patch, level + 1, index() >> 1); }
  ChunkKey ancestor(int at_level) const { return of(patch, at_level, index() >> (at_level - level)); }
  int octant() const { return (x & 1) | (y & 1) << 1 | (z & 1) << 2; }
  ChunkKey child(int octant) const { return of(patch, level - 1, index() * 2 + corner_of(octant)); }

  auto operator<=>(const ChunkKey&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ChunkKey& key) {
    return Hash::combine(std::move(hash), std::uint64_t(std::uint32_t(key.x)) << 32 | std::uint32_t(key.y),
                         std::uint64_t(std::uint32_t(key.z)) << 16 | unsigned(key.patch << 8 | key.level));
  }
};

/// Where a cell of a chunk is in its planes: x runs fastest.
inline int cell_index(const Int3& local) { return local.x + chunk_size * (local.y + chunk_size * local.z); }
inline Int3 cell_local(int index) { return Int3(index, index >> 4, index >> 8) & (chunk_size - 1); }

/// Some cells of a chunk, from `low` to `high` inclusive. Empty by default.
struct CellBox {
  Int3 low{chunk_size};
  Int3 high{-1};

  static CellBox all() { return {Int3(0), Int3(chunk_size - 1)}; }
  bool empty() const { return high.x < low.x; }
  void include(const Int3& cell) {
    low = glm::min(low, cell);
    high = glm::max(high, cell);
  }
};

/// The one address of a cell of level 0.
struct Cell {
  int patch = 0;
  Int3 at{};

  ChunkKey chunk() const { return ChunkKey::of(patch, 0, at >> 4); }
  int index() const { return cell_index(at & (chunk_size - 1)); }
  bool operator==(const Cell&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Cell& cell) {
    return Hash::combine(std::move(hash), ChunkKey::of(cell.patch, 0, cell.at));
  }
};

/// Density is the distance into the ground, in 32nds of a cell, plus this. Solid means above it.
inline constexpr float surface_level = 127.5F;
inline constexpr float density_per_cell = 32;

constexpr bool is_solid(std::uint8_t density) { return density > 127; }

constexpr std::uint8_t encode_density(float cells_deep) {
  float value = 128 + cells_deep * density_per_cell;
  value = value < 0 ? 0 : value;
  return std::uint8_t(value > 255 ? 255 : value);
}

/// The contents of a cell. Its material is air exactly when its density is not solid. On hex terrain, density is 0
/// or 255.
struct Voxel {
  std::uint8_t density = 0;
  Material material = Material::air;

  bool operator==(const Voxel&) const = default;
};

struct CellWrite {
  std::uint16_t index = 0;  ///< As `cell_index` gives it.
  Voxel before;
  Voxel after;

  bool operator==(const CellWrite&) const = default;
};

/// A chunk's cells laid out plainly, to be read or changed in bulk. Not initialised by default.
struct Cells {
  using Bytes = std::array<std::uint8_t, chunk_cells>;

  Bytes density;
  Bytes material;

  Voxel operator[](std::size_t index) const { return {density[index], Material(material[index])}; }
  void set(std::size_t index, Voxel voxel) {
    density[index] = voxel.density;
    material[index] = std::uint8_t(voxel.material);
  }
};

/// The cells of a chunk of level 0; all air by default. A value: a copy is a snapshot that any thread may read.
class Chunk {
 public:
  struct RowCells {
    std::array<std::uint8_t, chunk_size> density;
    std::array<std::uint8_t, chunk_size> material;

    Voxel operator[](std::size_t x) const { return {density[x], Material(material[x])}; }
  };

  Chunk() = default;
  explicit Chunk(const Cells& cells);

  Voxel operator[](int index) const {
    const auto row = std::size_t(index) / chunk_size;
    const auto x = std::size_t(index) % chunk_size;
    const auto material = Material(material_.row(row)[x]);
    return {binary_ ? std::uint8_t(material == Material::air ? 0 : 255) : density_.row(row)[x], material};
  }
  Cells cells() const;
  /// The row along x that holds a cell.
  RowCells row(int index) const;
  /// A copy in which each cell is its `after`. The writes are in order of index.
  Chunk with(std::span<const CellWrite> writes) const;
  /// The writes that would turn it into another.
  std::vector<CellWrite> writes_to(const Chunk& wanted) const;

  /// If so, their cells are the same. It looks at none of them, so equal chunks that were made apart may give false.
  bool is_copy_of(const Chunk& other) const {
    return binary_ == other.binary_ && material_.is_copy_of(other.material_) && density_.is_copy_of(other.density_);
  }
  std::size_t heap_bytes() const { return density_.heap_bytes() + material_.heap_bytes(); }
  std::uint64_t hash() const;

 private:
  static constexpr std::size_t rows = chunk_cells / chunk_size;
  using Plane = PackedRows<chunk_size, rows>;

  static Plane pack(const Cells::Bytes& bytes);

  Plane density_;
  Plane material_;
  bool binary_ = true;  ///< Every density is 0 or 255, and so follows from the material and is not kept.
};

}  // namespace terrella
