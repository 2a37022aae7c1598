#include "game/authority.hpp"

#include <terrella/dweller/cells.hpp>

#include "base/text.hpp"
#include "game/entities/aiming.hpp"
#include "sim/attachments.hpp"

namespace terrella {

namespace {

// In an entity's last turn.
struct HeldActions {
  std::uint32_t actions = 0;
};

std::string player_record(const std::string& key) { return "player/" + key; }

}  // namespace

PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place) {
  const Spawn spawn = place ? Spawn{place->lat_lon, 0} : terrain.generator().find_spawn();
  const LocalFrame frame = LocalFrame::at(spawn.lat_lon);
  const bool flying = (place && place->height) || !find_ground(terrain, frame.up);
  return {.position = locate(terrain, place.value_or(Place{spawn.lat_lon, std::nullopt})) + frame.up * 0.02,
          .forward = frame.bearing(spawn.heading),
          .sun_longitude = sun_longitude_at(spawn.lat_lon, 9),
          .flying = flying};
}

Authority::Authority(SimulationState& state)
    : state_(state),
      registry_(state.registry()),
      saved_(state),
      routes_(state.terrain(), registry_, state.finder()),
      mailroom_(state),
      survey_(state.terrain()) {
  state_.world_state().ground().begin_game();
  state_.age_at_start = saved_.clock_at_start().ticks;
}

Authority::~Authority() { state_.world_state().ground().end_game(); }

void Authority::start(Seat* waiting) {
  waiting_ = waiting;
  saved_.enter(SavedGame::Stage::starting);
  if (EntityKeeper* keeper = saved_.keeper()) keeper->wake_placeless();
  saved_.shared().load();
  for (const auto& handler : state_.rules().on_world_start) {
    if (saved_.is_new_world()) handler(state_.simulation());
  }
  for (const auto& handler : state_.rules().on_start) handler(state_.simulation());
  saved_.note_started();
  waiting_ = nullptr;
}

void Authority::tick() {
  saved_.enter(SavedGame::Stage::ticking);
  const auto end = [this](SavedGame::Stage stage) {
    saved_.enter(stage);
    state_.finder().expect_searches(false);
    state_.pass_time();
  };
  try {
    state_.stream();
    saved_.wake_and_sleep();
    if (pause_reason.empty()) mailroom_.handle_requests();
    for (const auto& system : state_.rules().systems) {
      if (!pause_reason.empty() && system.name != "movement") continue;
      state_.finder().expect_searches(true);
      system.value(state_.simulation());
      saved_.cells().settle();
    }
    for (const auto [entity, seat] : registry_.view<AttachedTo>().each()) {
      if (!registry_.valid(seat.parent)) registry_.remove<AttachedTo>(entity);
    }
    place_attachments(registry_);
  } catch (...) {
    end(SavedGame::Stage::tick_has_failed);
    throw;
  }
  end(SavedGame::Stage::between_ticks);
  mailroom_.handle_events();
  survey_.advance();
}

void Authority::take_turns() {
  // Handlers may vacate seats, so the list is walked in a copy.
  std::vector<std::shared_ptr<Occupant>> seated;
  seated.reserve(occupants_.size());
  for (const auto& [player, occupant] : occupants_) {
    if (occupants_.size() <= most_seats_in_step || is_update_due(player, state_.ticks() + 1))
      seated.push_back(occupant);
  }
  for (const auto [player, input] : registry_.view<Input, Seated>().each()) input.presses = 0;
  constexpr std::size_t worth_sharing = 16;
  state_.strides().clear();
  if (crew_ != nullptr && crew_->has_threads() && seated.size() >= worth_sharing) foresee_strides(seated, *crew_);
  for (const std::shared_ptr<Occupant>& occupant : seated) {
    if (!is_playing(*occupant)) continue;
    Seat& seat = *occupant->seat;
    try {
      take_turns(*occupant);
    } catch (const Error& fault) {
      if (!seat.absorb_fault(fault)) throw;
    }
  }

  state_.strides().clear();
  move_the_unsteered();
}

