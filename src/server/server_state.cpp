#include "server/server_state.hpp"

#include "base/os/user.hpp"
#include "server/console/console.hpp"

namespace terrella {
namespace {

// In metres, or in cells if they are larger.
constexpr double sight_range = 400;

Transport open_port(const ServerOptions& options, const Identity& identity, bool is_in_fleet) {
  // For those who are still shaking hands, and to tell them that the server is full.
  constexpr int spare = 64;
  // In a fleet, those who are handed over come on top.
  const auto links = std::size_t(std::min(options.max_players * (is_in_fleet ? 2 : 1), 4000)) + spare;
  // ENet cannot tell this machine's own players from others, and a stranger must not be able to fill every link.
  const bool is_local = is_loopback(options.address);
  return Transport::listen(
      {options.address, options.port}, identity,
      {.links = links,
       .links_per_address = is_local ? links : std::size_t(options.players_per_address) + spare / 2,
       .largest_message = largest_client_message});
}

// Players pass between servers with their clients as they are, and with what they have saved.
void require_same_game(const Rules& rules, WorldState& world) {
  Bytes signature = to_bytes(std::pair(rules.name, rules.hash()));
  for (const auto* types : {&rules.saved, &rules.shared}) {
    for (const SavedType& type : *types) signature = to_bytes(std::pair(type.name, type.version), std::move(signature));
  }
  if (world.store()->served()->started_alone()) return world.records().put("fleet", std::move(signature));
  if (world.records().get("fleet") != signature)
    throw Error(
        "the world's fleet plays another game, or a version that sends or saves other things; stop all its servers "
        "first");
}

// Null unless the world's store is remote.
ServedStore* begin_serving(const Rules& rules, World& world, const ServerOptions& options) {
  validate(options);
  WorldState& state = WorldState::of(world);
  if (!state.is_served_remotely()) return nullptr;
  if (state.is_shared() && !rules.allows_fleet)
    throw UsageError("this game does not allow a fleet; open its world with Access::write");
  state.store()->served()->begin_serving();
  if (state.is_shared()) require_same_game(rules, state);
  return state.store()->served();
}

// A fleet has one key, which its first server gave it.
Identity identity_for(const ServerOptions& options, ServedStore* served) {
  const auto own = [&options] {
    return Identity::load_or_create(options.key_file.empty() ? data_folder() / "server.key" : options.key_file);
  };
  if (served == nullptr || !served->is_shared()) return own();
  return Identity::of(served->fleet_key([&own] { return own().text(); }), "the fleet's key");
}

}  // namespace

ServerState::ServerState(const Rules& rules, World& world, ServerOptions options)
    : options_(std::move(options)),
      log_(options_.log),
      served_(begin_serving(rules, world, options_)),
      identity_(identity_for(options_, served_)),
      transport_(open_port(options_, identity_, served_ != nullptr && served_->is_shared())),
      metrics_(options_.metrics.empty() ? nullptr : std::make_unique<Metrics>(metrics_endpoint(options_.metrics))),
      jobs_(std::clamp(JobPool::hardware_threads() - 1, 1, 4), 10),
      crew_(std::min(JobPool::hardware_threads() - 1, 7)),
      simulation_(SimulationState::make(rules, world, jobs_, SimulationState::Part::decides)),
      state_(SimulationState::of(*simulation_)),
      records_(state_.world_state().notes()),
      terrain_(state_.terrain()),
      entities_(state_.rules().components, sight_range * std::max(1.0, world.cell_size())),
      rollbacks_(state_.world_state(), records_),
      lobby_(parts(), [this](std::string_view line, Guest& by) { return command(line, &by); }) {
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
  listening_ = state_.world_state().ground().listen([this](const Edit& edit, const EditSource& source) {
    ++edits_;
    terrain_.broadcast(edit, source.brush, source.predictor);
  });
  if (served_ == nullptr) return;
  const Endpoint address = options_.advertise.empty()
                               ? Endpoint{options_.address, transport_.local().port}
                               : Endpoint::parse("advertise", options_.advertise, transport_.local().port);
  fleet_ = std::make_unique<Fleet>(parts(), *served_, lobby_, rollbacks_, address.text());
}

ServerState::~ServerState() {
  fleet_.reset();
  if (served_ != nullptr) served_->end_serving();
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
    } catch (const Expelled&) {
      throw;
    } catch (const Error& failure) {
      log_.write_fault(failure.what(), state_.authority().now());
    }
  };
  if (fleet_) logging_faults([this] { fleet_->advance(); });
  logging_faults([this] {
    state_.authority().tick();
    if (!state_.authority().pause_reason.empty()) return;
    if (const std::optional<std::string> report = rollbacks_.advance()) log_.write(*report);
  });
  if (!lobby_.is_empty()) entities_.take(state_.registry(), state_.ticks());
  lobby_.send();
  Autosave& autosave = state_.world_state().autosave();
  logging_faults([&autosave] { autosave.update(); });
  log_.note_saving(autosave.status().problem);
  measure(clock.seconds());
}

void ServerState::measure(double seconds) {
  figures_.record(seconds, transport_.bytes_sent(), transport_.bytes_received());
  if (!metrics_) return;
  const Saver::Status saving = state_.world_state().autosave().status();
  Metrics::Sample sample = {seconds,
                            state_.registry().view<Seated>().size(),
                            edits_,
                            transport_.bytes_sent(),
                            transport_.bytes_received(),
                            saving.saves,
                            saving.failures};
  if (!saving.problem.empty()) sample.trouble = "it cannot save";
  if (fleet_) {
    sample.servers += fleet_->peers().all().size();
    sample.leases = fleet_->territory().size();
    sample.handed_in = fleet_->travellers().handed_in;
    sample.handed_out = fleet_->travellers().handed_out;
    if (fleet_->is_draining) sample.trouble = "it is stopping";
    if (!state_.authority().pause_reason.empty()) sample.trouble = "it cannot reach its database";
  }
  metrics_->record(sample);
}

}  // namespace terrella
