#include "game/authority.hpp"

#include <terrella/dweller/cells.hpp>

#include "base/text.hpp"
#include "game/edit_checks.hpp"

namespace terrella {

PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place) {
  const Spawn spawn = place ? Spawn{place->lat_lon, 0} : terrain.generator().find_spawn();
  const LocalFrame frame = LocalFrame::at(spawn.lat_lon);
  const bool flying = (place && place->height) || !find_ground(terrain, frame.up);
  return {.position = locate(terrain, place.value_or(Place{spawn.lat_lon, std::nullopt})) + frame.up * 0.02,
          .forward = frame.bearing(spawn.heading),
          .sun_longitude = sun_longitude_at(spawn.lat_lon, 9),
          .flying = flying};
}

Authority::Authority(SimulationState& state) : state_(state), registry_(state.registry()) {
  state_.world_state().ground().begin_game();
}

Authority::~Authority() { state_.world_state().ground().end_game(); }

void Authority::start(Seat* waiting) {
  waiting_ = waiting;
  for (const auto& handler : state_.rules().on_start) handler(state_.simulation());
  waiting_ = nullptr;
}

void Authority::tick() {
  try {
    state_.stream();
    for (const auto& system : state_.rules().systems) system.value(state_.simulation());
  } catch (...) {
    state_.pass_time();
    throw;
  }
  state_.pass_time();
}

void Authority::take_turns() {
  // Handlers may vacate seats, so the list is walked in a copy.
  std::vector<std::shared_ptr<Occupant>> seated;
  seated.reserve(occupants_.size());
  for (const auto& [player, occupant] : occupants_) seated.push_back(occupant);
  for (const std::shared_ptr<Occupant>& occupant : seated) {
    if (!is_playing(*occupant)) continue;
    Seat& seat = *occupant->seat;
    try {
      take_turns(*occupant);
    } catch (const Error& fault) {
      if (!seat.absorb_fault(fault)) throw;
    }
  }

  // A dweller falls even if nothing steers it.
  for (const entt::entity entity : registry_.view<CellDweller>(entt::exclude<Input>))
    state_.avatar(entity).move({}, false);
  // An edit's handlers may change the registry, so they wait until it is no longer being walked.
  std::vector<std::pair<entt::entity, BrushRequest>> requests;
  for (const auto [entity, input] : registry_.view<const Input>(entt::exclude<Seated>).each()) {
    if (auto request = take_turn(entity, {input})) requests.emplace_back(entity, std::move(*request));
  }
  for (const auto& [entity, request] : requests) {
    if (registry_.valid(entity)) edit(request, entity);
  }
}

bool Authority::is_playing(const Occupant& occupant) const {
  return occupant.seat != nullptr && registry_.valid(occupant.player);
}

void Authority::take_turns(Occupant& occupant) {
  std::vector<Turn> turns;
  occupant.seat->take_turns(turns);
  std::uint32_t actions = 0;
  for (Turn& turn : turns) {
    // Later systems see every action that was held in any of the tick's turns.
    turn.input.actions = actions |= turn.input.actions;
    const std::optional<BrushRequest> request = take_turn(occupant.player, turn);
    if (!request) continue;
    const Game::Veto refusal = command_edit(occupant, *request, turn.uses_toolbox);
    if (!is_playing(occupant)) return;
    occupant.seat->answer_edit(refusal);
  }
}

// Moves an entity, and returns the brush that it asks for.
std::optional<BrushRequest> Authority::take_turn(entt::entity entity, const Turn& turn) {
  Avatar avatar = state_.avatar(entity);
  std::optional<BrushRequest> request = turn.brush;
  if (turn.uses_toolbox) {
    request = avatar.step(turn.input);
  } else {
    avatar.move(turn.input, request.has_value());
  }
  registry_.get_or_emplace<Input>(entity) = still_held(turn.input);
  return request;
}

Game::Veto Authority::command_edit(Occupant& occupant, const BrushRequest& request, bool was_aimed_here) {
  if (request.starts_stroke) occupant.history.end_stroke();
  if (!state_.avatar(occupant.player).abilities().edit) return "You cannot dig or build now";
  if (occupant.edits && !occupant.edits->take(now())) return "You are editing too fast";
  if (Game::Veto fault = was_aimed_here ? std::nullopt : fault_in_brush(state_, occupant.player, request.brush))
    return fault;
  return edit(request, occupant.player, &occupant).refusal;
}