void Authority::fetch_turns(Occupant& occupant) {
  const std::uint64_t now = state_.ticks() + 1;
  if (occupant.turns_until == now) return;
  occupant.ticks_of_turns =
      int(std::min<std::uint64_t>(now - std::exchange(occupant.turns_until, now), ticks_per_update));
  if (!state_.avatar(occupant.player).has_land()) return;
  occupant.turns.reserve(std::size_t(occupant.ticks_of_turns));
  for (int i = 0; i < occupant.ticks_of_turns; ++i) occupant.seat->take_turns(occupant.turns);
}

void Authority::foresee_strides(std::span<const std::shared_ptr<Occupant>> seated, JobPool& crew) {
  for (const std::shared_ptr<Occupant>& occupant : seated) {
    if (!is_playing(*occupant)) continue;
    fetch_turns(*occupant);
    if (occupant->turns.empty()) continue;
    try {
      if (auto stride = state_.avatar(occupant->player).stride_for({}))
        state_.strides().add(occupant->player, std::move(*stride), occupant->turns);
    } catch (const Error& fault) {
      if (!occupant->seat->absorb_fault(fault)) throw;
    }
  }
  state_.strides().foresee(crew);
}

void Authority::move_the_unsteered() {
  // A dweller falls even if nothing steers it.
  for (const entt::entity entity : registry_.view<CellDweller>(entt::exclude<Input>))
    state_.avatar(entity).move({}, false);
  std::set<entt::entity> steered;
  for (const entt::entity rider : registry_.view<AttachedTo, Input>()) steered.insert(state_.avatar(rider).steered());
  for (const Rules::Vehicle& type : state_.rules().vehicles) {
    const entt::sparse_set* storage = registry_.storage(type.id);
    for (const entt::entity vehicle :
         storage != nullptr ? std::vector(storage->begin(), storage->end()) : std::vector<entt::entity>()) {
      if (storage->contains(vehicle) && !steered.contains(vehicle) && registry_.all_of<Pose>(vehicle))
        type.drive(state_.simulation(), vehicle, {});
    }
  }

  // Handlers may change the registry, so they wait until it is no longer being walked.
  std::vector<std::pair<entt::entity, BrushRequest>> requests;
  std::vector<entt::entity> users;
  for (const auto [entity, input] : registry_.view<Input>(entt::exclude<Seated>).each()) {
    if (steered.contains(entity)) continue;
    if (input.interact) users.push_back(entity);
    input.presses = 0;
    if (auto request = take_turn(entity, {input})) requests.emplace_back(entity, std::move(*request));
  }
  for (const auto& [entity, request] : requests) {
    if (registry_.valid(entity)) edit(request, entity);
  }
  for (const entt::entity entity : users) use(entity, entt::null);
}

void Authority::use(entt::entity player, entt::entity seen) {
  if (state_.rules().on_use.empty() || !pause_reason.empty() || !registry_.valid(player)) return;
  const std::optional<AimHit> target = use_target(state_, player, seen);
  for (const auto& handler : state_.rules().on_use) {
    if (target && registry_.valid(player) && (target->entity == entt::null || registry_.valid(target->entity)))
      handler(state_.simulation(), player, *target);
  }
}

bool Authority::is_playing(const Occupant& occupant) const {
  return occupant.seat != nullptr && registry_.valid(occupant.player);
}

// A push that is much like the last is taken to go on. A single one is a teleport.
void Authority::notice_push(Occupant& occupant) {
  const auto* pose = registry_.try_get<Pose>(occupant.player);
  const bool walks =
      pose != nullptr && registry_.all_of<Walker>(occupant.player) && !registry_.all_of<AttachedTo>(occupant.player);
  const Vec3 push =
      walks && occupant.left_at ? (pose->position - *occupant.left_at) / double(occupant.ticks_of_turns) : Vec3(0);
  const bool is_steady =
      glm::distance(push, std::exchange(occupant.last_push, push)) < glm::length(push) / 2 && glm::length(push) < 1e3;
  if (is_steady) registry_.emplace_or_replace<Carried>(occupant.player, push);
  if (!is_steady) registry_.remove<Carried>(occupant.player);
}

