#include "server/server_state.hpp"

#include "base/os/user.hpp"
#include "server/console/console.hpp"

namespace terrella {
namespace {

// In metres, or in cells if they are larger.
constexpr double sight_range = 400;

Transport open_port(const ServerOptions& options, const Identity& identity) {
  // For those who are still shaking hands, and to tell them that the server is full.
  constexpr int spare = 64;
  validate(options);
  const auto links = std::size_t(options.max_players) + spare;
  // ENet cannot tell this machine's own players from others, and a stranger must not be able to fill every link.
  const bool is_local = is_loopback(options.address);
  return Transport::listen(
      {options.address, options.port}, identity,
      {.links = links,
       .links_per_address = is_local ? links : std::size_t(options.players_per_address) + spare / 2,
       .largest_message = largest_client_message});
}

}  // namespace

ServerState::ServerState(const Rules& rules, World& world, ServerOptions options)
    : options_(std::move(options)),
      log_(options_.log),
      identity_(Identity::load_or_create(options_.key_file.empty() ? data_folder() / "server.key" : options_.key_file)),
      transport_(open_port(options_, identity_)),
      jobs_(std::clamp(JobPool::hardware_threads() - 1, 1, 4), 10),
      crew_(std::min(JobPool::hardware_threads() - 1, 7)),
      simulation_(SimulationState::make(rules, world, jobs_, SimulationState::Part::decides)),
      state_(SimulationState::of(*simulation_)),
      records_(state_.world_state().notes()),
      terrain_(state_.terrain()),
      entities_(state_.rules().components, sight_range * std::max(1.0, world.cell_size())),
      rollbacks_(state_.world_state(), records_),
      lobby_({options_, log_, transport_, state_, records_, terrain_, entities_, crew_},
             [this](std::string_view line, Guest& by) { return command(line, &by); }) {
  Authority& authority = state_.authority();
  state_.sun_longitude = authority.saved().clock_at_start().sun_longitude.value_or(
      records_.sun_longitude().value_or(authority.spawn().sun_longitude));
  state_.send_request = [this](const GameMessage&) {
    log_.write_fault("the game made a request on the server, where there is no local player; use request_from",
                     state_.authority().now());
  };
  authority.nature().on_fault([this](const std::string& fault) { log_.write_fault(fault, state_.authority().now()); });
  authority.share_work_with(crew_);
  authority.start();
  listening_ = state_.world_state().ground().listen(
      [this](const Edit& edit, const EditSource& source) { terrain_.broadcast(edit, source.brush, source.predictor); });
}

std::string ServerState::command(std::string_view line, const Guest* by) {
  return run_command({state_, records_, this, by != nullptr ? by->seat->player() : entt::null,
                      by == nullptr || records_.account(by->key).is_operator, CommandLine(line)});
}

void ServerState::tick() {
  const Stopwatch clock;
  lobby_.receive();
  const auto logging_faults = [this](const auto& work) {
    try {
      work();
    } catch (const UsageError&) {
      throw;
    } catch (const Error& failure) {
      log_.write_fault(failure.what(), state_.authority().now());
    }
  };
  logging_faults([this] {
    state_.authority().tick();
    if (const std::optional<std::string> report = rollbacks_.advance()) log_.write(*report);
  });
  if (!lobby_.is_empty()) entities_.take(state_.registry(), state_.ticks());
  lobby_.send();
  Autosave& autosave = state_.world_state().autosave();
  logging_faults([&autosave] { autosave.update(); });
  log_.note_saving(autosave.status().problem);
  figures_.record(clock.seconds(), transport_.bytes_sent(), transport_.bytes_received());
}

}  // namespace terrella
