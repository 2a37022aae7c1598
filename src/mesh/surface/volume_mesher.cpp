#include "mesh/surface/volume_mesher.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "mesh/surface/marching_cubes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/surface/volume_mesher.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The rows that one line of chunks along x reads. Chunk c has its lattice points at x = 16c - 1 to 16c + 15.
class Strip {
 public:
  Strip(const Volume& volume, int chunks)
      : volume_(volume),
        zeros_(std::size_t(volume.size.x) + run),
        safe_(volume.samples.size() - std::min(volume.samples.size(), zeros_.size())),
        tail_(volume.samples.begin() + std::ptrdiff_t(safe_), volume.samples.end()),
        lowest_(std::size_t(chunks) * chunk_size + 1),
        highest_(lowest_.size()) {
    tail_.resize(tail_.size() + run);
  }

  void load(int first_y, int first_z) {
    const Int3& size = volume_.size;
    for_each_row(Block::max_size, [&](int y, int z) {
      const Int3 at(0, first_y + y, first_z + z);
      const bool is_inside = at.y >= 0 && at.y < size.y && at.z >= 0 && at.z < size.z;
      const auto start = (std::size_t(at.y) + std::size_t(size.y) * std::size_t(at.z)) * std::size_t(size.x);
      rows_.data()[y + z * Block::max_size] = !is_inside      ? zeros_.data()
                                              : start < safe_ ? &volume_.samples[start]
                                                              : &tail_[start - safe_];
    });
    std::fill_n(lowest_.begin() + 1, size.x, 255);
    std::fill_n(highest_.begin() + 1, size.x, 0);
    const hn::CappedTag<std::uint8_t, 64> wide;
    const hn::CappedTag<std::uint8_t, 1> narrow;
    size.x >= int(hn::Lanes(wide)) ? note_ranges(wide) : note_ranges(narrow);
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
    const int from = std::max(first, 0);
    const int count = std::min(first + Block::row_stride, volume_.size.x) - from;
    into = std::fill_n(into, from - first, 0);
    // Each row is followed by zeros, which the next overwrites as far as it has samples.
    static_assert(Block::offset(2 + run, Block::max_size - 1, Block::max_size - 1) <= Block::capacity);
    using Run [[gnu::vector_size(run)]] = std::uint8_t;
    static constexpr auto ones_then_zeros = [] {
      std::array<std::uint8_t, std::size_t{2} * run> bytes{};
      std::fill_n(bytes.begin(), run, 255);
      return bytes;
    }();
    Run wanted;
    std::memcpy(&wanted, ones_then_zeros.data() + run - count, run);
    for (const std::uint8_t* row : rows_) {
      Run samples;
      std::memcpy(&samples, row + from, run);
      samples &= wanted;
      std::memcpy(std::exchange(into, into + Block::row_stride), &samples, run);
    }
  }

 private:
  // So many bytes can be read from any place in a row.
  static constexpr int run = 32;

  // Of the lattice points, slice by slice, which is how they lie in memory. The last vector overlaps the one before.
  template <typename Tag>
  void note_ranges(Tag tag) {
    const int lanes = int(hn::Lanes(tag));
    for (int z = 1; z <= chunk_size + 1; ++z) {
      const std::uint8_t* const* rows = rows_.data() + z * Block::max_size;
      for (int first = 0; first < volume_.size.x; first += lanes) {
        const int x = std::min(first, volume_.size.x - lanes);
        auto least = hn::LoadU(tag, lowest_.data() + 1 + x);
        auto most = hn::LoadU(tag, highest_.data() + 1 + x);
        for (int y = 1; y <= chunk_size + 1; ++y) {
          const auto samples = hn::LoadU(tag, rows[y] + x);
          least = hn::Min(least, samples);
          most = hn::Max(most, samples);
        }
        hn::StoreU(least, tag, lowest_.data() + 1 + x);
        hn::StoreU(most, tag, highest_.data() + 1 + x);
      }
    }
  }

  Volume volume_;
  std::vector<std::uint8_t> zeros_;
  // The samples from `safe_` on are copied, to have room after them.
  std::size_t safe_;
  std::vector<std::uint8_t> tail_;
  std::array<const std::uint8_t*, Block::max_size * Block::max_size> rows_{};
  // For each x, from -1. Outside the volume they stay zero.
  std::vector<std::uint8_t> lowest_;
  std::vector<std::uint8_t> highest_;
};

void mesh_strips(const Volume& volume, float level, std::vector<ProtoMesh>& meshes) {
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

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(mesh_strips);

void mesh_volume(const Volume& volume, float level, std::vector<ProtoMesh>& meshes) {
  // A level equal to a byte value is moved up a hair, so that samples of that value are air.
  if (level == std::floor(level)) level += 1.0F / 1024;
  HWY_DYNAMIC_DISPATCH(mesh_strips)(volume, level, meshes);
}

}  // namespace terrella
#endif
