#include <thread>

#include "base/text.hpp"
#include "server/server_state.hpp"
#include "sim/tick_clock.hpp"

namespace terrella {

Endpoint metrics_endpoint(const std::string& text) {
  constexpr std::uint16_t usual_port = 29171;
  const std::string_view port = std::string_view(text).substr(text.starts_with(':') ? 1 : 0);
  return Endpoint::parse("metrics", parse_number(port) ? "127.0.0.1:" + std::string(port) : text, usual_port, 0);
}

void validate(const ServerOptions& options) {
  if (!options.advertise.empty()) Endpoint::parse("advertise", options.advertise, default_port);
  if (!options.metrics.empty()) metrics_endpoint(options.metrics);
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
  const auto tick_while = [&](const std::function<bool()>& goes_on) {
    for (int due = 1; goes_on();) {
      tick();
      for (--due; due == 0; due = clock.advance(std::exchange(frame, {}).seconds()))
        std::this_thread::sleep_for(std::chrono::duration<double>(clock.seconds_to_next() - frame.seconds()));
    }
  };
  tick_while([&] { return (!keep_going || keep_going()) && !state_->is_stopping; });
  if (Fleet* fleet = state_->fleet()) {
    constexpr double longest_drain = 10;
    fleet->is_draining = true;
    tick_while([fleet, waited = Stopwatch()] { return !fleet->has_drained() && waited.seconds() < longest_drain; });
    fleet->is_draining = false;
  }
  state_->lobby().close();
  state_->is_stopping = false;
  simulation().world().save();
}

}  // namespace terrella
