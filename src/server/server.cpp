#include <thread>

#include "base/text.hpp"
#include "server/server_state.hpp"
#include "sim/tick_clock.hpp"

namespace terrella {

void validate(const ServerOptions& options) {
  require_range("max_players", options.max_players, 1, 4000);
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
std::string Server::command(const std::string& line) { return state_->command(line, nullptr); }

void Server::run(const std::function<bool()>& keep_going) {
  TickClock clock;
  Stopwatch frame;
  for (int due = 1; (!keep_going || keep_going()) && !state_->is_stopping;) {
    tick();
    for (--due; due == 0; due = clock.advance(std::exchange(frame, {}).seconds()))
      std::this_thread::sleep_for(std::chrono::duration<double>(clock.seconds_to_next() - frame.seconds()));
  }
  state_->lobby().close();
  state_->is_stopping = false;
  simulation().world().save();
}

}  // namespace terrella
