#pragma once

#include "server/fleet/fleet.hpp"
#include "server/metrics.hpp"
#include "server/tick_figures.hpp"

namespace terrella {

/// What lies behind a Server: it owns the parts, and runs them in order in each tick.
class ServerState {
 public:
  ServerState(const Rules& rules, World& world, ServerOptions options);
  ServerState(const ServerState&) = delete;
  ServerState& operator=(const ServerState&) = delete;
  ~ServerState();

  static ServerState& of(Server& server) { return *server.state_; }

  void tick();
  /// As Server::command. `by` is the guest who typed it in the game, if any.
  std::string command(std::string_view line, const Guest* by);

  Simulation& simulation() { return *simulation_; }
  SimulationState& state() { return state_; }
  ServerRecords& records() { return records_; }
  Lobby& lobby() { return lobby_; }
  RollbackQueue& rollbacks() { return rollbacks_; }
  /// Null unless the world is in PostgreSQL.
  Fleet* fleet() { return fleet_.get(); }
  /// Null unless they are served.
  const Metrics* metrics() const { return metrics_.get(); }
  const Identity& identity() const { return identity_; }
  const Transport& transport() const { return transport_; }
  const TickFigures& figures() const { return figures_; }

  /// Set by the `stop` command.
  bool is_stopping = false;

 private:
  ServerParts parts() { return {options_, log_, transport_, state_, records_, terrain_, entities_, crew_}; }
  void measure(double seconds);

  ServerOptions options_;
  ServerLog log_;
  ServedStore* served_;
  Identity identity_;
  Transport transport_;
  std::unique_ptr<Metrics> metrics_;
  JobPool jobs_;
  JobPool crew_;
  std::unique_ptr<Simulation> simulation_;
  SimulationState& state_;
  ServerRecords records_;
  TerrainSource terrain_;
  EntitySnapshot entities_;
  RollbackQueue rollbacks_;
  TickFigures figures_;
  std::uint64_t edits_ = 0;
  std::shared_ptr<const GroundLayer::Listener> listening_;
  Lobby lobby_;  ///< After all else that it uses, since the game hears of each guest's leaving.
  std::unique_ptr<Fleet> fleet_;
};

/// What ServerOptions::metrics names. Throws a UsageError.
Endpoint metrics_endpoint(const std::string& text);

/// Throws a UsageError that names the first option out of range.
void validate(const ServerOptions& options);

}  // namespace terrella
