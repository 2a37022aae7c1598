#include "session/local_session.hpp"

#include "server/console/console.hpp"

namespace terrella {

LocalSession::LocalSession(const Game& game, World& world, JobPool& jobs, const std::string& name,
                           const std::optional<Place>& place, const Arrival& arrival) {
  simulation_ = SimulationState::make(Rules::of(game), world, jobs, SimulationState::Part::decides);
  const std::optional<PlayerRecord> saved =
      place ? std::nullopt : state().world_state().players().find(single_player_record);
  PlayerRecord record = saved ? *saved : new_player(state().terrain(), place);
  if (!place) record.sun_longitude = authority().saved().clock_at_start().sun_longitude.value_or(record.sun_longitude);
  if (arrival) arrival(record);
  state().sun_longitude = record.sun_longitude;
  authority().nature().on_fault([this](const std::string& fault) { notify(fault); });
  authority().start(this);
  state().local_player = authority().create_player(name, record, single_player_record);
  authority().seat(player(), *this, {.record_name = single_player_record, .owns_world = true});
  registry().get<Abilities>(player()).travel = true;
  kept_tools_ = authority().kept_tools(player());
  authority().welcome(player(), single_player_record);
  listening_ = state().world_state().ground().listen(
      [this](const Edit& edit, const EditSource& source) { see_edit(edit, source.by_player); });
}

LocalSession::~LocalSession() {
  const entt::entity leaving = std::exchange(state().local_player, entt::null);
  try {
    authority().vacate(leaving);
    if (registry().valid(leaving)) simulation_->remove_player(leaving);
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
  }
}

void LocalSession::advance(double seconds, const std::function<void()>& before_tick) {
  for (int due = clock_.advance(seconds); due > 0; --due) {
    if (before_tick) before_tick();
    for (const entt::entity entity : registry().view<Pose>()) remember_pose(entity);
    authority().tick();
    if (!registry().valid(player()) || !registry().all_of<Pose, Input, Toolbox>(player()))
      throw Error("the game destroyed its player, or took their Pose, Input or Toolbox");
    for (const GameMessage& event : std::exchange(events_, {})) state().handle_event(event);
  }
  notice_stroke();
  tell_edits();
}

void LocalSession::say(const std::string& text) {
  if (text.starts_with('/')) {
    try {
      if (!records_) records_ = std::make_unique<ServerRecords>(state().world_state().notes());
    } catch (const Error& failure) {
      return add_chat({"", failure.what()});
    }
    return add_chat({"", run_command({state(), *records_, nullptr, player(), true, CommandLine(text)})});
  }
  const auto* speaker = registry().try_get<Player>(player());
  authority().tell_all({speaker != nullptr ? speaker->name : "", text});
}

void LocalSession::skip_hours(int hours) {
  if (state().avatar(player()).abilities().change_time) state().sun_longitude -= 15 * hours;
}

void LocalSession::autosave() {
  authority().remember(player());
  simulation_->world().update();
}

void LocalSession::take_turns(std::vector<Turn>& turns) {
  if (const auto* input = registry().try_get<Input>(player())) turns.push_back({*input});
}

void LocalSession::answer_edit(const Game::Veto& refusal) {
  if (refusal) notice_ = *refusal;
}

}  // namespace terrella
