#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "audio/speaker.hpp"
#include "render/quality.hpp"
#include "ui/window/key_names.hpp"

namespace terrella {

class App;

/// What a key can be bound to. A game's own actions follow these.
enum class Control : std::uint8_t {
  forward,
  back,
  left,
  right,
  jump,
  descend,
  sprint,
  dig,
  use,
  fly,
  cells,
  tool,
  shape,
  lamp,
  later,
  chat,
  players,
  help,
  screenshot,
  figures,
  fullscreen,
  interact,
  next_slot,
  previous_slot,
  larger_brush,
  smaller_brush,
  piece,
  side,
  turn,
  materials,
  pick,
  undo,
  redo,
  copy,
  paste,
  map,
  command,
  menu,
  first_slot,
  last_slot = first_slot + 8,
};

inline constexpr std::size_t built_in_controls = std::size_t(Control::last_slot) + 1;

struct ControlInfo {
  std::string name;
  std::string label;
  std::string default_key;
  std::string default_button{};  ///< On a gamepad.

  bool operator==(const ControlInfo&) const = default;
};

/// A player's preferences.
struct Settings {
  static constexpr double min_sensitivity = 0.1;
  static constexpr double max_sensitivity = 5;
  static constexpr double min_resolution = 0.25;
  static constexpr double min_frame_rate = 10;
  static constexpr double default_frame_rate = 60;
  static constexpr double max_frame_rate = 500;
  static constexpr double min_field_of_view = 40;
  static constexpr double default_field_of_view = 65;
  static constexpr double max_field_of_view = 110;

  /// The defaults, with a game's actions if it is given. Its keys take the place of any built-in ones.
  explicit Settings(const App* app = nullptr);
  /// The defaults if the file is missing. Throws an Error that names the line for one that is wrong.
  static Settings load(const std::filesystem::path& path, const App* app = nullptr);
  /// Puts back the default keys, picture, sound and mouse.
  void reset();
  void save(const std::filesystem::path& path) const;

  Key key(Control control) const { return keys[std::size_t(control)]; }
  /// A control that had this key gets the old key of this one, so that none is left without.
  void bind(Control control, Key to);
  void bind(Control control, const std::string& button);
  /// By the name of a built-in control, or of a game's action, which comes first.
  std::optional<Control> control_named(const std::string& control) const;

  bool operator==(const Settings&) const = default;

  // These three are indexed by Control. A key is unknown, and a button empty, if nothing is bound.
  std::vector<ControlInfo> controls;
  std::vector<Key> keys;
  std::vector<std::string> buttons;
  Volumes volumes;
  // Last used to join or host.
  std::string name;
  std::string server;
  double sensitivity = 1;
  bool invert_y = false;
  double field_of_view = default_field_of_view;  ///< From top to bottom, in degrees.
  bool vsync = true;
  double frame_rate = default_frame_rate;  ///< That the resolution is to hold, unless one is set.
  // If empty, these two suit the device.
  std::optional<Quality> quality;
  std::optional<double> resolution;  ///< The scene's pixels for each of the window's, along a side.
};

}  // namespace terrella
