#include "mesh/surface/volume_mesher.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mesh/surface/marching_cubes.hpp"

namespace terrella {
namespace {

using Sixteen [[gnu::vector_size(chunk_size)]] = std::uint8_t;

// The rows that one line of chunks along x reads. Chunk c has its lattice points at x = 16c - 1 to 16c + 15.
class Strip {
 public:
  Strip(const Volume& volume, int chunks)
      : volume_(volume),
        zeros_(std::size_t(volume.size.x)),
        lowest_(std::size_t(chunks) * chunk_size + 1),
        highest_(lowest_.size()) {}

  void load(int first_y, int first_z) {
    const Int3& size = volume_.size;
    for_each_row(Block::max_size, [&](int y, int z) {
      const Int3 at(0, first_y + y, first_z + z);
      const bool is_inside = at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z;
      const auto line = std::size_t(at.y) + std::size_t(size.y) * std::size_t(at.z);
      rows_.data()[y + z * Block::max_size] = is_inside ? &volume_.samples[line * std::size_t(size.x)] : zeros_.data();
    });
    std::fill_n(lowest_.begin() + 1, size.x, 255);
    std::fill_n(highest_.begin() + 1, size.x, 0);
    for (int z = 1; z <= chunk_size + 1; ++z) {
      int x = 0;
      for (; x + chunk_size <= size.x; x += chunk_size) note_range<Sixteen>(x, z);
      if (x > 0 && x < size.x) note_range<Sixteen>(size.x - chunk_size, z);
      for (int last = x == 0 ? size.x : 0; x < last; ++x) note_range<std::uint8_t>(x, z);
    }
  }

  // Plays the part of a chunk's uniform planes: most chunks are all on one side of the level.
  bool may_cross(int chunk, float level) const {
    const auto first = std::size_t(chunk) * chunk_size;
    const float least = std::ranges::min(std::span(lowest_).subspan(first, chunk_size + 1));
    const float most = std::ranges::max(std::span(highest_).subspan(first, chunk_size + 1));
    return std::clamp(level, least, most) == level;
  }

  void gather(int chunk, Block& block) const {
    const int first = chunk * chunk_size - 2;
    std::uint8_t* into = block.density.data();
    if (first >= 0 && first + Block::row_stride <= volume_.size.x) {
      for (const std::uint8_t* row : rows_)
        std::memcpy(std::exchange(into, into + Block::row_stride), row + first, Block::row_stride);
      return;
    }
    block.density.fill(0);
    const int from = std::max(first, 0);
    const auto count = std::size_t(std::min(first + Block::row_stride, volume_.size.x) - from);
    for (const std::uint8_t* row : rows_)
      std::memcpy(std::exchange(into, into + Block::row_stride) + from - first, row + from, count);
  }

 private:
  // Of one slice's lattice points, from x on.
  template <typename Samples>
  void note_range(int x, int z) {
    const auto read = [x](const std::uint8_t* row) {
      Samples samples;
      std::memcpy(&samples, row + x, sizeof samples);
      return samples;
    };
    Samples least = read(&lowest_[1]);
    Samples most = read(&highest_[1]);
    for (int y = 1; y <= chunk_size + 1; ++y) {
      const Samples samples = read(rows_.data()[y + z * Block::max_size]);
      least = samples < least ? samples : least;
      most = samples > most ? samples : most;
    }
    std::memcpy(lowest_.data() + 1 + x, &least, sizeof least);
    std::memcpy(highest_.data() + 1 + x, &most, sizeof most);
  }

  Volume volume_;
  std::vector<std::uint8_t> zeros_;
  std::array<const std::uint8_t*, Block::max_size * Block::max_size> rows_{};
  // For each x, from -1. Outside the volume they stay zero.
  std::vector<std::uint8_t> lowest_;
  std::vector<std::uint8_t> highest_;
};

}  // namespace

void mesh_volume(const Volume& volume, float level, std::vector<ProtoMesh>& meshes) {
  // A level equal to a byte value is moved up a hair, so that samples of that value are air.
  if (level == std::floor(level)) level += 1.0F / 1024;
  // The lattice starts one sample before the volume, and ends at least one after it.
  const Int3 chunks = volume.size / chunk_size + 1;
  meshes.resize(std::size_t(chunks.x) * std::size_t(chunks.y) * std::size_t(chunks.z));
  Block block;
  block.material.fill(std::uint8_t(Material::stone));
  Strip strip(volume, chunks.x);
  auto mesh = meshes.begin();
  for (int z = 0; z < chunks.z; ++z) {
    for (int y = 0; y < chunks.y; ++y) {
      strip.load(y * chunk_size - 2, z * chunk_size - 2);
      for (int x = 0; x < chunks.x; ++x, ++mesh) {
        mesh->origin = glm::i64vec3(Int3(x, y, z) * chunk_size - 1) * std::int64_t{steps_per_cell};
        mesh->step = 1.0 / steps_per_cell;
        mesh->vertices.clear();
        mesh->indices.clear();
        mesh->pieces.clear();
        if (!strip.may_cross(x, level)) continue;
        strip.gather(x, block);
        march_cubes(block, level, *mesh);
      }
    }
  }
}

}  // namespace terrella
