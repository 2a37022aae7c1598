#pragma once

#include "voxel/generator.hpp"

namespace terrella {

/// The untouched samples of a block, packed. Immutable.
class PackedBlock {
 public:
  explicit PackedBlock(const Block& block)
      : density_(pack(block, block.density)),
        material_(pack(block, block.material)),
        shore_(pack(block, block.shore)) {}

  /// Into a block that is laid out as the first was.
  void unpack(Block& block) const {
    const int size = block.region.size;
    const auto fill = [size](const Plane& plane, auto& samples) {
      plane.unpack(row_count(size),
                   [&samples, walk = RowWalk{size}](std::size_t) mutable { return &samples[walk.next()]; });
    };
    fill(density_, block.density);
    fill(material_, block.material);
    fill(shore_, block.shore);
  }

  std::size_t bytes() const {
    return sizeof *this + density_.heap_bytes() + material_.heap_bytes() + shore_.heap_bytes();
  }

 private:
  using Plane = PackedRows<Block::row_stride, Block::max_size * Block::max_size>;

  /// Gives the offsets of a block's rows, one after another.
  struct RowWalk {
    int size;
    int slice = 0;
    int y = 0;

    int next() {
      if (y == size) slice += Block::slice_stride;
      y = y == size ? 1 : y + 1;
      return slice + (y - 1) * Block::row_stride;
    }
  };

  static std::size_t row_count(int size) { return std::size_t(size) * std::size_t(size); }

  template <typename T>
  static Plane pack(const Block& block, const Block::Samples<T>& samples) {
    const int size = block.region.size;
    // Rows are padded with zeros, so that equal rows are stored once.
    std::array<std::uint8_t, Block::row_stride> row{};
    return {row_count(size), [&, walk = RowWalk{size}](std::size_t) mutable {
              std::memcpy(row.data(), &samples[walk.next()], std::size_t(size));
              return row.data();
            }};
  }

  Plane density_;
  Plane material_;
  Plane shore_;
};

/// The untouched samples of a chunk's `mesh_region`, which holds the `seam_region` of each of its children. Immutable.
class ParentSamples {
 public:
  explicit ParentSamples(const Block& block)
      : density_(block.density), material_(block.material), shore_(block.shore) {}

  /// Into a block that is laid out as that child's.
  void copy_seam(int octant, Block& block) const {
    const int first = Block::offset(corner_of(octant) * (chunk_size / 2));
    const int count = Block::offset(Int3(block.region.size - 1)) + 1;
    std::copy_n(&density_[first], count, block.density.begin());
    std::copy_n(&material_[first], count, block.material.begin());
    std::copy_n(&shore_[first], count, block.shore.begin());
  }

 private:
  Block::Samples<std::uint8_t> density_;
  Block::Samples<std::uint8_t> material_;
  Block::Samples<std::int8_t> shore_;
};

/// As much as is at hand of what the generator gives for one chunk's mesh. With it, meshing the chunk after an edit
/// takes a fraction of the time.
struct NaturalSamples {
  Filling filling = Filling::mixed;           ///< Known if `own` is.
  std::shared_ptr<const PackedBlock> own;     ///< Of the `mesh_region`.
  std::shared_ptr<const PackedBlock> parent;  ///< Of the `seam_region`.

  std::size_t bytes() const { return (own ? own->bytes() : 0) + (parent ? parent->bytes() : 0); }
};

}  // namespace terrella
