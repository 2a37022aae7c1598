#pragma once

#include "game/simulation_state.hpp"
#include "physics/nature.hpp"

namespace terrella {

/// Runs a world's Nature under a game's rules, for as long as this lasts, and tells the game what happens.
class GameNature {
 public:
  /// The state must outlive it.
  explicit GameNature(SimulationState& state);
  GameNature(const GameNature&) = delete;
  GameNature& operator=(const GameNature&) = delete;
  ~GameNature() { state_.world_state().nature().suspend(false); }

  void tick();
  /// As Nature::on_fault.
  void on_fault(std::function<void(const std::string&)> handler) { nature_.on_fault = std::move(handler); }

 private:
  void tell_of_liquids();

  SimulationState& state_;
  Nature nature_;
};

}  // namespace terrella
