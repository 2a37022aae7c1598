#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace terrella {

/// Empty if it is not known.
std::string login_name();

// Terrella's own among the user's folders, by the XDG base directory rules.
std::filesystem::path config_folder();
/// For worlds, keys, known servers and the like.
std::filesystem::path data_folder();
/// For what can be downloaded again.
std::filesystem::path cache_folder();

/// In the local zone, as strftime would write it.
std::string local_time(const char* format,
                       std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

}  // namespace terrella
