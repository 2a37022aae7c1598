#pragma once

#include <terrella/client/app.hpp>

#include "session/session.hpp"
#include "ui/play/tool_choice.hpp"
#include "ui/window/held_keys.hpp"

namespace terrella {

/// Turns one player's keys, mouse and gamepad into their Input and their Toolbox.
class Controls {
 public:
  /// All of these must outlive it.
  Controls(const App& app, Session& session, const Settings& settings, const Gamepads& pads);

  /// Each returns the control whose key went down, for those that are not the game's own.
  std::optional<Control> handle(const SDL_Event& event);
  std::optional<Control> handle(const Gamepads::Change& change) { return act(keys_.handle(change, settings_)); }
  /// For a key that went down while a screen was open.
  void note_press(Control control);
  /// Call when input stops coming here, so that no key stays down, and with true when it comes again.
  void set_active(bool is_active);
  bool holds(Control control) const { return keys_.holds(control); }

  /// In radians.
  void turn(double right, double up);
  /// Call before each frame's ticks, and before each tick.
  void begin_frame(double seconds);
  void feed_tick();
  /// As ClientFrame's, since the last call.
  std::uint32_t take_presses() { return std::exchange(presses_, 0); }
  /// As ClientFrame::key_for. It gives the gamepad's button if that was used last.
  std::string label_of(Control control) const;

  const ToolChoice& tools() const { return tools_; }
  /// Empty unless the game fills the hotbar.
  const std::vector<ItemSlot>& slots() const { return slots_; }
  /// The brush of the tool in hand on what is in front, if the player walks.
  std::optional<Brush> aimed(const Pose& pose, const Walker& walker, Tool tool) const;
  /// The same for the piece that is being dragged out, or that a click would build.
  std::optional<Brush> dragged(const Pose& pose, const Walker& walker) const;

  // How the camera behind a dweller is swung, in radians.
  double chase_swing = 0;
  double chase_pitch = radians(-28);

 private:
  template <typename Component>
  Component& own() const {
    return session_.registry().get<Component>(session_.player());
  }
  std::optional<Control> act(std::optional<Control> control);
  void use_clipboard(bool pastes);
  void choose_slot(std::size_t slot);
  void step_slot(int by);

  const App& app_;
  Session& session_;
  const Settings& settings_;
  const Gamepads& pads_;
  ToolChoice tools_;
  std::vector<ItemSlot> slots_;
  std::size_t slot_ = 0;
  HeldKeys keys_;
  std::uint32_t presses_ = 0;
  bool is_active_ = true;
  bool uses_pad_ = false;
};

}  // namespace terrella
