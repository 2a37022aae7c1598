#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "terrain/planet.hpp"

namespace terrella {

// Where a user's own files live, by the XDG base directory rules.

std::filesystem::path settings_path();
/// For keys, known servers and the like.
std::filesystem::path data_folder();
/// For what can be downloaded again.
std::filesystem::path cache_folder();
std::filesystem::path worlds_folder();

/// The worlds in that folder, the last played first.
std::vector<std::filesystem::path> list_worlds();

/// Makes a world in that folder. Any text will do as a name, and one that is taken gets a number.
std::filesystem::path create_user_world(std::string_view name, const Planet& planet);

/// A name that is free, in a folder that exists.
std::filesystem::path new_screenshot_path();

/// Makes a folder and its parents. Throws an Error that names it.
void make_folder(const std::filesystem::path& folder);

}  // namespace terrella
