#pragma once

#include "game/simulation_state.hpp"
#include "sim/tick_clock.hpp"

namespace terrella {

/// One person's place in a game, whether it is decided here or on a server. Used from one thread.
class Session {
 public:
  virtual ~Session() = default;

  Simulation& simulation() { return *simulation_; }
  SimulationState& state() { return SimulationState::of(*simulation_); }
  entt::registry& registry() { return simulation_->registry(); }
  entt::entity player() const { return simulation_->local_player(); }

  /// Runs the ticks that are due after so many seconds. `before_tick` may set the player's Input for each.
  virtual void advance(double seconds, const std::function<void()>& before_tick) = 0;
  /// In seconds; nothing if the game is decided here.
  virtual std::optional<double> round_trip() const { return std::nullopt; }
  virtual void say(const std::string& text) = 0;
  virtual void undo(bool redo) = 0;
  virtual void use_clipboard(const ClipboardUse& use) = 0;
  virtual void skip_hours(int hours) = 0;
  /// The answer comes in `map`, perhaps later.
  virtual void ask_for_map(const MapQuery& query) = 0;
  virtual void keep_tools(const KeptTools& tools) = 0;
  /// Call often, even while the game is paused.
  virtual void autosave() {}

  /// Between the last two ticks, and with a walker's steps up eased, for drawing.
  EntityAxes shown_axes(entt::entity entity);
  Pose shown_pose(entt::entity entity);

  /// What the map and the compass show, as it was last told.
  struct Map {
    std::optional<Vec3> spawn;
    std::vector<NamedPlace> players;
    std::vector<NamedPlace> markers;
    std::vector<Vec3> sites;
  };
  const Map& map() const { return map_; }
  /// Who plays on the other servers of a fleet.
  const FleetReport& fleet() const { return fleet_; }
  /// From the player's last visit.
  const KeptTools& kept_tools() const { return kept_tools_; }

  /// What has been said since the last call.
  std::vector<Chat> take_chat() { return std::exchange(chat_, {}); }
  /// Up to 64 of the latest changes to the terrain since the last call, for their sounds and debris.
  std::vector<SeenEdit> take_seen_edits() { return std::exchange(seen_edits_, {}); }
  /// Something to tell the player, once.
  std::string take_notice() { return std::exchange(notice_, {}); }

  /// Whether notices say what each stroke has dug and built.
  bool tells_strokes = true;
  /// Whether `take_seen_edits` gives any.
  bool keeps_edits = false;

 protected:
  /// Call first in a tick, for each entity that it may move.
  void remember_pose(entt::entity entity);
  /// What to add to where an entity that is attached to none is shown.
  virtual Vec3 shown_offset(entt::entity /*entity*/) { return {}; }
  /// Call as the terrain changes. Game::on_seen_edit hears of it at the next `tell_edits`.
  void see_edit(const Edit& edit, bool is_own);
  void tell_edits();
  void update_map(MapReport report);
  void add_chat(const Chat& line);
  /// Makes the notice say what the player's stroke has removed and added, if they are making one.
  void notice_stroke();

  std::unique_ptr<Simulation> simulation_;
  TickClock clock_;
  std::string notice_;
  KeptTools kept_tools_;
  FleetReport fleet_;

 private:
  Map map_;
  std::vector<Chat> chat_;
  std::vector<SeenEdit> untold_edits_;
  std::vector<SeenEdit> seen_edits_;
  Tally noticed_;
};

}  // namespace terrella
