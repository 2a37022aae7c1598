#include "world/user_worlds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/os/user.hpp"
#include "base/text.hpp"
#include "store/sqlite/world_file.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

fs::path for_game(const fs::path& folder, std::string_view game) {
  return game == "terrella" ? folder : folder / "games" / game;
}

fs::path free_name(const fs::path& folder, const std::string& stem, std::string_view extension) {
  make_folder(folder);
  for (int number = 1;; ++number) {
    fs::path path =
        folder / (number == 1 ? fmt::format("{}{}", stem, extension) : fmt::format("{} {}{}", stem, number, extension));
    if (std::error_code failure; !fs::exists(fs::symlink_status(path, failure))) return path;
  }
}

}  // namespace

fs::path settings_path(std::string_view game) { return for_game(config_folder(), game) / "settings.toml"; }
fs::path worlds_folder(std::string_view game) { return for_game(data_folder(), game) / "worlds"; }

std::vector<fs::path> list_worlds(std::string_view game) {
  std::vector<std::pair<fs::file_time_type, fs::path>> found;
  std::error_code failure;
  for (const fs::directory_entry& entry : fs::directory_iterator(worlds_folder(game), failure)) {
    if (entry.path().extension() != ".world") continue;
    // After a crash, the latest changes are still in the log.
    const auto logged = fs::last_write_time(fs::path(entry.path()).concat("-wal"), failure);
    found.emplace_back(std::max(entry.last_write_time(failure), logged), entry.path());
  }
  std::ranges::sort(found, std::greater());
  std::vector<fs::path> worlds(found.size());
  std::ranges::transform(found, worlds.begin(), [](const auto& entry) { return entry.second; });
  return worlds;
}

fs::path create_user_world(std::string_view game, std::string_view name, const Planet& planet) {
  std::string stem = printable(name);
  std::ranges::replace(stem, '/', '-');
  stem.erase(0, stem.find_first_not_of(". "));
  if (stem.empty()) stem = fmt::format("{} {} {}", name_of(planet.preset), name_of(planet.terrain), planet.seed);
  fs::path path = free_name(worlds_folder(game), stem, ".world");
  create_world_file(path, planet);
  return path;
}

fs::path new_screenshot_path() {
  return free_name(data_folder() / "screenshots", local_time("%Y-%m-%d_%H.%M.%S"), ".png");
}

}  // namespace terrella
