#include "voxel/edits/cell_setting.hpp"

#include <map>

#include "voxel/cells_within.hpp"

namespace terrella {
namespace {

// The cells of some chunks, as they are to be.
class Draft {
 public:
  explicit Draft(TerrainReader& terrain) : terrain_(terrain) {}

  Voxel operator[](const Cell& cell) {
    const auto found = changed_.find(cell);
    return found != changed_.end()                     ? found->second
           : terrain_.lattice().contains(cell.chunk()) ? terrain_.voxel(cell)
                                                       : Voxel();
  }
  void set(const Cell& cell, Voxel voxel) { changed_[cell] = voxel; }

  int solids_around(const Cell& cell) {
    const auto around = cells_around(terrain_.lattice(), cell);
    return int(std::ranges::count_if(around, [this](const Cell& next) { return is_solid((*this)[next].density); }));
  }

  Edit edit() {
    std::map<ChunkKey, std::vector<CellWrite>> writes;
    for (const auto& [cell, after] : changed_) {
      if (const Voxel before = terrain_.voxel(cell); before != after)
        writes[cell.chunk()].push_back({std::uint16_t(cell.index()), before, after});
    }
    Edit made;
    for (auto& [key, cells] : writes) {
      std::ranges::sort(cells, {}, &CellWrite::index);
      made.chunks.push_back({key, std::move(cells)});
    }
    return made;
  }

 private:
  TerrainReader& terrain_;
  absl::flat_hash_map<Cell, Voxel> changed_;
};

// By how many of its six neighbours are solid. Beside a flat face, the surface then lies half way between two cells.
std::uint8_t rounded_density(bool solid, int around) {
  constexpr std::array<std::uint8_t, 7> of_solid = {146, 144, 142, 140, 141, 146, 180};
  constexpr std::array<std::uint8_t, 7> of_open = {72, 109, 120, 125, 127, 127, 127};
  return (solid ? of_solid : of_open)[std::size_t(around)];
}

}  // namespace

Edit set_cells(TerrainReader& terrain, std::span<const PlacedCell> cells, const BarredCells& is_barred) {
  const Lattice& lattice = terrain.lattice();
  Draft draft(terrain);
  for (const auto& [cell, material] : cells)
    draft.set(cell, {std::uint8_t(material == Material::air ? 0 : 255), material});
  if (!lattice.has_partial_cells()) return draft.edit();

  absl::flat_hash_set<Cell> seen;
  for (const PlacedCell& placed : cells) {
    const Material material = draft[placed.cell].material;
    draft.set(placed.cell, {rounded_density(material != Material::air, draft.solids_around(placed.cell)), material});
    seen.insert(placed.cell);
  }
  for (const PlacedCell& placed : cells) {
    if (draft[placed.cell].material == Material::air) continue;
    for (const Cell& next : cells_around(lattice, placed.cell)) {
      const Voxel was = draft[next];
      if (!lattice.contains(next.chunk()) || is_solid(was.density) || !seen.insert(next).second) continue;
      if (!is_barred || !is_barred(next))
        draft.set(next, {std::max(was.density, rounded_density(false, draft.solids_around(next))), Material::air});
    }
  }
  return draft.edit();
}

}  // namespace terrella
