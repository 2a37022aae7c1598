#include "server/server_state.hpp"

#include "base/os/user.hpp"
#include "base/text.hpp"
#include "net/credentials.hpp"

namespace terrella {
namespace {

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
      identity_(Identity::load_or_create(options_.key_file.empty() ? data_folder() / "server.key" : options_.key_file)),
      transport_(open_port(options_, identity_)),
      jobs_(std::clamp(JobPool::hardware_threads() - 1, 1, 4), 10),
      simulation_(SimulationState::make(rules, world, jobs_, SimulationState::Part::decides, *this)),
      records_(WorldState::of(world)),
      doorkeeper_(options_, state().rules(), records_),
      source_(state().terrain()),
      planet_(record_of(world.planet())),
      welcome_{{planet_.values.begin(), planet_.values.end()}} {
  if (planet_.attachment) {
    welcome_.attachment_digest = sha256(*planet_.attachment);
    welcome_.attachment_size = std::uint32_t(planet_.attachment->size());
  }
  state().sun_longitude = records_.sun_longitude().value_or(state().spawn().sun_longitude);
  state().start();
  state().world_state().listen([this](const Edit& edit, const Brush* brush) {
    const Guest* author = std::exchange(editing_, nullptr);
    source_.broadcast(edit, brush, author != nullptr && author->seat ? &author->seat->terrain : nullptr);
  });
}

ServerState::~ServerState() {
  state().world_state().listen({});
  try {
    for (auto& [link, guest] : guests_) remove(guest, "the server has stopped");
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
  }
}

void ServerState::close() {
  for (auto& [link, guest] : guests_) dismiss(guest, "the server has stopped");
  for (const Stopwatch waited; transport_.has_links() && waited.seconds() < 1;) {
    transport_.poll(*this);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void ServerState::log(const std::string& line) const {
  if (options_.log) options_.log(printable(line));
}

std::vector<Guest*> ServerState::guests() {
  std::vector<Guest*> admitted;
  for (auto& [link, guest] : guests_) {
    if (guest.stage == Guest::Stage::loading || guest.stage == Guest::Stage::playing) admitted.push_back(&guest);
  }
  std::ranges::sort(admitted, {}, &Guest::name);
  return admitted;
}

Guest* ServerState::guest_with(const std::string& key) {
  const std::vector<Guest*> admitted = guests();
  const auto found = std::ranges::find(admitted, key, &Guest::key);
  return found != admitted.end() ? *found : nullptr;
}

void ServerState::kick(entt::entity player, const std::string& reason) {
  for (const auto& [link, guest] : guests_) {
    if (guest.seat && guest.seat->player == player)
      guest.seat->dismissal = fmt::format("you were kicked: {}", clipped(reason, longest_chat));
  }
}

std::string ServerState::roll_back(const std::string& author, std::int64_t since) {
  constexpr double at_once = 0.05;
  auto rollback = std::make_unique<Rollback>(state().world_state(), author, since);
  if (rollbacks_.empty() && rollback->advance(at_once)) return rollback_report(*rollback);
  rollbacks_.push_back(std::move(rollback));
  return "that will take a while; the log will say when it is done";
}

std::string ServerState::rollback_report(const Rollback& rollback) const {
  return fmt::format("took back {} cells that {} had changed", rollback.cells(),
                     records_.account(rollback.author()).name);
}

void ServerState::continue_rollback() {
  constexpr double each_tick = 0.004;
  if (rollbacks_.empty()) return;
  // One that fails is not tried again.
  std::unique_ptr<Rollback> rollback = std::move(rollbacks_.front());
  rollbacks_.pop_front();
  if (rollback->advance(each_tick)) {
    log(rollback_report(*rollback));
  } else {
    rollbacks_.push_front(std::move(rollback));
  }
}

void ServerState::dismiss(Guest& guest, const std::string& reason) {
  if (guest.stage == Guest::Stage::gone) return;
  send(guest, Refusal{reason});
  transport_.close(guest.link);
  remove(guest, reason);
}

void ServerState::drop(Guest& guest, Parting parting) {
  transport_.drop(guest.link, parting);
  remove(guest, describe(parting));
}

void ServerState::remove(Guest& guest, std::string_view why) {
  const Guest::Stage was = std::exchange(guest.stage, Guest::Stage::gone);
  if (was == Guest::Stage::greeting && strangers_logged_.take(now()))
    log(fmt::format("refused {}: {}", guest.address, why));
  if (was == Guest::Stage::loading || was == Guest::Stage::playing) log(fmt::format("{} left: {}", guest.name, why));
  if (was != Guest::Stage::playing) return;
  remember(guest);
  const entt::entity player = retired_seats_.emplace_back(std::move(guest.seat))->player;
  announce(guest.name + " left");
  entt::registry& registry = simulation_->registry();
  if (!registry.valid(player)) return;
  registry.remove<RemotePlayer>(player);
  registry.emplace_or_replace<Input>(player);
  guarded(guest, [&] {
    if (!first_veto(state().rules().veto_leave, *simulation_, player)) simulation_->remove_player(player);
  });
}

void ServerState::guarded(Guest& guest, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& failure) {
    editing_ = nullptr;
    log(failure.what());
    dismiss(guest, "the server met a fault, which is in its log");
  }
}

void ServerState::remember(const Guest& guest) {
  if (!guest.seat || !simulation_->registry().valid(guest.seat->player)) return;
  PlayerRecord record = state().avatar(guest.seat->player).record();
  record.name = guest.key;
  record.sun_longitude = std::round(state().sun_longitude);
  state().world_state().remember(record);
  records_.store_sun(state().sun_longitude);
}

void ServerState::remember_players() {
  for (const auto& [link, guest] : guests_) remember(guest);
}

Game::Veto ServerState::protection_of(const Sphere& sphere, entt::entity from) {
  const entt::registry& registry = simulation_->registry();
  const auto* remote = registry.valid(from) ? registry.try_get<RemotePlayer>(from) : nullptr;
  if (remote == nullptr) return std::nullopt;
  const std::optional<std::string> region = records_.region_at(sphere);
  if (!region || records_.account(remote->key).is_operator) return std::nullopt;
  return fmt::format("'{}' is protected", *region);
}

Game::Veto ServerState::veto_edit(entt::entity author, const Brush& brush) {
  return protection_of(reach_of(brush, state().terrain().lattice()), author);
}

Game::Veto ServerState::spare_protected(entt::entity author, Edit& edit) {
  const Lattice& lattice = state().terrain().lattice();
  Game::Veto reason;
  for (auto& [key, cells] : edit.chunks) {
    if (!protection_of(lattice.bounds(key), author)) continue;
    std::erase_if(cells, [&, chunk = key](const CellWrite& write) {
      const Cell cell = {chunk.patch, chunk.index() * chunk_size + cell_local(write.index)};
      const Game::Veto veto = protection_of({lattice.centre(cell), 0}, author);
      if (veto) reason = veto;
      return veto.has_value();
    });
  }
  std::erase_if(edit.chunks, [](const ChunkWrites& writes) { return writes.cells.empty(); });
  return reason;
}

void ServerState::move_remote_players() {
  for (auto& [link, guest] : guests_) {
    if (guest.seat) guarded(guest, [this, &moved = guest] { move(moved); });
  }
}

void ServerState::move(Guest& guest) {
  entt::registry& registry = simulation_->registry();
  const entt::entity player = guest.seat->player;
  const auto is_there = [&] { return guest.seat && registry.valid(player); };
  if (!is_there()) return;
  std::uint32_t actions = 0;
  for (const InputFrame& frame : guest.seat->inputs.take_due()) {
    Input input = frame.input();
    state().avatar(player).move(input, frame.command.has_value());
    input.actions = actions |= input.actions;
    registry.emplace_or_replace<Input>(player, still_held(input));
    if (!frame.command) continue;
    editing_ = &guest;
    const Game::Veto refusal = guest.seat->editor.edit({frame.command->brush, frame.starts_stroke}, now());
    editing_ = nullptr;
    if (!is_there()) return;
    refusal ? guest.seat->terrain.refuse_command(*refusal) : guest.seat->terrain.accept_command();
  }
  if (guest.seat->inputs.take_idle_tick())
    state().avatar(player).move(registry.emplace_or_replace<Input>(player), false);
}

void ServerState::tick() {
  const Stopwatch clock;
  transport_.poll(*this);
  try {
    simulation_->tick();
    continue_rollback();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& failure) {
    // It may come again in every tick.
    const bool is_due = faults_logged_.take(now());
    if (std::exchange(last_fault_, failure.what()) != failure.what() || is_due) log(last_fault_);
  }
  ++ticks_;
  answer_queries();
  if (!guests_.empty()) snapshot_.take(simulation_->registry(), state().rules().components, ticks_);
  for (auto& [link, guest] : guests_) guarded(guest, [this, &attended = guest] { attend(attended); });
  std::erase_if(guests_, [](const auto& entry) { return entry.second.stage == Guest::Stage::gone; });
  retired_seats_.clear();
  transport_.flush();
  state().world_state().update();
  if (const std::string problem = state().world_state().save_status().problem;
      std::exchange(save_problem_, problem) != problem)
    log(problem.empty() ? "saving works again, and nothing was lost" : problem);
  figures_.record(clock.seconds(), transport_.bytes_sent(), transport_.bytes_received());
}

}  // namespace terrella
