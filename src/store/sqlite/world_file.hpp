#pragma once

#include <filesystem>
#include <functional>
#include <terrella/world/access.hpp>

#include "store/sql/planet_tables.hpp"
#include "store/sqlite/sqlite_database.hpp"

namespace terrella {

// A world as one SQLite file, which docs/world-format.md specifies. Each of these throws an Error that names the file
// and the cause, and none ever replaces a file.

/// The file appears whole or not at all.
void create_world_file(const std::filesystem::path& path, const Planet& planet);
/// The same, with its tables as `fill` leaves them.
void create_world_file(const std::filesystem::path& path, const std::function<void(SqliteDatabase&)>& fill);

/// A consistent copy, even while the world is being written.
void backup_world_file(const std::filesystem::path& path, const std::filesystem::path& copy);

struct WorldConnection {
  SqliteDatabase database;
  PlanetRecord planet;  ///< Its attachment is read only by `planet_of`.
  int format_version = 0;
};

/// Connects to a world that this version can read. Any other file is left as it was, and so is this one until
/// the caller, having read its planet, allows checkpoints.
WorldConnection connect_to_world(const std::filesystem::path& path);

/// A world's parameters and one of its records, or no bytes, without the cost of making its planet.
std::pair<PlanetRecord::Values, std::vector<std::uint8_t>> glance_at_world(const std::filesystem::path& path,
                                                                           std::string_view record);

/// A line for each way in which the header and the tables are not those of the format. Tables of someone's own are
/// no fault.
std::vector<std::string> find_faults_in_layout(SqliteDatabase& world, int format_version);

/// The tables for layers of pieces are optional, and are added by the first save that needs them.
void add_layer_tables(SqliteDatabase& world);
/// The same for the table of records.
void add_record_table(SqliteDatabase& world);

/// Brings a world up to this version's format, in one transaction. Only its writer may.
void upgrade_world(WorldConnection& world);

}  // namespace terrella
