#pragma once

#include "server/lobby.hpp"
#include "server/rollback_queue.hpp"
#include "server/tick_figures.hpp"

namespace terrella {

/// What lies behind a Server: it owns the parts, and runs them in order in each tick.
class ServerState {
 public:
  ServerState(const Rules& rules, World& world, ServerOptions options);
  ServerState(const ServerState&) = delete;
  ServerState& operator=(const ServerState&) = delete;

  static ServerState& of(Server& server) { return *server.state_; }

  void tick();
  /// As Server::command. `by` is the guest who typed it in the game, if any.
  std::string command(std::string_view line, const Guest* by);

  Simulation& simulation() { return *simulation_; }
  SimulationState& state() { return state_; }
  ServerRecords& records() { return records_; }
  Lobby& lobby() { return lobby_; }
  RollbackQueue& rollbacks() { return rollbacks_; }
  const Identity& identity() const { return identity_; }
  const Transport& transport() const { return transport_; }
  const TickFigures& figures() const { return figures_; }

  /// Set by the `stop` command.
  bool is_stopping = false;

 private:
  ServerOptions options_;
  ServerLog log_;
  Identity identity_;
  Transport transport_;
  JobPool jobs_;
  JobPool crew_;
  std::unique_ptr<Simulation> simulation_;
  SimulationState& state_;
  ServerRecords records_;
  TerrainSource terrain_;
  EntitySnapshot entities_;
  RollbackQueue rollbacks_;
  TickFigures figures_;
  std::shared_ptr<const GroundLayer::Listener> listening_;
  Lobby lobby_;  ///< Last, since the game hears of each guest's leaving.
};

/// Throws a UsageError that names the first option out of range.
void validate(const ServerOptions& options);

}  // namespace terrella
