#pragma once

#include <chrono>
#include <filesystem>
#include <string_view>
#include <vector>

#include "base/os/files.hpp"
#include "generate/planet.hpp"

namespace terrella {

// Where a player's files live. Each game has its own settings and worlds.

std::filesystem::path settings_path(std::string_view game);
std::filesystem::path worlds_folder(std::string_view game);

/// The worlds in that folder, the last played first.
std::vector<std::filesystem::path> list_worlds(std::string_view game);
/// The same for those that have been deleted, which are kept in a folder within it until they are erased.
std::vector<std::filesystem::path> list_deleted_worlds(std::string_view game);
std::chrono::system_clock::time_point last_played(const std::filesystem::path& world);

/// The view from where a world was last left, which is one of its records: sRGB bytes, top row first.
struct WorldPicture {
  static constexpr const char* record_name = "picture";
  static constexpr int width = 160;
  static constexpr int height = 90;
};

/// Any text gives one: a whole number is itself, and anything else is hashed, in any letter case.
std::uint64_t seed_from_text(std::string_view text);

/// Makes a world in that folder. Any text will do as a name, and one that is taken gets a number.
std::filesystem::path create_user_world(std::string_view game, std::string_view name, const Planet& planet);

// Each of these returns where the world now is, replaces no file, and keeps the time at which it was last played. They
// throw an Error, and then have changed nothing, if they fail or if another program is writing the world.
std::filesystem::path rename_world(const std::filesystem::path& world, std::string_view name);
std::filesystem::path copy_world(const std::filesystem::path& world);
std::filesystem::path delete_world(std::string_view game, const std::filesystem::path& world);
std::filesystem::path restore_world(std::string_view game, const std::filesystem::path& world);
/// For good.
void erase_world(const std::filesystem::path& world);

/// A name that is free, in a folder that exists.
std::filesystem::path new_screenshot_path();

}  // namespace terrella
