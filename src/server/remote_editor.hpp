#pragma once

#include <deque>

#include "base/rate_limit.hpp"
#include "game/simulation_state.hpp"

namespace terrella {

/// Checks and makes one remote player's edits, and lets them undo their own.
class RemoteEditor {
 public:
  RemoteEditor(SimulationState& simulation, entt::registry& registry, entt::entity player, double edits_per_second);

  /// Checks reach, size, rate and permission. `now` is in seconds.
  Game::Veto edit(const BrushRequest& request, double now);
  /// Cells that are protected, or that others have changed since, stay as they are. Returns a notice for the player.
  std::string undo(bool redo, double now);

 private:
  Game::Veto judge(const Brush& brush, double now);
  void remember(const Edit& edit, bool starts_stroke);

  SimulationState& simulation_;
  entt::registry& registry_;
  entt::entity player_;
  RateLimit edits_;
  RateLimit undos_{4, 8};
  std::deque<Edit> done_;
  std::deque<Edit> undone_;
  bool stroke_is_open_ = false;
};

}  // namespace terrella
