#pragma once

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

/// Makes a world in that folder. Any text will do as a name, and one that is taken gets a number.
std::filesystem::path create_user_world(std::string_view game, std::string_view name, const Planet& planet);

/// A name that is free, in a folder that exists.
std::filesystem::path new_screenshot_path();

}  // namespace terrella