void Authority::take_turns(Occupant& occupant) {
  const entt::entity player = occupant.player;
  fetch_turns(occupant);
  notice_push(occupant);
  const std::vector<Turn> turns = std::exchange(occupant.turns, {});
  std::uint32_t actions = 0;
  for (const Turn& turn : turns) {
    const std::optional<BrushRequest> request = take_turn(player, turn);
    // Later systems see every action that was held in any of the tick's turns.
    registry_.get<Input>(player).actions = actions |= turn.input.actions;
    const bool is_held = turn.input.dig || turn.input.use;
    if (is_held) occupant.ticks_at_work = std::min(occupant.ticks_at_work, INT_MAX - 1) + 1;
    const Game::Veto refusal = request ? command_edit(occupant, *request, turn.uses_toolbox) : std::nullopt;
    // A piece comes when the button is let go, and the drag counts as the work.
    if (!is_held) occupant.ticks_at_work = 0;
    if (request && is_playing(occupant)) occupant.seat->answer_edit(refusal);
    if (turn.input.interact && is_playing(occupant)) use(player, turn.target);
    if (!is_playing(occupant)) return;
  }
  const auto* pose = registry_.try_get<Pose>(player);
  occupant.left_at = pose != nullptr ? std::optional(pose->position) : std::nullopt;
}

// Moves an entity, and returns the brush that it asks for.
std::optional<BrushRequest> Authority::take_turn(entt::entity entity, const Turn& turn) {
  Avatar avatar = state_.avatar(entity);
  Input input = turn.input;
  auto* held =
      input.actions != 0 ? &registry_.get_or_emplace<HeldActions>(entity) : registry_.try_get<HeldActions>(entity);
  const std::uint32_t presses = held != nullptr ? input.actions & ~std::exchange(held->actions, input.actions) : 0;
  // A client does not predict presses, so what it does predict must not see them.
  input.presses = 0;
  std::optional<BrushRequest> request = turn.brush;
  if (turn.uses_toolbox) {
    request = avatar.step(input);
  } else {
    avatar.move(input, request.has_value());
  }
  auto& kept = registry_.get_or_emplace<Input>(entity);
  input.presses = kept.presses | presses;
  kept = still_held(input);
  return request;
}

bool Authority::request(entt::entity player, const GameMessage& request) {
  return state_.dispatch(state_.rules().requests, player, request);
}

const PlayerRecord& Authority::spawn() {
  if (!spawn_) spawn_ = new_player(state_.terrain(), std::nullopt);
  return *spawn_;
}

entt::entity Authority::create_player(const std::string& name, const PlayerRecord& record, const std::string& key) {
  EntityKeeper* keeper = saved_.keeper();
  const entt::entity player = keeper != nullptr ? keeper->make_player(player_record(key)) : registry_.create();
  try {
    state_.avatar(player).embody(record);
  } catch (...) {
    keeper != nullptr ? keeper->dismiss_player(player) : void(registry_.destroy(player));
    throw;
  }
  registry_.emplace<Player>(player, name);
  auto& may = registry_.emplace<Abilities>(player);
  may.undo = may.paste = !state_.rules().watches_edits();
  may.map = may.pour = state_.rules().is_sandbox();
  registry_.emplace<Replicated>(player);
  return player;
}

void Authority::welcome(entt::entity player, const std::string& key) {
  const bool is_person = occupants_.contains(player);
  if (!is_person) computer_players_.push_back(player);
  saved_.wake_around(player);
  for (const auto& handler : state_.rules().on_join) handler(state_.simulation(), player);
  EntityKeeper* keeper = saved_.keeper();
  if (keeper == nullptr || !registry_.valid(player) || !keeper->restore_player(player, player_record(key), is_person))
    return;
  for (const auto& handler : state_.rules().on_wake) {
    if (registry_.valid(player)) handler(state_.simulation(), player);
  }
}

