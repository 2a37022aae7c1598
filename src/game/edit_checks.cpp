#include "game/edit_checks.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "sim/walker.hpp"

namespace terrella {

Game::Veto fault_in_brush(SimulationState& state, entt::entity player, const Brush& asked) {
  const Brush brush = state.rules().completed(asked);
  const Avatar avatar = state.avatar(player);
  const Motion motion = avatar.motion();
  const double cell = state.terrain().lattice().cell_size();
  const double largest = motion.walker ? avatar.abilities().max_brush * cell : 0;
  if (brush.radius > std::max(largest * 1.000001, 1e-3) && brush.radius > as_printed(largest))
    return fmt::format("The largest brush here is {} m wide", as_printed(2 * largest));
  const double arm = reach_of(avatar.abilities(), state.terrain().lattice()) +
                     Walker::height * (motion.walker ? size_of(*motion.walker) : 1);
  // A brush is centred on a block, and a client may have been a step from where the server has it.
  // One that stands on what was aimed at has its centre further off.
  const double slack = 4 * cell + (has_sides(brush) || brush.shape != Shape::sphere ? brush.radius : 0);
  if (!(glm::distance(brush.centre, motion.pose.position) <= (motion.walker ? arm : 0) + slack))
    return "That is out of reach";
  if (!state.world_state().nature().has(brush.liquid)) return "There is no such liquid";
  try {
    validate(brush, state.terrain());
  } catch (const UsageError& fault) {
    return fault.what();
  }
  return std::nullopt;
}

Game::Veto spare_protected(const Lattice& lattice, const Seat& seat, Edit& edit) {
  Game::Veto reason;
  for (ChunkWrites& writes : edit.chunks) {
    if (!seat.protection_of(lattice.bounds(writes.key))) continue;
    std::erase_if(writes.cells, [&](const CellWrite& write) {
      const Cell cell = {writes.key.patch, writes.key.index() * chunk_size + cell_local(write.index)};
      const Game::Veto veto = seat.protection_of({lattice.centre(cell), 0});
      if (veto) reason = veto;
      return veto.has_value();
    });
  }
  std::erase_if(edit.chunks, [](const ChunkWrites& writes) { return writes.cells.empty(); });
  return reason;
}

}  // namespace terrella
