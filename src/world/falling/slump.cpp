#include "world/falling/slump.hpp"

namespace terrella {
namespace {

class Slope {
 public:
  Slope(TerrainReader& terrain, NoteLayer& notes) : terrain_(terrain), lattice_(terrain.lattice()), notes_(notes) {}

  void roll(const Cell& start) {
    constexpr int longest_roll = 64;
    const Material material = material_in(start);
    if (!is_loose(material) || notes_.protects(lattice_, start)) return;
    Cell end = start;
    for (int step = 0; step < longest_roll; ++step) {
      const std::optional<Cell> lower = way_down(end);
      if (!lower) break;
      end = *lower;
    }
    if (end == start) return;
    for (const PlacedCell& move : {PlacedCell{start, Material::air}, PlacedCell{end, material}}) {
      moved_[move.cell] = move.material;
      moves.push_back(move);
    }
  }

  std::vector<PlacedCell> moves;

 private:
  Material material_in(const Cell& cell) {
    const auto found = moved_.find(cell);
    return found != moved_.end() ? found->second : terrain_.voxel(cell).material;
  }
  bool is_free(const Cell& cell) {
    return lattice_.contains(cell.chunk()) && material_in(cell) == Material::air && !notes_.protects(lattice_, cell);
  }

  // The steepest way, through one open cell or two.
  std::optional<Cell> way_down(const Cell& cell) {
    // The sine of the slope.
    double steepest = 0.62;
    std::optional<Cell> best;
    const Vec3 centre = lattice_.centre(cell);
    const double radius = glm::length(centre);
    const auto drop_to = [&](const Cell& other) {
      const Vec3 there = lattice_.centre(other);
      const double sine = (radius - glm::length(there)) / std::max(glm::distance(centre, there), 1e-9);
      if (sine > steepest + 1e-6) std::tie(steepest, best) = std::pair(sine, other);
      return sine;
    };
    for (const Cell& next : cells_around(lattice_, cell)) {
      if (!is_free(next) || drop_to(next) < -0.5) continue;
      for (const Cell& beyond : cells_around(lattice_, next)) {
        if (is_free(beyond)) drop_to(beyond);
      }
    }
    return best;
  }

  TerrainReader& terrain_;
  const Lattice& lattice_;
  NoteLayer& notes_;
  absl::flat_hash_map<Cell, Material> moved_;
};

}  // namespace

Edit slump(TerrainReader& terrain, NoteLayer& notes, std::vector<Cell> cells) {
  std::ranges::sort(cells, std::greater(),
                    [&](const Cell& cell) { return glm::length(terrain.lattice().centre(cell)); });
  Slope slope(terrain, notes);
  for (const Cell& cell : cells) slope.roll(cell);
  return set_cells(terrain, slope.moves, notes.protection(terrain.lattice()));
}

}  // namespace terrella
