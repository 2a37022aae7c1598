#include "session/local_session.hpp"

namespace terrella {

LocalSession::LocalSession(const Rules& rules, World& world, JobPool& jobs, const std::string& name,
                           const PlayerRecord& record) {
  simulation_ = SimulationState::make(rules, world, jobs, SimulationState::Part::decides, *this);
  state().sun_longitude = record.sun_longitude;
  state().start();
  state().local_player = state().create_player(name, record);
  state().welcome(player());
}

LocalSession::~LocalSession() {
  const entt::entity leaving = std::exchange(state().local_player, entt::null);
  try {
    if (registry().valid(leaving)) simulation_->remove_player(leaving);
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
  }
}

void LocalSession::advance(double seconds, const std::function<void()>& before_tick) {
  for (int due = clock_.advance(seconds); due > 0; --due) {
    if (before_tick) before_tick();
    for (const GameMessage& request : std::exchange(requests_, {})) state().handle_request(player(), request);
    for (const entt::entity entity : registry().view<Pose>()) remember_pose(entity);
    simulation_->tick();
    if (!registry().valid(player()) || !registry().all_of<Pose, Input, Toolbox>(player()))
      throw Error("the game destroyed its player, or took their Pose, Input or Toolbox");
    for (const GameMessage& event : std::exchange(events_, {})) state().handle_event(event);
  }
  notice_stroke();
}

void LocalSession::say(const std::string& text) {
  const auto* speaker = registry().try_get<Player>(player());
  hear({speaker != nullptr ? speaker->name : "", text});
}

void LocalSession::undo(bool redo) {
  if (!state().avatar(player()).abilities().undo) return;
  World& world = simulation_->world();
  notice_ = undo_notice(redo, redo ? world.redo() : world.undo());
}

void LocalSession::skip_hours(int hours) {
  if (state().avatar(player()).abilities().change_time) state().sun_longitude -= 15 * hours;
}

void LocalSession::autosave() {
  PlayerRecord record = state().avatar(player()).record();
  record.name = single_player_record;
  record.sun_longitude = std::round(state().sun_longitude);
  state().world_state().remember(record);
  state().world_state().update();
}

void LocalSession::send_event(entt::entity to, const GameMessage& event) {
  if (to == entt::null || to == player()) events_.push_back(event);
}

void LocalSession::refuse(entt::entity refused, const std::string& reason) {
  if (refused == player()) notice_ = reason;
}

}  // namespace terrella
