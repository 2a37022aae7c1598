#include "ui/settings.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/client/app.hpp>
#include <terrella/core/error.hpp>

#include "base/os/files.hpp"
#include "exchange/toml_file.hpp"
#include "game/rules.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/window/gamepad.hpp"

namespace terrella {
namespace {

// The prefix keeps an action apart from every built-in setting, now and later.
std::string setting_for(const std::string& action) { return "game_" + absl::StrReplaceAll(action, {{"-", "_"}}); }

void set_other(Settings& settings, std::string_view name, const TomlEntry& entry) {
  const auto number = [&entry](double low, double high) {
    const double value = require_number(entry.where, entry.value);
    require_range(entry.where, value, low, high);
    return value;
  };
  if (name == "name" || name == "server") {
    (name == "name" ? settings.name : settings.server) = entry.value;
  } else if (name == "sensitivity") {
    settings.sensitivity = number(Settings::min_sensitivity, Settings::max_sensitivity);
  } else if (name.ends_with("volume")) {
    Volumes& volumes = settings.volumes;
    (name == "volume" ? volumes.master : name == "effects_volume" ? volumes.effects : volumes.ambience) = number(0, 1);
  } else if (name == "field_of_view") {
    settings.field_of_view = number(Settings::min_field_of_view, Settings::max_field_of_view);
  } else if (name == "frame_rate") {
    settings.frame_rate = number(Settings::min_frame_rate, Settings::max_frame_rate);
  } else if (name == "resolution") {
    if (!absl::EqualsIgnoreCase(entry.value, "auto")) settings.resolution = number(Settings::min_resolution, 1);
  } else if (name == "invert_y" || name == "vsync") {
    constexpr std::array<std::string_view, 2> truths = {"false", "true"};
    (name == "vsync" ? settings.vsync : settings.invert_y) = parse_choice(entry.where, entry.value, truths) == 1;
  } else {
    constexpr std::array<std::string_view, 4> choices = {quality_names[0], quality_names[1], quality_names[2], "auto"};
    const std::size_t choice = parse_choice(entry.where, entry.value, choices);
    settings.quality = choice < quality_names.size() ? std::optional(Quality(choice)) : std::nullopt;
  }
}

}  // namespace

Settings::Settings(const App* app)
    : controls({
          {"forward", "Forward", "W"},
          {"back", "Back", "S"},
          {"left", "Left", "A"},
          {"right", "Right", "D"},
          {"jump", "Jump, rise", "Space", "a"},
          {"descend", "Sink", "Q", "b"},
          {"sprint", "Sprint", "Left Shift", "leftstick"},
          {"dig", "Dig", "Mouse Left", "righttrigger"},
          {"use", "Build, use the tool", "Mouse Right", "lefttrigger"},
          {"fly", "Fly", "F", "rightstick"},
          {"cells", "Cell by cell", "C"},
          {"tool", "Next tool", "T", "dpleft"},
          {"shape", "Next shape", "B", "dpright"},
          {"lamp", "Lamp", "L"},
          {"later", "Three hours later", "N"},
          {"chat", "Chat", "Return"},
          {"players", "Players", "Tab"},
          {"help", "Hide controls, HUD", "F1"},
          {"screenshot", "Screenshot", "F2"},
          {"figures", "Figures", "F3"},
          {"fullscreen", "Full screen", "F11"},
          {"interact", "Use what is in front", "E", "x"},
          {"next_slot", "Next slot", "", "rightshoulder"},
          {"previous_slot", "Previous slot", "", "leftshoulder"},
          {"larger_brush", "Larger brush", "Wheel Up", "dpup"},
          {"smaller_brush", "Smaller brush", "Wheel Down", "dpdown"},
          {"piece", "Wall, floor, ramp, pillar", "G", "y"},
          {"side", "Width, depth, height", "X"},
          {"turn", "Turn the brush", "R"},
          {"materials", "More materials", "0"},
          {"pick", "Pick a material", "Mouse Middle"},
          {"undo", "Undo", "Ctrl+Z"},
          {"redo", "Redo", "Ctrl+Y"},
          {"copy", "Copy", "Ctrl+C"},
          {"paste", "Paste", "Ctrl+V"},
          {"map", "Map", "M", "back"},
          {"command", "Command", "/"},
          {"menu", "Menu", "Escape", "start"},
      }) {
  for (int slot = 1; controls.size() < built_in_controls; ++slot)
    controls.push_back({fmt::format("slot_{}", slot), fmt::format("Slot {}", slot), std::to_string(slot)});
  // A game's choice of key takes it from whatever had it.
  const auto assign = [this](ControlInfo& control, const std::string& key) {
    const std::string plain = key_name(key_named(fmt::format("the control '{}'", control.name), key));
    for (ControlInfo& other : controls) {
      if (other.default_key == plain) other.default_key.clear();
    }
    control.default_key = plain;
  };
  if (app != nullptr) {
    if (Presentation::of(*app).fill_hotbar) {
      assign(controls[std::size_t(Control::next_slot)], "Wheel Down");
      assign(controls[std::size_t(Control::previous_slot)], "Wheel Up");
    }
    for (const auto& [action, how] : Rules::of(*app).actions) {
      assign(controls.emplace_back(ControlInfo{setting_for(action), how.label}), how.default_key);
    }
    for (const auto& [control, key] : app->keys) {
      const auto found = std::ranges::find(controls, control, &ControlInfo::name);
      if (found == controls.end()) throw UsageError(fmt::format("there is no control called '{}'", control));
      assign(*found, key);
    }
    for (const auto& [control, typed] : app->pad_buttons) {
      const std::optional<Control> found = control_named(control);
      if (!found) throw UsageError(fmt::format("there is no control called '{}'", control));
      const PadButton button = pad_button_named(fmt::format("the control '{}'", control), typed);
      for (ControlInfo& other : controls) {
        if (other.default_button == button) other.default_button.clear();
      }
      controls[std::size_t(*found)].default_button = button;
    }
  }
  reset();
}

void Settings::reset() {
  keys.resize(controls.size());
  std::ranges::transform(controls, keys.begin(),
                         [](const ControlInfo& control) { return key_named(control.name, control.default_key); });
  buttons.resize(controls.size());
  std::ranges::transform(controls, buttons.begin(), &ControlInfo::default_button);
  volumes = {};
  sensitivity = 1;
  invert_y = false;
  field_of_view = default_field_of_view;
  vsync = true;
  frame_rate = default_frame_rate;
  quality.reset();
  resolution.reset();
}

void Settings::bind(Control control, Key to) {
  if (to.is_bound()) std::ranges::replace(keys, to, key(control));
  keys[std::size_t(control)] = to;
}

void Settings::bind(Control control, const std::string& button) {
  if (!button.empty()) std::ranges::replace(buttons, button, std::string(buttons[std::size_t(control)]));
  buttons[std::size_t(control)] = button;
}

std::optional<Control> Settings::control_named(const std::string& control) const {
  for (const std::string& setting : {setting_for(control), control}) {
    const auto found = std::ranges::find(controls, setting, &ControlInfo::name);
    if (found != controls.end()) return Control(found - controls.begin());
  }
  return std::nullopt;
}

Settings Settings::load(const std::filesystem::path& path, const App* app) {
  Settings settings(app);
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return settings;
  std::vector<std::string_view> names(settings.controls.size());
  std::ranges::transform(settings.controls, names.begin(), &ControlInfo::name);
  std::vector<std::string> on_pad;
  on_pad.reserve(names.size());
  for (const ControlInfo& control : settings.controls) names.emplace_back(on_pad.emplace_back("pad_" + control.name));
  names.insert(names.end(), {"sensitivity", "invert_y", "field_of_view", "quality", "resolution", "frame_rate", "vsync",
                             "name", "server", "volume", "effects_volume", "ambience_volume"});
  constexpr std::array<std::string_view, 6> tables = {"video", "sound", "mouse", "keys", "gamepad", "network"};

  std::vector<Key> taken;
  std::set<PadButton> buttons_taken;
  for (const TomlEntry& entry : read_toml(path, names, tables)) {
    if (entry.key >= 2 * on_pad.size()) {
      set_other(settings, names[entry.key], entry);
      continue;
    }
    if (entry.key >= on_pad.size()) {
      const PadButton button = pad_button_named(entry.where, entry.value);
      if (!button.empty() && !buttons_taken.insert(button).second)
        throw UsageError(fmt::format("{}: '{}' already does something else", entry.where, entry.value));
      settings.bind(Control(entry.key - on_pad.size()), button);
      continue;
    }
    const Key key = key_named(entry.where, entry.value);
    if (key.is_bound() && std::ranges::count(taken, key) != 0)
      throw UsageError(fmt::format("{}: '{}' already does something else", entry.where, entry.value));
    taken.push_back(key);
    settings.bind(Control(entry.key), key);
  }
  return settings;
}

void Settings::save(const std::filesystem::path& path) const {
  make_folder(path.parent_path());
  OutputFile file(path);
  file.write(
      fmt::format("[video]\nquality = {}  # auto, low, medium or high\nresolution = {}  # auto, or from 0.25 to 1\n"
                  "frame_rate = {:.4g}  # that an automatic resolution is to hold\nfield_of_view = {:.4g}\nvsync = "
                  "{}\n\n[mouse]\nsensitivity = {:.3g}\n"
                  "invert_y = {}\n\n[keys]\n",
                  toml_string(quality ? quality_names[std::size_t(*quality)] : "auto"),
                  resolution ? fmt::format("{:.3g}", *resolution) : toml_string("auto"), frame_rate, field_of_view,
                  vsync, sensitivity, invert_y));
  for (std::size_t i = 0; i < controls.size(); ++i)
    file.write(fmt::format("{} = {}\n", controls[i].name, toml_string(key_name(keys[i]))));
  file.write("\n[gamepad]\n");
  for (std::size_t i = 0; i < controls.size(); ++i)
    file.write(fmt::format("pad_{} = {}\n", controls[i].name, toml_string(buttons[i])));
  file.write(fmt::format("\n[sound]\nvolume = {:.3g}\neffects_volume = {:.3g}\nambience_volume = {:.3g}\n",
                         volumes.master, volumes.effects, volumes.ambience));
  file.write(fmt::format("\n[network]\nname = {}\nserver = {}\n", toml_string(name), toml_string(server)));
  file.commit();
}

}  // namespace terrella
