#pragma once

#include <filesystem>

#include "storage/database.hpp"
#include "terrain/planet.hpp"

namespace terrella {

// A world as one SQLite file, which docs/world-format.md specifies. Each of these throws an Error that names the file
// and the cause, and none ever replaces a file.

inline constexpr int world_format_version = 1;

enum class Access : std::uint8_t { read, write };

/// The file appears whole or not at all.
void create_world_file(const std::filesystem::path& path, const Planet& planet);

/// A consistent copy, even while the world is being written.
void backup_world_file(const std::filesystem::path& path, const std::filesystem::path& copy);

struct WorldConnection {
  Database database;
  Planet planet;
};

/// Connects to a world that this version can read. Any other file is left as it was.
WorldConnection connect_to_world(const std::filesystem::path& path);

}  // namespace terrella
