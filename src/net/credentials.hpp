#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace terrella {

/// Why a text cannot be a player's name, if it cannot.
std::optional<std::string> fault_in_name(std::string_view name);
/// The same for names that differ only in the case of ASCII letters.
std::string folded_name(std::string_view name);
/// The user's login name, if that will do.
std::string default_player_name();

/// The first line of a file, however it was saved. Throws an Error if that is empty or too long.
std::string read_password(const std::filesystem::path& path);

}  // namespace terrella
