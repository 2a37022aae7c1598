#pragma once

#include "mesh/surface/contour.hpp"
#include "voxel/block.hpp"
#include "voxel/proto_mesh.hpp"

/// The tables and working space of the marching cubes kernel, which are the same for every SIMD target.
namespace terrella::cubes {

/// One bit for each sample of a block, with room to look a slice ahead, in whole vectors.
using Bits = std::array<std::uint64_t, (Block::capacity / 64 + 15) / 8 * 8>;
/// The words that hold a chunk's lattice points.
inline constexpr std::size_t word_count = Block::offset(chunk_size + 1, chunk_size + 1, chunk_size + 1) / 64 + 1;

alignas(16) inline constexpr std::array<std::uint16_t, 8> lane_3 = {0, 0, 0, 0xffff, 0, 0, 0, 0};
alignas(16) inline constexpr std::array<std::uint16_t, 8> lanes_1_and_4 = {0, 0xffff, 0, 0, 0xffff, 0, 0, 0};

struct Tables {
  std::array<Bits, 3> edges{};  ///< The samples at which one of the chunk's edges starts, for each axis.
  Bits cubes{};                 ///< Those at which one of its cubes starts.
  std::array<std::array<std::uint16_t, 8>, 256> set_bits{};  ///< For each byte, the places of the bits that are set.
  std::array<std::uint8_t, 256> index_counts{};
  /// For each case and index, the place of its edge in Scratch::vertex_on, from the cube's own.
  std::array<std::array<std::uint16_t, CubeCase::max_indices>, 256> slots{};
  /// The same as byte shuffles: sixteen lanes from the near vector, and sixteen from the far.
  alignas(64) std::array<std::array<std::uint16_t, 32>, 256> shuffles{};
};

const Tables& tables();

/// What the vertices of some edges need, a vector's worth to a load. Plain loads fill this faster than gathers would.
struct alignas(64) Stencils {
  static constexpr std::size_t capacity = 128;
  using Lanes = std::array<std::int32_t, capacity>;

  Lanes cover;                ///< The material and shore of the edge's solid end.
  std::array<Lanes, 5> rows;  ///< Four samples each; see read_stencils.
};

/// Each array has slack for a whole vector past its last element.
struct Scratch {
  static constexpr std::size_t max_edges = chunk_size * (chunk_size + 1) * (chunk_size + 1);

  alignas(64) Bits solid;
  alignas(64) std::array<Bits, 3> crossed;
  alignas(64) Bits active;
  Stencils stencils;
  Block::Samples<std::uint8_t> squares;  ///< For each sample, the lower four bits of its cube's case.
  std::array<std::uint16_t, max_edges + 16> list;
  std::array<std::uint16_t, 3 * Block::capacity> vertex_on;  ///< For each sample, the vertex on its x, y and z edge.
  std::array<Vertex, 3 * max_edges + 16> vertices;
  std::array<std::uint16_t, chunk_cells * CubeCase::max_indices + 16> indices;
};

}  // namespace terrella::cubes
