#include "client/settings.hpp"

#include <SDL_keyboard.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "core/files.hpp"
#include "formats/toml_file.hpp"
#include "world/user_folders.hpp"

namespace terrella {
namespace {

void set_other(Settings& settings, std::string_view name, const TomlEntry& entry) {
  const auto number = [&entry](double low, double high) {
    const double value = require_number(entry.where, entry.value);
    require_range(entry.where, value, low, high);
    return value;
  };
  if (name == "sensitivity") {
    settings.sensitivity = number(Settings::min_sensitivity, Settings::max_sensitivity);
  } else if (name == "field_of_view") {
    settings.field_of_view = number(Settings::min_field_of_view, Settings::max_field_of_view);
  } else if (name == "resolution") {
    if (!absl::EqualsIgnoreCase(entry.value, "auto")) settings.resolution = number(Settings::min_resolution, 1);
  } else if (name == "invert_y") {
    constexpr std::array<std::string_view, 2> truths = {"false", "true"};
    settings.invert_y = parse_choice(entry.where, entry.value, truths) == 1;
  } else {
    constexpr std::array<std::string_view, 4> choices = {quality_names[0], quality_names[1], quality_names[2], "auto"};
    const std::size_t choice = parse_choice(entry.where, entry.value, choices);
    settings.quality = choice < quality_names.size() ? std::optional(Quality(choice)) : std::nullopt;
  }
}

}  // namespace

Settings::Settings() { std::ranges::transform(actions, keys.begin(), &ActionInfo::default_key); }

void Settings::bind(Action action, SDL_Scancode to) {
  std::ranges::replace(keys, to, key(action));
  keys[std::size_t(action)] = to;
}

Settings Settings::load(const std::filesystem::path& path) {
  Settings settings;
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return settings;
  std::vector<std::string_view> names(actions.size());
  std::ranges::transform(actions, names.begin(), &ActionInfo::name);
  names.insert(names.end(), {"sensitivity", "invert_y", "field_of_view", "quality", "resolution"});
  constexpr std::array<std::string_view, 3> tables = {"video", "mouse", "keys"};

  std::vector<SDL_Scancode> taken;
  for (const TomlEntry& entry : read_toml(path, names, tables)) {
    if (entry.key >= actions.size()) {
      set_other(settings, names[entry.key], entry);
      continue;
    }
    const SDL_Scancode key = SDL_GetScancodeFromName(entry.value.c_str());
    if (key == SDL_SCANCODE_UNKNOWN) {
      throw UsageError(fmt::format("{}: '{}' is not a key; use a name such as W, Space, Up or Left Shift", entry.where,
                                   entry.value));
    }
    if (std::ranges::count(taken, key) != 0)
      throw UsageError(fmt::format("{}: '{}' already does something else", entry.where, entry.value));
    taken.push_back(key);
    settings.bind(Action(entry.key), key);
  }
  return settings;
}

void Settings::save(const std::filesystem::path& path) const {
  make_folder(path.parent_path());
  OutputFile file(path);
  file.write(fmt::format(
      "[video]\nquality = {}  # auto, low, medium or high\nresolution = {}  # auto, or from 0.25 to 1\nfield_of_view = "
      "{:.4g}\n\n[mouse]\nsensitivity = {:.3g}\n"
      "invert_y = {}\n\n[keys]\n",
      toml_string(quality ? quality_names[std::size_t(*quality)] : "auto"),
      resolution ? fmt::format("{:.3g}", *resolution) : toml_string("auto"), field_of_view, sensitivity, invert_y));
  for (std::size_t i = 0; i < actions.size(); ++i)
    file.write(fmt::format("{} = {}\n", actions[i].name, toml_string(SDL_GetScancodeName(keys[i]))));
  file.commit();
}

}  // namespace terrella
