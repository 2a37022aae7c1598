#include "base/text.hpp"
#include "server/server_state.hpp"

namespace terrella {

void validate(const ServerOptions& options) {
  require_range("max_players", options.max_players, 1, 1000);
  require_range("players_per_address", options.players_per_address, 1, 1000);
  require_range("max_brush", options.max_brush, 0, Toolbox::max_radius);
  require_range("edits_per_second", options.edits_per_second, 0.01, 1000);
  require_range("kilobytes_per_second", options.kilobytes_per_second, 8, 100'000);
  require_range("the length of the greeting", double(options.greeting.size()), 0, 2000);
}

Server::Server(const Game& game, World& world, const ServerOptions& options)
    : state_(std::make_unique<ServerState>(Rules::of(game), world, options)) {}

Server::~Server() = default;

std::uint16_t Server::port() const { return state_->transport().local().port; }
std::string Server::fingerprint() const { return state_->identity().fingerprint(); }
Simulation& Server::simulation() { return state_->simulation(); }
void Server::tick() { state_->tick(); }
std::string Server::command(const std::string& line) { return run_command(*state_, line, nullptr); }

void Server::run(const std::function<bool()>& keep_going) {
  using Clock = std::chrono::steady_clock;
  const auto interval = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(tick_seconds));
  for (auto due = Clock::now(); (!keep_going || keep_going()) && !state_->is_stopping;) {
    tick();
    // After a stall it catches up by half a second at most.
    due = std::max(due + interval, Clock::now() - interval * (ticks_per_second / 2));
    std::this_thread::sleep_until(due);
  }
  state_->is_stopping = true;
  state_->close();
  state_->is_stopping = false;
  simulation().world().save();
}

}  // namespace terrella
