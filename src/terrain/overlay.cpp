#include "terrain/overlay.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

namespace terrella {
namespace {

// In 16 bits throughout, which vectorises best.
std::uint8_t add_density(std::uint8_t density, std::int16_t change) {
  const auto sum = std::int16_t(density + std::min(change, std::int16_t{255}));
  return std::uint8_t(std::min(std::max(sum, std::int16_t{0}), std::int16_t{255}));
}

// The overlays' values at a block's samples.
struct Changes {
  Block::Samples<std::int16_t> density;
  Block::Samples<std::uint8_t> material;
};

// False if there are none.
bool gather_changes(const OverlayLookup& lookup, const Block& block, Changes& changes) {
  constexpr std::size_t most_chunks = 3;
  const Region& region = block.region;
  const auto skipped = std::size_t(region.first.x & (chunk_size - 1));
  const std::size_t chunks = (skipped + std::size_t(region.size) - 1) / chunk_size + 1;
  std::array<const Overlay*, most_chunks> overlays{};
  std::optional<ChunkKey> last;
  bool any = false;
  bool any_in_line = false;
  for_each_row(region.size, [&](int y, int z) {
    const Row& row = block.row(y, z);
    const Int3 at(region.first.x, row.y, row.z);
    if (ChunkKey key = ChunkKey::of(row.patch, region.level, at >> 4); key != last) {
      last = key;
      for (std::size_t i = 0; i < chunks; ++i, ++key.x) overlays[i] = lookup(key);
      any_in_line = overlays != decltype(overlays){};
    }
    if (!any_in_line) return;
    if (!std::exchange(any, true)) changes = {};
    std::array<std::int16_t, most_chunks * chunk_size> density{};
    std::array<std::uint8_t, most_chunks * chunk_size> material{};
    const auto first = std::size_t(cell_index(Int3(0, at.y, at.z) & (chunk_size - 1)));
    for (std::size_t i = 0; i < chunks; ++i) {
      if (overlays[i] == nullptr) continue;
      std::memcpy(&density[i * chunk_size], &overlays[i]->density[first], chunk_size * sizeof(std::int16_t));
      std::memcpy(&material[i * chunk_size], &overlays[i]->material[first], chunk_size);
    }
    std::memcpy(&changes.density[Block::offset(0, y, z)], &density[skipped], Block::row_stride * sizeof(std::int16_t));
    std::memcpy(&changes.material[Block::offset(0, y, z)], &material[skipped], Block::row_stride);
  });
  return any;
}

// A coarse level's ground is not quite where the finest level's is. A sample between the two has nothing dug out of it
// when the ground below is removed, and would be left floating over the crater. So samples near the natural surface
// follow whichever neighbour has changed the most.
void change_coarse_row(const Changes& changes, int upright_axes, int y, int z, Block& block) {
  // Whole vectors, the last of which runs on into the next row.
  constexpr std::size_t lanes = 24;
  using Lanes = std::array<std::int16_t, lanes>;
  const int size = block.region.size;
  const int first = Block::offset(0, y, z);
  const std::int16_t* own = &changes.density[first];
  const auto stride = [&](int axis, int at, int step) { return axis < upright_axes && at > 0 && at < size - 1 ? step : 0; };
  const int dy = stride(1, y, Block::row_stride);
  const int dz = stride(2, z, Block::slice_stride);
  Lanes before;
  Lanes after;
  std::memcpy(before.data() + 1, own, sizeof before - sizeof *own);
  std::memcpy(after.data(), own + 1, sizeof after);
  for (const int end : {0, size - 1}) before.data()[end] = after.data()[end] = own[end];

  std::array<std::uint8_t, lanes> density;
  std::array<std::uint8_t, lanes> material;
#pragma GCC unroll 0
  for (int x = 0; x < int{lanes}; ++x) {
    const std::int16_t here = own[x];
    const auto extreme = [&](auto pick) {
      return pick(pick(pick(here, before.data()[x]), pick(after.data()[x], own[x - dy])),
                  pick(pick(own[x + dy], own[x - dz]), own[x + dz]));
    };
    const std::int16_t least = extreme([](std::int16_t a, std::int16_t b) { return a < b ? a : b; });
    const std::int16_t most = extreme([](std::int16_t a, std::int16_t b) { return a > b ? a : b; });
    const std::uint8_t natural = block.density[first + x];
    const std::int16_t if_solid = natural < 128 + int{std::uint8_t(density_per_cell)} && here <= 0 ? least : here;
    const std::int16_t if_air = natural >= 128 - int{std::uint8_t(density_per_cell)} && here >= 0 ? most : here;
    density.data()[x] = add_density(natural, std::int16_t((is_solid(natural) ? if_solid : if_air) / Overlay::coarse_scale));
    const std::uint8_t painted = changes.material[first + x];
    const std::uint8_t shown = painted != 0 ? painted : block.material[first + x];
    material.data()[x] = shown == 0 && is_solid(density.data()[x]) ? std::uint8_t(Material::stone) : shown;
  }
  std::memcpy(&block.density[first], density.data(), Block::row_stride);
  std::memcpy(&block.material[first], material.data(), Block::row_stride);
}

}  // namespace

Chunk apply_overlay(const Chunk& natural, const Overlay& overlay) {
  Cells cells = natural.cells();
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    cells.density[i] = add_density(cells.density[i], overlay.density[i]);
    cells.material[i] ^= overlay.material[i];
  }
  return Chunk(cells);
}

void apply_overlays(const OverlayLookup& lookup, int upright_axes, Block& block) {
  Changes changes;
  if (!gather_changes(lookup, block, changes)) return;
  if (block.region.level > 0) {
    for_each_row(block.region.size, [&](int y, int z) { change_coarse_row(changes, upright_axes, y, z, block); });
    return;
  }
  for (int i = 0; i < Block::capacity; ++i) {
    block.density[i] = add_density(block.density[i], changes.density[i]);
    block.material[i] ^= changes.material[i];
  }
}

CellBox coarsen(const Overlay& child, const Cells* cells, const CellBox& changed, int octant, const Int3& extent,
                Overlay& parent) {
  const Int3 corner = corner_of(octant) * (chunk_size / 2);
  CellBox result;
  for (Int3 at = changed.low / 2; at.z <= changed.high.z / 2; ++at.z) {
    for (at.y = changed.low.y / 2; at.y <= changed.high.y / 2; ++at.y) {
      for (at.x = changed.low.x / 2; at.x <= changed.high.x / 2; ++at.x) {
        int sum = 0;
        int painted = 0;
        std::uint8_t material = 0;
        for (int i = 0; i < 8; ++i) {
          const int index = cell_index(glm::min(at * 2 + corner_of(i), extent - 1));
          sum += child.density.data()[index];
          const std::uint8_t own = child.material.data()[index];
          const std::uint8_t shown = cells != nullptr && own != 0 ? cells->material.data()[index] : own;
          painted += shown != 0 ? 1 : 0;
          material = shown != 0 ? shown : material;
        }
        // One painted cell must not colour a whole hill far away.
        if (cells == nullptr && painted < 2) material = 0;
        const auto density = std::int16_t(cells != nullptr ? sum : sum / 8);
        const auto index = std::size_t(cell_index(corner + at));
        if (parent.density[index] == density && parent.material[index] == material) continue;
        parent.density[index] = density;
        parent.material[index] = material;
        result.include(corner + at);
      }
    }
  }
  return result;
}

}  // namespace terrella
