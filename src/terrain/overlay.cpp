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

using Shorts [[gnu::vector_size(16)]] = std::int16_t;
using Bytes8 [[gnu::vector_size(8)]] = std::uint8_t;

template <typename Vector>
Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

Shorts widen(const std::uint8_t* bytes) { return __builtin_convertvector(load<Bytes8>(bytes), Shorts); }

// The overlays' values at a block's samples.
struct Changes {
  Block::Samples<std::uint8_t> material;
  Block::Samples<std::int16_t> density;  // Second, so that a vector may start just before it.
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
  const int size = block.region.size;
  const int first = Block::offset(0, y, z);
  const std::int16_t* own = &changes.density[first];
  const auto stride = [&](int axis, int at, int step) {
    return axis < upright_axes && at > 0 && at < size - 1 ? step : 0;
  };
  const int dy = stride(1, y, Block::row_stride);
  const int dz = stride(2, z, Block::slice_stride);

#pragma GCC unroll 3
  for (int x = 0; x < Block::row_stride; x += 8) {
    const Shorts here = load<Shorts>(own + x);
    const Shorts lane = Shorts{0, 1, 2, 3, 4, 5, 6, 7} + std::int16_t(x);
    const auto is_end = (lane == 0) | (lane == std::int16_t(size - 1));
    const auto beside = [&](int step) { return load<Shorts>(own + x + step); };
    Shorts least = here;
    Shorts most = here;
    for (const Shorts other :
         {is_end ? here : beside(-1), is_end ? here : beside(1), beside(-dy), beside(dy), beside(-dz), beside(dz)}) {
      least = other < least ? other : least;
      most = other > most ? other : most;
    }
    const Shorts natural = widen(&block.density[first + x]);
    constexpr auto crust = std::int16_t(density_per_cell);
    const Shorts if_solid = ((natural < 128 + crust) & (here <= 0)) ? least : here;
    const Shorts if_air = ((natural >= 128 - crust) & (here >= 0)) ? most : here;
    Shorts density = natural + (natural > 127 ? if_solid : if_air) / std::int16_t{Overlay::coarse_scale};
    density = density < 0 ? 0 : density > 255 ? 255 : density;
    const Shorts painted = widen(&changes.material[first + x]);
    const Shorts shown = painted != 0 ? painted : widen(&block.material[first + x]);
    const Shorts material = ((shown == 0) & (density > 127)) ? std::int16_t(Material::stone) : shown;
    // The last vector runs on into the next row.
    const auto store = [count = std::size_t(std::min(8, Block::row_stride - x))](Shorts values, std::uint8_t* into) {
      const auto bytes = __builtin_convertvector(values, Bytes8);
      std::memcpy(into, &bytes, count);
    };
    store(density, &block.density[first + x]);
    store(material, &block.material[first + x]);
  }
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
