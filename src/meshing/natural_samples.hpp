#pragma once

#include "terrain/terrain_kind.hpp"

namespace terrella {

/// The untouched samples of a block, packed. Immutable.
class PackedBlock {
 public:
  PackedBlock() = default;
  explicit PackedBlock(const Block& block)
      : density_(pack(block, block.density)),
        material_(pack(block, block.material)),
        shore_(pack(block, block.shore)) {}

  /// Into a block that is laid out as the first was.
  void unpack(Block& block) const {
    const int size = block.region.size;
    density_.unpack(row_count(size), RowWalk{block.density.data(), size});
    material_.unpack(row_count(size), RowWalk{block.material.data(), size});
    shore_.unpack(row_count(size), RowWalk{reinterpret_cast<std::uint8_t*>(block.shore.data()), size});
  }

  std::size_t bytes() const {
    return sizeof *this + density_.heap_bytes() + material_.heap_bytes() + shore_.heap_bytes();
  }

 private:
  using Plane = PackedRows<Block::row_stride, Block::max_size * Block::max_size>;

  /// Gives a block's rows one after another.
  struct RowWalk {
    std::uint8_t* slice;
    int size;
    int y = 0;

    std::uint8_t* operator()(std::size_t /*number*/) {
      if (y == size) slice += Block::slice_stride;
      y = y == size ? 1 : y + 1;
      return slice + std::ptrdiff_t{y - 1} * Block::row_stride;
    }
  };

  static std::size_t row_count(int size) { return std::size_t(size) * std::size_t(size); }

  template <typename T>
  static Plane pack(const Block& block, const Block::Samples<T>& samples) {
    const int size = block.region.size;
    // What lies past the end of a row would only tell like rows apart.
    std::array<std::uint8_t, Block::row_stride> row{};
    return {row_count(size), [&](std::size_t i) {
              std::memcpy(row.data(), &samples[Block::offset(0, int(i) % size, int(i) / size)], std::size_t(size));
              return row.data();
            }};
  }

  Plane density_;
  Plane material_;
  Plane shore_;
};

/// All that the generator gives for one chunk's mesh. With it, meshing the chunk after an edit takes a fraction of the
/// time.
struct NaturalSamples {
  Filling filling = Filling::mixed;
  PackedBlock own;
  PackedBlock parent;  ///< Of the `seam_region`, if the chunk has a parent.

  std::size_t bytes() const { return own.bytes() + parent.bytes(); }
};

}  // namespace terrella
