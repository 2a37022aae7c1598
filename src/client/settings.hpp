#pragma once

#include <SDL_scancode.h>

#include <array>
#include <filesystem>
#include <optional>

#include "render/quality.hpp"

namespace terrella {

/// What a key can be bound to.
enum class Action : std::uint8_t {
  forward,
  back,
  left,
  right,
  jump,
  descend,
  sprint,
  fly,
  cells,
  tool,
  shape,
  lamp,
  later,
  help,
  screenshot,
  figures,
  fullscreen,
};

struct ActionInfo {
  std::string_view name;
  const char* label;
  SDL_Scancode default_key;
};

/// Indexed by Action.
inline constexpr std::array actions = {
    ActionInfo{"forward", "Forward", SDL_SCANCODE_W},
    ActionInfo{"back", "Back", SDL_SCANCODE_S},
    ActionInfo{"left", "Left", SDL_SCANCODE_A},
    ActionInfo{"right", "Right", SDL_SCANCODE_D},
    ActionInfo{"jump", "Jump, rise", SDL_SCANCODE_SPACE},
    ActionInfo{"descend", "Sink", SDL_SCANCODE_Q},
    ActionInfo{"sprint", "Sprint", SDL_SCANCODE_LSHIFT},
    ActionInfo{"fly", "Fly", SDL_SCANCODE_F},
    ActionInfo{"cells", "Cell by cell", SDL_SCANCODE_C},
    ActionInfo{"tool", "Next tool", SDL_SCANCODE_T},
    ActionInfo{"shape", "Next shape", SDL_SCANCODE_B},
    ActionInfo{"lamp", "Lamp", SDL_SCANCODE_L},
    ActionInfo{"later", "Three hours later", SDL_SCANCODE_N},
    ActionInfo{"help", "Hide controls", SDL_SCANCODE_F1},
    ActionInfo{"screenshot", "Screenshot", SDL_SCANCODE_F2},
    ActionInfo{"figures", "Figures", SDL_SCANCODE_F3},
    ActionInfo{"fullscreen", "Full screen", SDL_SCANCODE_F11},
};

/// A player's preferences.
struct Settings {
  static constexpr double min_sensitivity = 0.1;
  static constexpr double max_sensitivity = 5;
  static constexpr double min_resolution = 0.25;
  static constexpr double min_field_of_view = 40;
  static constexpr double max_field_of_view = 110;

  Settings();
  /// The defaults if the file is missing. Throws an Error that names the line for one that is wrong.
  static Settings load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  SDL_Scancode key(Action action) const { return keys[std::size_t(action)]; }
  /// An action that had this key gets the old key of this one, so that none is left without.
  void bind(Action action, SDL_Scancode to);

  bool operator==(const Settings&) const = default;

  std::array<SDL_Scancode, actions.size()> keys{};
  double sensitivity = 1;
  bool invert_y = false;
  double field_of_view = 65;  ///< From top to bottom, in degrees.
  // If empty, these two suit the device.
  std::optional<Quality> quality;
  std::optional<double> resolution;  ///< The scene's pixels for each of the window's, along a side.
};

}  // namespace terrella
