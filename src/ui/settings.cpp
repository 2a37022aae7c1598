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
#include "ui/window/key_names.hpp"

namespace terrella {
namespace {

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
  } else if (name == "field_of_view") {
    settings.field_of_view = number(Settings::min_field_of_view, Settings::max_field_of_view);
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
          {"jump", "Jump, rise", "Space"},
          {"descend", "Sink", "Q"},
          {"sprint", "Sprint", "Left Shift"},
          {"dig", "Dig", "Mouse Left"},
          {"use", "Build, use the tool", "Mouse Right"},
          {"fly", "Fly", "F"},
          {"cells", "Cell by cell", "C"},
          {"tool", "Next tool", "T"},
          {"shape", "Next shape", "B"},
          {"lamp", "Lamp", "L"},
          {"later", "Three hours later", "N"},
          {"chat", "Chat", "Return"},
          {"players", "Players", "Tab"},
          {"help", "Hide controls", "F1"},
          {"screenshot", "Screenshot", "F2"},
          {"figures", "Figures", "F3"},
          {"fullscreen", "Full screen", "F11"},
      }) {
  // A game's choice of key takes it from whatever had it.
  const auto assign = [this](ControlInfo& control, const std::string& key) {
    const std::string plain = key_name(key_named(fmt::format("the control '{}'", control.name), key));
    for (ControlInfo& other : controls) {
      if (other.default_key == plain) other.default_key.clear();
    }
    control.default_key = plain;
  };
  if (app != nullptr) {
    for (const auto& [action, how] : Rules::of(*app).actions) {
      // The prefix keeps it apart from every built-in setting, now and later.
      assign(controls.emplace_back(ControlInfo{"game_" + absl::StrReplaceAll(action, {{"-", "_"}}), how.label}),
             how.default_key);
    }
    for (const auto& [control, key] : app->keys) {
      const auto found = std::ranges::find(controls, control, &ControlInfo::name);
      if (found == controls.end()) throw UsageError(fmt::format("there is no control called '{}'", control));
      assign(*found, key);
    }
  }
  reset();
}

void Settings::reset() {
  keys.resize(controls.size());
  std::ranges::transform(controls, keys.begin(),
                         [](const ControlInfo& control) { return key_named(control.name, control.default_key); });
  sensitivity = 1;
  invert_y = false;
  field_of_view = default_field_of_view;
  vsync = true;
  quality.reset();
  resolution.reset();
}

void Settings::bind(Control control, SDL_Scancode to) {
  if (to != SDL_SCANCODE_UNKNOWN) std::ranges::replace(keys, to, key(control));
  keys[std::size_t(control)] = to;
}

Settings Settings::load(const std::filesystem::path& path, const App* app) {
  Settings settings(app);
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return settings;
  std::vector<std::string_view> names(settings.controls.size());
  std::ranges::transform(settings.controls, names.begin(), &ControlInfo::name);
  names.insert(names.end(),
               {"sensitivity", "invert_y", "field_of_view", "quality", "resolution", "vsync", "name", "server"});
  constexpr std::array<std::string_view, 4> tables = {"video", "mouse", "keys", "network"};

  std::vector<SDL_Scancode> taken;
  for (const TomlEntry& entry : read_toml(path, names, tables)) {
    if (entry.key >= settings.controls.size()) {
      set_other(settings, names[entry.key], entry);
      continue;
    }
    const SDL_Scancode key = key_named(entry.where, entry.value);
    if (key != SDL_SCANCODE_UNKNOWN && std::ranges::count(taken, key) != 0)
      throw UsageError(fmt::format("{}: '{}' already does something else", entry.where, entry.value));
    taken.push_back(key);
    settings.bind(Control(entry.key), key);
  }
  return settings;
}

void Settings::save(const std::filesystem::path& path) const {
  make_folder(path.parent_path());
  OutputFile file(path);
  file.write(fmt::format(
      "[video]\nquality = {}  # auto, low, medium or high\nresolution = {}  # auto, or from 0.25 to 1\nfield_of_view = "
      "{:.4g}\nvsync = {}\n\n[mouse]\nsensitivity = {:.3g}\n"
      "invert_y = {}\n\n[keys]\n",
      toml_string(quality ? quality_names[std::size_t(*quality)] : "auto"),
      resolution ? fmt::format("{:.3g}", *resolution) : toml_string("auto"), field_of_view, vsync, sensitivity,
      invert_y));
  for (std::size_t i = 0; i < controls.size(); ++i)
    file.write(fmt::format("{} = {}\n", controls[i].name, toml_string(key_name(keys[i]))));
  file.write(fmt::format("\n[network]\nname = {}\nserver = {}\n", toml_string(name), toml_string(server)));
  file.commit();
}

}  // namespace terrella