entt::entity Authority::first_computer_player() {
  std::erase_if(computer_players_,
                [this](entt::entity player) { return !registry_.valid(player) || !registry_.all_of<Player>(player); });
  return computer_players_.empty() ? entt::null : computer_players_.front();
}

void Authority::remove_player(entt::entity player) {
  if (occupants_.contains(player)) throw UsageError("a player who is still playing cannot be removed");
  const auto dismiss = [this, player] {
    if (!registry_.valid(player)) return;
    EntityKeeper* keeper = registry_.all_of<Player>(player) ? saved_.keeper() : nullptr;
    keeper != nullptr ? keeper->dismiss_player(player) : void(registry_.destroy(player));
    first_computer_player();
  };
  try {
    for (const auto& handler : state_.rules().on_leave) handler(state_.simulation(), player);
    if (registry_.valid(player)) saved_.cells().settle();
  } catch (const Error&) {
    // What stayed would be saved over all that they do on their next server.
    if (state_.world_state().is_shared()) dismiss();
    throw;
  }
  dismiss();
}

void Authority::seat(entt::entity player, Seat& seat, const Seat::Terms& terms) {
  Occupant occupant = {player,
                       &seat,
                       terms,
                       {state_.world_state().ground(), terms.owns_world ? "" : terms.record_name, terms.owns_world}};
  if (const std::optional<double> rate = terms.edits_per_second) {
    occupant.edits.emplace(*rate, std::max(*rate, 1.0));
    occupant.undos.emplace(4, 8);
  }
  occupant.turns_until = state_.ticks();
  occupants_[player] = std::make_shared<Occupant>(std::move(occupant));
  registry_.emplace<Seated>(player);
}

void Authority::vacate(entt::entity player) {
  if (auto entry = occupants_.extract(player)) entry.mapped()->seat = nullptr;
  if (!registry_.valid(player)) return;
  registry_.remove<Seated>(player);
  registry_.emplace_or_replace<Input>(player);
}

std::shared_ptr<Authority::Occupant> Authority::occupant_of(entt::entity player) const {
  const auto found = occupants_.find(player);
  return found != occupants_.end() ? found->second : nullptr;
}

Seat* Authority::seat_of(entt::entity player) const {
  const std::shared_ptr<Occupant> occupant = occupant_of(player);
  return occupant ? occupant->seat : nullptr;
}

void Authority::remember(entt::entity player) {
  if (!registry_.valid(player)) return;
  PlayerRecord record = state_.avatar(player).record();
  record.name = occupants_.at(player)->terms.record_name;
  record.sun_longitude = std::round(state_.sun_longitude);
  state_.world_state().players().remember(record);
}

void Authority::tell_all(const Chat& line) {
  tell_those_here(line);
  if (tell_elsewhere) tell_elsewhere(line);
}

void Authority::tell_those_here(const Chat& line) {
  mailroom_.post_announcement(line.text);
  if (waiting_ != nullptr) waiting_->hear(line);
  for (const auto& [player, occupant] : occupants_) occupant->seat->hear(line);
}

void Authority::announce(const std::string& text) { tell_all({"", std::string(clipped(text, largest_event))}); }

void Authority::send_event(entt::entity to, const GameMessage& event) {
  mailroom_.post_event(to, event);
  if (waiting_ != nullptr && to == entt::null) waiting_->send_event(event);
  for (const auto& [player, occupant] : occupants_) {
    if (to == entt::null || to == player) occupant->seat->send_event(event);
  }
}

void Authority::send_cue(entt::entity to, const Cue& cue) {
  constexpr double earshot = 250;
  const GameMessage event = {GameMessage::cue_type, to_bytes(cue)};
  for (const auto& [player, occupant] : occupants_) {
    const auto* pose = registry_.valid(player) ? registry_.try_get<Pose>(player) : nullptr;
    const bool is_near = pose != nullptr && glm::distance(pose->position, cue.place) < earshot;
    if (cue.kind == Cue::Kind::screen ? to == player : is_near) occupant->seat->send_event(event);
  }
}

}  // namespace terrella
