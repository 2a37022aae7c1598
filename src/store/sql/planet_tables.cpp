#include "store/sql/planet_tables.hpp"

#include <fmt/format.h>

#include "voxel/palette.hpp"

namespace terrella {
namespace {

// A database copies a value whole, so a heightmap is stored in parts.
constexpr std::size_t heightmap_part_bytes = std::size_t{1} << 20;
// More than the largest heightmap takes, even if it does not compress.
constexpr std::size_t heightmap_limit = std::size_t{600} << 20;

std::shared_ptr<const std::vector<std::uint8_t>> read_attachment(Database& database) {
  std::vector<std::uint8_t> bytes;
  for (Query rows = database.query("SELECT data FROM heightmap ORDER BY part"); rows.next();) {
    const std::span part = rows.blob(0);
    if (bytes.size() + part.size() > heightmap_limit) break;
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes.empty() ? nullptr : std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
}

}  // namespace

void require_known_format(const Database& database, std::int64_t version) {
  if (version > world_format_version) {
    throw database.error(
        fmt::format("is from a newer Terrella (format version {}; this one reads up to {}); upgrade to open it",
                    version, world_format_version));
  }
}

void write_planet(Database& database, const Planet& planet) {
  const PlanetRecord record = record_of(planet);
  for (const auto& [name, value] : record.values) database.run("INSERT INTO planet VALUES (?, ?)", name, value);
  for (std::size_t at = 0; record.attachment && at < record.attachment->size(); at += heightmap_part_bytes) {
    const std::span rest = std::span(*record.attachment).subspan(at);
    database.run("INSERT INTO heightmap VALUES (?, ?)", std::int64_t(at / heightmap_part_bytes),
                 rest.first(std::min(rest.size(), heightmap_part_bytes)));
  }
  int id = 0;
  for (const MaterialInfo& material : built_in_materials()) {
    const auto [red, green, blue] = material.colour;
    database.run("INSERT INTO materials VALUES (?, ?, ?)", id++, material.name, red << 16 | green << 8 | blue);
  }
}

PlanetRecord read_planet(Database& database) {
  PlanetRecord planet;
  for (Query rows = database.query("SELECT name, value FROM planet"); rows.next();)
    planet.values.emplace(rows.text(0), rows.text(1));
  for (Query rows = database.query("SELECT id, name FROM materials"); rows.next();) {
    const auto id = std::size_t(rows.integer(0));
    if (id >= built_in_materials().size() || built_in_materials()[id].name != rows.text(1)) {
      throw database.error(
          fmt::format("has a material, '{}', that this Terrella lacks: it is newer, or corrupt", rows.text(1)));
    }
  }
  return planet;
}

Planet planet_of(Database& database, PlanetRecord record, const GeneratorCatalogue& catalogue) {
  if (record.values.contains("heightmap") || record.values.contains("additions"))
    record.attachment = read_attachment(database);
  try {
    return planet_from(record, catalogue);
  } catch (const UsageError& fault) {
    throw database.error(
        fmt::format("the planet's parameters are corrupt ({}); restore it from a backup", fault.what()));
  } catch (const Error& fault) {
    throw database.error(fault.what());
  }
}

}  // namespace terrella
