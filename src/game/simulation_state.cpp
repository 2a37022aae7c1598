#include "game/simulation_state.hpp"

namespace terrella {

bool StrokeSoFar::add(const Edit& edit, bool starts_stroke) {
  has_begun = has_begun && !starts_stroke;
  if (edit.empty()) return false;
  if (!has_begun) tally = {};
  edit.add_to(tally);
  return !std::exchange(has_begun, true);
}

PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place) {
  const Spawn spawn = place ? Spawn{place->lat_lon, 0} : terrain.generator().find_spawn();
  const LocalFrame frame = LocalFrame::at(spawn.lat_lon);
  const bool flying = (place && place->height) || !find_ground(terrain, frame.up);
  return {.position = locate(terrain, place.value_or(Place{spawn.lat_lon, std::nullopt})) + frame.up * 0.02,
          .forward = frame.bearing(spawn.heading),
          .sun_longitude = sun_longitude_at(spawn.lat_lon, 9),
          .flying = flying};
}

std::unique_ptr<Simulation> SimulationState::make(const Rules& rules, World& world, JobPool& jobs, Part part,
                                                  Audience& audience) {
  std::unique_ptr<Simulation> made(new Simulation());
  made->state_ = std::make_unique<SimulationState>(*made, rules, world, &jobs, part, &audience);
  return made;
}

SimulationState::SimulationState(Simulation& outer, Rules rules, World& world, JobPool* jobs, Part part,
                                 Audience* audience)
    : outer_(outer),
      rules_(std::move(rules)),
      world_(world),
      part_(part),
      audience_(audience != nullptr ? *audience : nobody_),
      streamer_(terrain(), jobs != nullptr ? *jobs : own_jobs_.emplace(1)) {
  if (part == Part::mirrors) world_state().forbid_edits();
  for (const auto& [number, material] : rules_.palette.own()) world_state().define_material(number, material);
}

SimulationState& SimulationState::deciding() {
  if (part_ != Part::decides) throw UsageError("a client cannot decide the game; send a request to the server");
  return *this;
}

void SimulationState::start() {
  for (const auto& handler : rules_.on_start) handler(outer_);
}

void SimulationState::stream() {
  const double radius = 24 * world_.cell_size();
  std::vector<Sphere> viewers;
  registry_.view<const Pose, const Input>().each(
      [&](const Pose& pose, const Input&) { viewers.push_back({pose.position, radius}); });
  streamer_.update(viewers);
}

void SimulationState::pass_time() {
  ++ticks_;
  sun_longitude = std::remainder(sun_longitude - 360 * tick_seconds / day_seconds, 360);
}

const PlayerRecord& SimulationState::spawn() {
  if (!spawn_) spawn_ = new_player(terrain(), std::nullopt);
  return *spawn_;
}

entt::entity SimulationState::create_player(const std::string& name, const PlayerRecord& record) {
  const entt::entity player = registry_.create();
  try {
    avatar(player).embody(record);
  } catch (...) {
    registry_.destroy(player);
    throw;
  }
  registry_.emplace<Player>(player, name);
  registry_.emplace<Abilities>(player).undo = rules_.on_edit.empty() && rules_.veto_edit.empty();
  registry_.emplace<Replicated>(player);
  return player;
}

void SimulationState::welcome(entt::entity player) {
  for (const auto& handler : rules_.on_join) handler(outer_, player);
}

SimulationState::Outcome SimulationState::apply(const BrushRequest& request, entt::entity author) {
  const Brush brush = rules_.completed(request.brush);
  validate(brush, terrain());
  Game::Veto refusal = audience_.veto_edit(author, brush);
  if (!refusal) refusal = first_veto(rules_.veto_edit, outer_, author, brush);
  if (refusal) return {refusal, {}};

  Outcome outcome = {std::nullopt, resolve(terrain(), brush)};
  EditSource source = {.brush = &brush};
  if (registry_.valid(author)) {
    source.starts_stroke = registry_.get_or_emplace<StrokeSoFar>(author).add(outcome.edit, request.starts_stroke);
    if (const auto* remote = registry_.try_get<RemotePlayer>(author)) source.author = remote->key;
  }
  if (outcome.edit.empty()) return outcome;
  world_state().apply(outcome.edit, source);
  if (rules_.on_edit.empty()) return outcome;
  Tally tally;
  outcome.edit.add_to(tally);
  for (const auto& handler : rules_.on_edit) handler(outer_, author, brush, tally);
  return outcome;
}

bool SimulationState::dispatch(const std::vector<Rules::Named<Rules::MessageType>>& types, entt::entity from,
                               const GameMessage& message) {
  return message.type < types.size() && types[message.type].value.receive(outer_, from, message.bytes);
}

}  // namespace terrella
