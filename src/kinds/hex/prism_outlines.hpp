#pragma once

#include <bit>

#include "kinds/hex/prism_faces.hpp"

namespace terrella {

/// The upright line on which the corners of three columns' prisms lie. Its ends, at the chunk's floor and ceiling, are
/// the nearest points of the lattice of steps, and it runs straight between them, so every chunk that has a vertex
/// there gives it the same place. Each word is x, y and z in 16 bits apiece.
struct Upright {
  std::uint64_t foot;
  std::uint64_t fall;  ///< From the head to the foot, signed.
};

/// The shape that all the prisms of a column share.
struct Outline {
  /// Corner i, between sides i and i + 1, is at `uprights[corners[i + 1]]`. The last is also before the first.
  const Upright* uprights;
  const int* corners;
  /// Packed, and `PrismOutlines::count` apart: one for each face of a Stack.
  const std::uint32_t* normals;
};

/// The outlines of a block's columns. They are taken as one long run, so that the loops can be vectorised, and are
/// inlined, so that they use the caller's instruction set.
class PrismOutlines {
 public:
  static constexpr int width = Block::max_size;
  /// With room for whole vectors.
  static constexpr int count = (width * width / 16 + 2) * 16;

  [[gnu::always_inline]] PrismOutlines(const HexLattice& lattice, const Block& block, const ProtoMesh& mesh)
      : lattice_(lattice),
        block_(block),
        span_{lattice.layer_radius(block.region.first.x + 1) / mesh.step,
              lattice.layer_radius(block.region.first.x + 1 + chunk_size) / mesh.step, mesh.origin} {
    find_uprights();
    find_normals();
  }

  /// For a hexagon whose neighbours are in the block.
  Outline from_lattice(const Stack& stack) const {
    static constexpr std::array regular = {count - width, 0, count - 1, -1, count - width - 1, -width, count - width};
    const int column = stack.y + stack.z * width;
    return {uprights_.data() + column, regular.data(), normals_.data() + column};
  }

  /// For any other. Valid until the next: its normals take the places of the first column's, which is in the margin.
  Outline from_grid(const Stack& stack) {
    const Row& row = block_.row(stack.y, stack.z);
    const GeodesicGrid& grid = lattice_.grid();
    const Around<Column> around = grid.neighbours(lattice_.column({row.patch, {0, row.y, row.z}}));
    const glm::vec3 up(row.axis);
    for (int i = 0; i < around.size(); ++i) {
      const Vec3 next = grid.centre(around[i + 1]);
      odd_uprights_.data()[i + 1] = odd_uprights_[0] = span_.upright_along(row.axis + grid.centre(around[i]) + next);
      normals_[std::size_t(i) * count] = wall_normal(next - grid.centre(around[i + around.size() - 1]), up);
    }
    normals_[Stack::top * count] = pack_normal(up);
    normals_[Stack::bottom * count] = pack_normal(-up);
    static constexpr std::array in_order = {0, 1, 2, 3, 4, 5, 6};
    return {odd_uprights_.data(), in_order.data(), normals_.data()};
  }

 private:
  /// A chunk's floor and ceiling, in steps from the planet's centre, and its mesh's origin.
  struct Span {
    double floor;
    double ceiling;
    glm::u64vec3 origin;

    /// From the sum of the three columns' centres, which is exact in any order.
    [[gnu::always_inline]] Upright upright_along(const Vec3& sum) const {
      // The sum is so nearly 3 long that a short series gives the reciprocal of its length, even on the coarsest grid.
      const double lack = 1 - glm::dot(sum, sum) * (1.0 / 9);
      const double shrink = 1.0 / 3 + lack * (1.0 / 6 + lack * (1.0 / 8));
      const auto word = [](const glm::u64vec3& at) { return at.x + (at.y << 16) + (at.z << 32); };
      const auto end = [&](double radius) {
        // Adding 1.5 × 2^52 leaves the nearest whole number in the low bits.
        const auto steps = [&](double part) {
          return std::bit_cast<std::uint64_t>(part * (shrink * radius) + 0x1.8p52);
        };
        return word({steps(sum.x), steps(sum.y), steps(sum.z)});
      };
      // Borrows between the fields cancel out, since every result fits its own.
      constexpr std::uint64_t signs = 0x8000'8000'8000;
      return {end(floor) - word(origin + std::bit_cast<std::uint64_t>(0x1.8p52)),
              (end(floor) - end(ceiling) + signs) ^ signs};
    }
  };

  template <typename T>
  struct Vectors {
    alignas(64) std::array<T, count> x, y, z;

    glm::vec<3, T> operator[](int i) const { return {x.data()[i], y.data()[i], z.data()[i]}; }
  };

  /// A wall runs the way from the column before the one that it faces to the column after.
  [[gnu::always_inline]] static std::uint32_t wall_normal(const glm::vec3& along, const glm::vec3& up) {
    return pack_normal(glm::cross(along, up));
  }

  [[gnu::always_inline]] void find_uprights() {
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3& axis = block_.rows[std::min(i, block_.rows.size() - 1)].axis;
      axes_.x[i] = axis.x, axes_.y[i] = axis.y, axes_.z[i] = axis.z;
    }
    // Each 2×2 group of columns has two corners, where three of them meet.
    const Span span = span_;
    for (int i = 0; i < count - 32; ++i) {
      const Vec3 shared = axes_[i + 1] + axes_[i + width];
      uprights_.data()[i] = span.upright_along(shared + axes_[i]);
      uprights_.data()[i + count] = span.upright_along(shared + axes_[i + width + 1]);
    }
  }

  [[gnu::always_inline]] void find_normals() {
    // Floats tell neighbours apart only if they are measured from nearby.
    const Vec3 first = axes_[0];
    Vectors<float> near;
    for (std::size_t i = 0; i < count; ++i) {
      near.x[i] = float(axes_.x[i] - first.x), near.y[i] = float(axes_.y[i] - first.y);
      near.z[i] = float(axes_.z[i] - first.z);
    }
    const glm::vec3 base(first);
    constexpr int begin = width + 1;
    constexpr int end = begin + (width * (width - 2) - 2 + 15) / 16 * 16;
    const auto stride = [](std::size_t side) {
      return GeodesicGrid::offsets[side % 6][0] + GeodesicGrid::offsets[side % 6][1] * width;
    };
    for (std::size_t side = 0; side < 6; ++side) {
      const auto [before, after] = std::pair(stride(side + 5), stride(side + 1));
      std::uint32_t* normals = &normals_[side * count];
      for (int i = begin; i < end; ++i) normals[i] = wall_normal(near[i + after] - near[i + before], base + near[i]);
    }
    for (int i = begin; i < end; ++i) {
      normals_.data()[Stack::top * count + i] = pack_normal(base + near[i]);
      normals_.data()[Stack::bottom * count + i] = pack_normal(-(base + near[i]));
    }
  }

  const HexLattice& lattice_;
  const Block& block_;
  Span span_;
  Vectors<double> axes_;
  std::array<Upright, std::size_t{2} * count> uprights_;
  std::array<Upright, 7> odd_uprights_;
  std::array<std::uint32_t, std::size_t{8} * count> normals_;
};

}  // namespace terrella
