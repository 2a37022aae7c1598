#include "game/simulation_state.hpp"

#include "game/authority.hpp"
#include "world/material_binding.hpp"

namespace terrella {

bool StrokeSoFar::add(const Edit& edit, bool starts_stroke) {
  has_begun = has_begun && !starts_stroke;
  if (edit.empty()) return false;
  if (!has_begun) tally = {};
  edit.add_to(tally);
  return !std::exchange(has_begun, true);
}

std::unique_ptr<Simulation> SimulationState::make(const Rules& rules, World& world, JobPool& jobs, Part part) {
  std::unique_ptr<Simulation> made(new Simulation());
  made->state_ = std::make_unique<SimulationState>(*made, rules, world, &jobs, part);
  return made;
}

SimulationState::SimulationState(Simulation& outer, Rules rules, World& world, JobPool* jobs, Part part)
    : outer_(outer),
      rules_(std::move(rules)),
      world_(world),
      world_state_(WorldState::of(world)),
      streamer_(terrain(), jobs != nullptr ? *jobs : own_jobs_.emplace(1)) {
  if (part == Part::decides) SavedGame::require_fit(rules_, world_state_);
  for (const LayerType& type : rules_.layers) layers_.push_back(&world_state_.add_layer(type));
  bind_materials(world_state_, rules_.palette);
  if (part == Part::decides) {
    authority_ = std::make_unique<Authority>(*this);
  } else {
    world_state_.make_mirror();
  }
}

SimulationState::~SimulationState() = default;

Authority& SimulationState::authority() {
  if (!authority_) throw UsageError("a client cannot decide the game; send a request to the server");
  return *authority_;
}

void SimulationState::stream() {
  const double radius = 24 * world_.cell_size();
  viewers_.clear();
  registry_.view<const Pose, const Input>().each(
      [&](const Pose& pose, const Input&) { viewers_.push_back({pose.position, radius}); });
  streamer_.update(viewers_);
}

void SimulationState::pass_time() {
  ++ticks_;
  sun_longitude = std::remainder(sun_longitude - 360 * tick_seconds / rules_.day_seconds, 360);
}

void SimulationState::add_cue(Cue cue) {
  if (cues_.size() < 256) cues_.push_back(std::move(cue));
}

bool SimulationState::handle_event(const GameMessage& event) {
  if (event.type != GameMessage::cue_type) return dispatch(rules_.events, entt::null, event);
  std::optional<Cue> cue = from_bytes<Cue>(event.bytes);
  if (cue) add_cue(*cue);
  return cue.has_value();
}

bool SimulationState::dispatch(const std::vector<Rules::Named<Rules::MessageType>>& types, entt::entity from,
                               const GameMessage& message) {
  return message.type < types.size() && types[message.type].value.receive(outer_, from, message.bytes);
}

}  // namespace terrella
