#include "voxel/edits/overlay.hpp"

#include <algorithm>

namespace terrella {
namespace {

// In 16 bits throughout, which vectorises best.
std::uint8_t add_density(std::uint8_t density, std::int16_t change) {
  const auto sum = std::int16_t(density + std::min(change, std::int16_t{255}));
  return std::uint8_t(std::min(std::max(sum, std::int16_t{0}), std::int16_t{255}));
}

}  // namespace

CellBox Overlay::changed_cells() const {
  CellBox box;
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    if (density[i] != 0 || material[i] != 0) box.include(cell_local(int(i)));
  }
  return box;
}

Chunk apply_overlay(const Chunk& natural, const Overlay& overlay) {
  Cells cells = natural.cells();
  for (std::size_t i = 0; i < chunk_cells; ++i) {
    cells.density[i] = add_density(cells.density[i], overlay.density[i]);
    cells.material[i] ^= overlay.material[i];
  }
  return Chunk(cells);
}

CellBox coarsen(const Overlay& child, const Chunk* cells, const CellBox& changed, int octant, const Int3& extent,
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
          const std::uint8_t shown = cells != nullptr && own != 0 ? std::uint8_t((*cells)[index].material) : own;
          painted += shown != 0 ? 1 : 0;
          material = shown != 0 ? shown : material;
        }
        // One painted cell must not colour a whole hill far away, but what was built has nothing else to show.
        if (cells == nullptr && painted < 2 && sum < 8 * Overlay::coarse_scale * 8) material = 0;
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
