#pragma once

#include "store/postgres/postgres_database.hpp"

namespace terrella {

// A world as one schema of a PostgreSQL database, which docs/world-format.md specifies: the first on its URL's
// search_path. Each of these throws an Error that names the world and the cause.

inline constexpr int postgres_schema_version = 2;

/// The first keys of a world's advisory locks. The second is its schema's number.
enum class WorldLock : std::uint32_t { writing = 0x54524c41, starting, changing_tables };

bool postgres_world_exists(const std::string& url);
/// Makes the schema too, if it is missing. The world appears whole or not at all, with its tables as `fill` leaves
/// them. Only tests name an earlier version.
void create_postgres_world(const std::string& url, const std::function<void(Database&)>& fill,
                           int version = postgres_schema_version);
/// Connects to a world that this version can read.
std::unique_ptr<PostgresDatabase> connect_to_postgres_world(const std::string& url);
/// Brings its tables up to this version, in one transaction.
void migrate_postgres_world(PostgresDatabase& database);
int schema_version_of(Database& database);

}  // namespace terrella
