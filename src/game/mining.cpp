#include "game/mining.hpp"

#include "voxel/edits/brush.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {

Bite bite_of(Terrain& terrain, const Rules& rules, const Brush& brush, const Abilities& may) {
  Bite bite = {resolve(terrain, brush)};
  if (rules.hardness.empty() || brush.tool == Tool::build) return bite;
  std::array<double, Palette::size> hardness{};
  for (const auto& [material, seconds] : rules.hardness) hardness[std::size_t(material)] = seconds;
  double hardest = 0;
  for (ChunkWrites& writes : bite.edit.chunks) {
    std::erase_if(writes.cells, [&](const CellWrite& write) {
      const double own = hardness[std::size_t(write.before.material)];
      const bool removes = write.before.material != write.after.material;
      if (own <= may.max_hardness) {
        hardest = std::max(hardest, removes ? own : 0);
        return false;
      }
      bite.is_whole = false;
      if (removes) bite.too_hard = write.before.material;
      return true;
    });
  }
  std::erase_if(bite.edit.chunks, [](const ChunkWrites& writes) { return writes.cells.empty(); });
  bite.ticks = int(std::min(std::ceil(hardest / std::max(may.tool_speed, 1e-9) * ticks_per_second - 1e-6), 1e9));
  return bite;
}

std::optional<Brush> work_through(Terrain& terrain, const Rules& rules, const Brush& brush, const Abilities& may,
                                  Toolbox& toolbox) {
  if (rules.hardness.empty() || brush.tool == Tool::build) return brush;
  Brush full = brush;
  full.strength = 1;
  const Bite bite = bite_of(terrain, rules, rules.completed(full), may);
  const bool is_in_vain = bite.too_hard != Material::air && bite.edit.tally().removed == Tally().removed;
  toolbox.too_hard = is_in_vain ? bite.too_hard : Material::air;
  if (is_in_vain || bite.ticks == 0) toolbox.progress = 0;
  if (!is_in_vain && bite.ticks == 0) return brush;

  toolbox.cooldown = 0;
  if (is_in_vain) return std::nullopt;
  const double leeway = terrain.lattice().cell_size() * (terrain.lattice().has_cell_faces() ? 0.5 : 1);
  if (toolbox.progress == 0 || glm::distance(toolbox.working_at, brush.centre) > leeway) {
    toolbox.progress = 0;
    toolbox.working_at = brush.centre;
  }
  toolbox.progress += 1.0 / bite.ticks;
  if (toolbox.progress < 1 - 1e-9) return std::nullopt;
  toolbox.progress = 0;
  toolbox.cooldown = 2;
  return full;
}

Brush on_liquid(WorldState& world, const Ray& gaze, Brush brush) {
  const double cell = world.lattice().cell_size();
  const double distance = glm::distance(gaze.origin, brush.centre);
  // Under the surface, one works on what is aimed at.
  if (world.liquids().at(gaze.origin).kind != LiquidKind::none) return brush;
  for (int step = 1; step * cell / 2 < distance; ++step) {
    const Vec3 point = gaze.at(step * cell / 2);
    const LiquidSample liquid = world.liquids().at(point);
    if (liquid.kind == LiquidKind::none) continue;
    brush.centre = point + up_at(point) * (brush.tool == Tool::pour ? liquid.depth + cell / 2 : 0);
    break;
  }
  return brush;
}

}  // namespace terrella
