#include "terrain/overlay.hpp"

#include <algorithm>
#include <optional>

namespace terrella {
namespace {

std::uint8_t add_density(std::uint8_t density, int change) {
  return std::uint8_t(std::clamp(density + change, 0, 255));
}

// A coarse level's ground is not quite where the finest level's is. A sample between the two has nothing dug out of it
// when the ground below is removed, and would be left floating over the crater. So samples near the natural surface
// follow whichever neighbour has changed the most.
int crust_change(const Block::Samples<std::int16_t>& changes, const Block& block, const Int3& at, int upright_axes) {
  const int i = Block::offset(at);
  const bool solid = is_solid(block.density[i]);
  int change = changes[i];
  if (std::abs(float(block.density[i]) - surface_level) > density_per_cell || (solid ? change > 0 : change < 0))
    return change;
  constexpr std::array strides = {1, Block::row_stride, Block::slice_stride};
  for (int axis = 0; axis < upright_axes; ++axis) {
    if (at[axis] == 0 || at[axis] == block.region.size - 1) continue;
    const int before = changes[i - strides.data()[axis]];
    const int after = changes[i + strides.data()[axis]];
    change = solid ? std::min({change, before, after}) : std::max({change, before, after});
  }
  return change;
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
  Block::Samples<std::int16_t> changes{};
  Block::Samples<std::uint8_t> materials{};
  std::optional<ChunkKey> last;
  const Overlay* overlay = nullptr;
  bool any = false;
  for_each_run(block, [&](const ChunkKey& key, int index, int offset, int count) {
    if (key != last) overlay = lookup(last.emplace(key));
    if (overlay == nullptr) return;
    any = true;
    std::copy_n(overlay->density.begin() + index, count, &changes[offset]);
    std::copy_n(overlay->material.begin() + index, count, &materials[offset]);
  });
  if (!any) return;

  if (block.region.level == 0) {
    for (int i = 0; i < Block::capacity; ++i) {
      block.density[i] = add_density(block.density[i], changes[i]);
      block.material[i] ^= materials[i];
    }
    return;
  }
  for_each_row(block.region.size, [&](int y, int z) {
    for (int x = 0; x < block.region.size; ++x) {
      const int i = Block::offset(x, y, z);
      block.density[i] =
          add_density(block.density[i], crust_change(changes, block, {x, y, z}, upright_axes) / Overlay::coarse_scale);
      if (materials[i] != 0) block.material[i] = materials[i];
      if (is_solid(block.density[i]) && block.material[i] == 0) block.material[i] = std::uint8_t(Material::stone);
    }
  });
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
