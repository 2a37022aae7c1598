#include "smooth/volume_mesher.hpp"

#include <algorithm>
#include <cstring>

#include "surface/marching_cubes.hpp"

namespace terrella {
namespace {

// The rows that one line of chunks along x reads, each with zeros before and after it.
class Strip {
 public:
  Strip(const Volume& volume, int chunks)
      : volume_(volume),
        width_(std::size_t(chunks * chunk_size + 2 * chunk_size)),
        rows_(width_ * Block::max_size * Block::max_size),
        lowest_(width_),
        highest_(width_) {}

  void load(int first_y, int first_z) {
    std::ranges::fill(lowest_, 255);
    std::ranges::fill(highest_, 0);
    for_each_row(Block::max_size, [&](int y, int z) {
      const Int3 at(0, first_y + y, first_z + z);
      const Int3& size = volume_.size;
      std::uint8_t* into = row(y, z);
      if (at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z) {
        const std::size_t line = std::size_t(at.y) + std::size_t(size.y) * std::size_t(at.z);
        std::memcpy(into + 2, &volume_.samples[line * std::size_t(size.x)], std::size_t(size.x));
      } else {
        std::memset(into, 0, width_);
      }
      note_range(into, lowest_.data(), highest_.data(), width_);
    });
  }

  // Plays the part of a chunk's uniform planes: most chunks are all on one side of the level.
  bool may_cross(int chunk, float level) const {
    const auto first = std::size_t(chunk) * chunk_size + 1;
    return float(std::ranges::min(std::span(lowest_).subspan(
        first, chunk_size + 1)))<level&& float(std::ranges::max(std::span(highest_).subspan(first, chunk_size + 1)))>
        level;
  }

  void gather(int chunk, Block& block) {
    for_each_row(Block::max_size, [&](int y, int z) {
      std::memcpy(&block.density[Block::offset(0, y, z)], row(y, z) + std::ptrdiff_t{chunk} * chunk_size,
                  Block::row_stride);
    });
  }

 private:
  static void note_range(const std::uint8_t* __restrict samples, std::uint8_t* __restrict lowest,
                         std::uint8_t* __restrict highest, std::size_t count) {
    for (std::size_t x = 0; x < count; ++x) {
      lowest[x] = std::min(lowest[x], samples[x]);
      highest[x] = std::max(highest[x], samples[x]);
    }
  }

  std::uint8_t* row(int y, int z) { return &rows_[width_ * std::size_t(y + z * Block::max_size)]; }

  Volume volume_;
  std::size_t width_;
  std::vector<std::uint8_t> rows_;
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
