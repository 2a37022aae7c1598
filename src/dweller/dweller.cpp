#include "dweller/dweller.hpp"

namespace terrella {

bool is_supported(CellSource& cells, const CellDweller& dweller) {
  return HexKind::material(cells, dweller.heading.column, dweller.layer - 1) != Material::air;
}

std::optional<CellDweller> try_step(const HexKind& kind, CellSource& cells, const CellDweller& dweller, bool backward) {
  if (!is_supported(cells, dweller)) return std::nullopt;
  CellDweller moved = dweller;
  moved.heading = backward ? kind.grid().step_back(dweller.heading) : kind.grid().step(dweller.heading);
  for (; moved.layer <= dweller.layer + 1; ++moved.layer) {
    if (HexKind::material(cells, moved.heading.column, moved.layer) == Material::air) return moved;
  }
  return std::nullopt;
}

Cell cell_in_front(const HexKind& kind, const CellDweller& dweller) {
  return HexKind::cell(kind.grid().neighbours(dweller.heading.column)[dweller.heading.side], dweller.layer);
}

Pose pose_of(const HexKind& kind, const CellDweller& dweller) {
  const Vec3 up = kind.grid().centre(dweller.heading.column);
  const Vec3 ahead = kind.grid().centre(kind.column(cell_in_front(kind, dweller)));
  return {up * kind.layer_radius(dweller.layer), glm::normalize(flatten(ahead - up, up))};
}

CellDweller dweller_at(const HexKind& kind, const Pose& pose) {
  const Cell cell = kind.cell_at(pose.position + pose.up() * (kind.cell_size() / 4));
  CellDweller dweller = {{kind.column(cell)}, std::clamp(cell.at.x, 0, kind.layer_count())};
  CellDweller best = dweller;
  const auto alignment = [&](const CellDweller& d) { return glm::dot(pose_of(kind, d).forward, pose.forward); };
  for (; dweller.heading.side < kind.grid().neighbours(dweller.heading.column).size(); ++dweller.heading.side) {
    if (alignment(dweller) > alignment(best)) best = dweller;
  }
  return best;
}

}  // namespace terrella
