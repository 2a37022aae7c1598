#include "store/world_address.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "store/postgres/postgres_schema.hpp"
#include "store/postgres/postgres_store.hpp"
#include "store/sql/copy_tables.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace terrella {
namespace {

void create_from(Database& source, const std::filesystem::path& copy) {
  if (is_url(copy.string())) {
    create_postgres_world(copy.string(), [&source](Database& target) { copy_tables(source, target); });
    return;
  }
  create_world_file(copy, [&source](SqliteDatabase& target) {
    add_layer_tables(target);
    add_record_table(target);
    copy_tables(source, target);
  });
}

}  // namespace

bool is_url(std::string_view world) {
  const std::string start(world.substr(0, 16));
  return absl::StartsWithIgnoreCase(start, "postgresql://") || absl::StartsWithIgnoreCase(start, "postgres://");
}

// Where a password ends cannot be told from a URL that is malformed, so it hides too much rather than too little.
std::string without_passwords(std::string_view text) {
  std::string shown(text);
  if (const std::size_t key = absl::AsciiStrToLower(shown).find("password="); key != std::string::npos)
    shown.replace(key + 9, std::string::npos, "***");
  const std::size_t scheme = shown.find("://", absl::AsciiStrToLower(shown).find("postgres"));
  if (scheme == std::string::npos) return shown;
  const std::size_t colon = shown.find(':', scheme + 1);
  const std::size_t at = shown.rfind('@');
  if (at != std::string::npos && colon < at) shown.erase(colon, at - colon);
  return shown;
}

bool world_exists(const std::filesystem::path& world) {
  std::error_code failure;
  return is_url(world.string()) ? postgres_world_exists(world.string()) : std::filesystem::exists(world, failure);
}

void create_world(const std::filesystem::path& world, const Planet& planet) {
  if (!is_url(world.string())) return create_world_file(world, planet);
  validate(planet);
  create_postgres_world(world.string(), [&planet](Database& database) { write_planet(database, planet); });
}

std::unique_ptr<WorldStore> open_store(const std::filesystem::path& world, Access access,
                                       const GeneratorCatalogue& catalogue) {
  return is_url(world.string()) ? open_postgres_store(world.string(), access, catalogue)
                                : open_sqlite_store(world, access, catalogue);
}

PlanetRecord::Values copy_world(const std::filesystem::path& world, const std::filesystem::path& copy) {
  if (is_url(world.string())) {
    const std::unique_ptr<PostgresDatabase> source = connect_to_postgres_world(world.string());
    source->begin_snapshot();
    create_from(*source, copy);
    return read_planet(*source).values;
  }
  WorldConnection source = connect_to_world(world);
  if (is_url(copy.string())) {
    source.database.begin_snapshot();
    create_from(source.database, copy);
  } else {
    backup_world_file(world, copy);
  }
  return source.planet.values;
}

}  // namespace terrella
