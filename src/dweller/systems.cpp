#include "dweller/systems.hpp"

#include <entt/entity/registry.hpp>

namespace terrella {
namespace {

constexpr int step_ticks = 11;
constexpr int turn_ticks = 12;
constexpr int work_ticks = 15;
constexpr int ticks_per_drop = 5;

}  // namespace

void control_dwellers(entt::registry& registry, const HexKind& kind, CellSource& cells,
                      std::vector<BrushRequest>& requests) {
  for (auto [entity, dweller, input] : registry.view<CellDweller, const DwellerInput>().each()) {
    dweller.busy = std::max(dweller.busy - 1, 0);
    if (dweller.busy > 0) continue;
    const auto* toolbox = registry.try_get<const Toolbox>(entity);
    const Cell front = cell_in_front(kind, dweller);
    const bool open = cells.voxel(front).material == Material::air;
    if (toolbox != nullptr && (open ? input.place : input.mine)) {
      requests.push_back({{open ? Tool::build : Tool::dig, Shape::sphere, kind.centre(front), 0, toolbox->material}});
      dweller.busy = work_ticks;
    } else if (input.turn != 0) {
      dweller.heading = kind.grid().turn(dweller.heading, input.turn > 0 ? 1 : -1);
      dweller.busy = turn_ticks;
    } else if (input.step != 0) {
      if (const std::optional<CellDweller> moved = try_step(kind, cells, dweller, input.step < 0)) {
        dweller = *moved;
        dweller.busy = step_ticks;
      }
    }
  }
}

void drop_dwellers(entt::registry& registry, CellSource& cells) {
  registry.view<CellDweller>().each([&cells](CellDweller& dweller) {
    while (cells.voxel(dweller.cell()).material != Material::air) ++dweller.layer;
    if (is_supported(cells, dweller)) {
      dweller.falling = 0;
    } else if (++dweller.falling >= ticks_per_drop) {
      dweller.falling = 0;
      --dweller.layer;
    }
  });
}

void pose_dwellers(entt::registry& registry, const HexKind& kind) {
  registry.view<const CellDweller, Pose>().each([&kind](const CellDweller& dweller, Pose& pose) {
    const Pose goal = pose_of(kind, dweller);
    // Rising faster than it moves across makes a climb a hop, clear of the block's edge.
    const double rise = glm::dot(goal.position - pose.position, goal.up());
    pose.forward = glm::mix(pose.forward, goal.forward, 0.22);
    pose.move_to(glm::mix(pose.position, goal.position, 0.2) + goal.up() * (std::max(rise, 0.0) * 0.3));
  });
}

}  // namespace terrella
