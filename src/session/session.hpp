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
  virtual void skip_hours(int hours) = 0;
  /// Call often, even while the game is paused.
  virtual void autosave() {}

  /// Between the last two ticks, and with a walker's steps up eased, for drawing.
  virtual Pose shown_pose(entt::entity entity);

  /// What has been said since the last call.
  std::vector<Chat> take_chat() { return std::exchange(chat_, {}); }
  /// Something to tell the player, once.
  std::string take_notice() { return std::exchange(notice_, {}); }

  /// Whether notices say what each stroke has dug and built.
  bool tells_strokes = true;

 protected:
  /// Call first in a tick, for each entity that it may move.
  void remember_pose(entt::entity entity);
  void add_chat(Chat line);
  /// Makes the notice say what the player's stroke has removed and added, if they are making one.
  void notice_stroke();

  std::unique_ptr<Simulation> simulation_;
  TickClock clock_;
  std::string notice_;

 private:
  std::vector<Chat> chat_;
  Tally noticed_;
};

}  // namespace terrella
