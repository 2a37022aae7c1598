#include "sim/dweller/dweller.hpp"

namespace terrella {

namespace {

constexpr int step_ticks = 11;
constexpr int turn_ticks = 12;
constexpr int work_ticks = 15;
constexpr int ticks_per_drop = 5;

}  // namespace

bool is_supported(CellSource& cells, const CellDweller& dweller) {
  return HexLattice::material(cells, dweller.heading.column, dweller.layer - 1) != Material::air;
}

std::optional<int> entry_layer(CellSource& cells, Column column, int layer) {
  for (const int entered : {layer, layer + 1}) {
    if (HexLattice::material(cells, column, entered) == Material::air) return entered;
  }
  return std::nullopt;
}

std::optional<CellDweller> try_step(const HexLattice& lattice, CellSource& cells, const CellDweller& dweller,
                                    bool backward) {
  if (!is_supported(cells, dweller)) return std::nullopt;
  CellDweller moved = dweller;
  moved.heading = backward ? lattice.grid().step_back(dweller.heading) : lattice.grid().step(dweller.heading);
  const std::optional<int> layer = entry_layer(cells, moved.heading.column, dweller.layer);
  if (!layer) return std::nullopt;
  moved.layer = *layer;
  return moved;
}

Cell cell_in_front(const HexLattice& lattice, const CellDweller& dweller) {
  return HexLattice::cell(lattice.grid().neighbours(dweller.heading.column)[dweller.heading.side], dweller.layer);
}

std::optional<Brush> work_of(const HexLattice& lattice, CellSource& cells, const CellDweller& dweller,
                             const Input& input, Material material) {
  if (dweller.busy > 1 || (!input.dig && !input.use)) return std::nullopt;
  const Cell front = cell_in_front(lattice, dweller);
  const bool open = cells.voxel(front).material == Material::air;
  if (!(open ? input.use : input.dig)) return std::nullopt;
  return Brush{open ? Tool::build : Tool::dig, Shape::sphere, lattice.centre(front), 0, material};
}

void move_dweller(const HexLattice& lattice, CellSource& cells, CellDweller& dweller, const Input& input, bool works) {
  dweller.busy = works ? work_ticks : std::max(dweller.busy - 1, 0);
  if (dweller.busy == 0 && input.right != 0) {
    dweller.heading = lattice.grid().turn(dweller.heading, input.right < 0 ? 1 : -1);
    dweller.busy = turn_ticks;
  } else if (dweller.busy == 0 && input.forward != 0) {
    if (const std::optional<CellDweller> moved = try_step(lattice, cells, dweller, input.forward < 0)) {
      dweller = *moved;
      dweller.busy = step_ticks;
    }
  }

  while (HexLattice::material(cells, dweller.heading.column, dweller.layer) != Material::air) ++dweller.layer;
  if (is_supported(cells, dweller)) {
    dweller.falling = 0;
  } else if (++dweller.falling >= ticks_per_drop) {
    dweller.falling = 0;
    --dweller.layer;
  }
}

void glide(const HexLattice& lattice, const CellDweller& dweller, Pose& pose) {
  const Pose goal = pose_of(lattice, dweller);
  // Rising faster than it moves across makes a climb a hop, clear of the block's edge.
  const double rise = glm::dot(goal.position - pose.position, goal.up());
  pose.forward = glm::mix(pose.forward, goal.forward, 0.22);
  pose.move_to(glm::mix(pose.position, goal.position, 0.2) + goal.up() * (std::max(rise, 0.0) * 0.3));
}

Pose pose_of(const HexLattice& lattice, const CellDweller& dweller) {
  const Vec3 up = lattice.grid().centre(dweller.heading.column);
  const Vec3 ahead = lattice.grid().centre(lattice.column(cell_in_front(lattice, dweller)));
  return {up * lattice.layer_radius(dweller.layer), glm::normalize(flatten(ahead - up, up))};
}

CellDweller dweller_at(const HexLattice& lattice, const Pose& pose) {
  const Cell cell = lattice.cell_at(pose.position + pose.up() * (lattice.cell_size() / 4));
  CellDweller dweller = {{lattice.column(cell)}, std::clamp(cell.at.x, 0, lattice.layer_count())};
  CellDweller best = dweller;
  const auto alignment = [&](const CellDweller& d) { return glm::dot(pose_of(lattice, d).forward, pose.forward); };
  for (; dweller.heading.side < lattice.grid().neighbours(dweller.heading.column).size(); ++dweller.heading.side) {
    if (alignment(dweller) > alignment(best)) best = dweller;
  }
  return best;
}

}  // namespace terrella