Authority::Outcome Authority::edit(const BrushRequest& request, entt::entity author, Occupant* commander) {
  const Rules& rules = state_.rules();
  const Brush brush = rules.completed(request.brush);
  validate(brush, state_.terrain());
  const std::shared_ptr<Occupant> occupant = occupant_of(author);
  Game::Veto refusal =
      occupant ? occupant->seat->protection_of(reach_of(brush, state_.terrain().lattice())) : std::nullopt;
  if (!refusal) refusal = first_veto(rules.veto_edit, state_.simulation(), author, brush);
  if (refusal) return {refusal, {}};

  Outcome outcome = {std::nullopt, resolve(state_.terrain(), brush)};
  EditSource source = {.brush = &brush};
  if (registry_.valid(author))
    source.starts_stroke = registry_.get_or_emplace<StrokeSoFar>(author).add(outcome.edit, request.starts_stroke);
  if (outcome.edit.empty()) return outcome;
  if (commander != nullptr) {
    if (commander->seat != nullptr) source.predictor = commander->seat->predictor();
    commander->history.apply(outcome.edit, source);
  } else {
    if (occupant && !occupant->terms.owns_world) source.author = occupant->terms.record_name;
    state_.world_state().ground().apply(outcome.edit, source);
  }
  if (rules.on_edit.empty()) return outcome;
  const Tally tally = outcome.edit.tally();
  for (const auto& handler : rules.on_edit) handler(state_.simulation(), author, brush, tally);
  return outcome;
}

void Authority::undo(entt::entity player, bool redo) {
  Occupant& occupant = *occupants_.at(player);
  Seat& seat = *occupant.seat;
  const Abilities may = state_.avatar(player).abilities();
  if (!may.undo || !may.edit) return seat.notify("You cannot undo here");
  if (occupant.undos && !occupant.undos->take(now())) return seat.notify("You are undoing too fast");
  seat.notify(
      occupant.history.undo(redo, [&](Edit& edit) { return spare_protected(state_.terrain().lattice(), seat, edit); }));
}

bool Authority::request(entt::entity player, const GameMessage& request) {
  return state_.dispatch(state_.rules().requests, player, request);
}

const PlayerRecord& Authority::spawn() {
  if (!spawn_) spawn_ = new_player(state_.terrain(), std::nullopt);
  return *spawn_;
}

entt::entity Authority::create_player(const std::string& name, const PlayerRecord& record) {
  const entt::entity player = registry_.create();
  try {
    state_.avatar(player).embody(record);
  } catch (...) {
    registry_.destroy(player);
    throw;
  }
  registry_.emplace<Player>(player, name);
  registry_.emplace<Abilities>(player).undo = state_.rules().on_edit.empty() && state_.rules().veto_edit.empty();
  registry_.emplace<Replicated>(player);
  return player;
}

void Authority::welcome(entt::entity player) {
  for (const auto& handler : state_.rules().on_join) handler(state_.simulation(), player);
}

void Authority::remove_player(entt::entity player) {
  if (occupants_.contains(player)) throw UsageError("a player who is still playing cannot be removed");
  for (const auto& handler : state_.rules().on_leave) handler(state_.simulation(), player);
  if (registry_.valid(player)) registry_.destroy(player);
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
  occupants_[player] = std::make_shared<Occupant>(std::move(occupant));
  registry_.emplace<Seated>(player);
}

void Authority::vacate(entt::entity player) {
  if (const auto entry = occupants_.extract(player)) entry.mapped()->seat = nullptr;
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
  if (waiting_ != nullptr) waiting_->hear(line);
  for (const auto& [player, occupant] : occupants_) occupant->seat->hear(line);
}

void Authority::announce(const std::string& text) { tell_all({"", std::string(clipped(text, largest_event))}); }

void Authority::send_event(entt::entity to, const GameMessage& event) {
  if (waiting_ != nullptr && to == entt::null) waiting_->send_event(event);
  for (const auto& [player, occupant] : occupants_) {
    if (to == entt::null || to == player) occupant->seat->send_event(event);
  }
}

}  // namespace terrella
