#pragma once

#include "generate/planet_record.hpp"
#include "store/sql/database.hpp"

namespace terrella {

// The tables that say what planet a world is. They are written once.

inline constexpr int world_format_version = 2;

/// Throws an Error for a version that is newer than that.
void require_known_format(const Database& database, std::int64_t version);

void write_planet(Database& database, const Planet& planet);
/// Without its attachment.
PlanetRecord read_planet(Database& database);
/// Reads any attachment, and gives what `planet_from` does.
Planet planet_of(Database& database, PlanetRecord record, const GeneratorCatalogue& catalogue);

}  // namespace terrella
