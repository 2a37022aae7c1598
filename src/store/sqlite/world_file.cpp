#include "store/sqlite/world_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "base/os/files.hpp"
#include "base/os/writer_lock.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t application_id = 0x54524c41;  // "TRLA"

constexpr const char* schema = R"(
CREATE TABLE planet (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE materials (id INTEGER PRIMARY KEY, name TEXT NOT NULL, colour INTEGER NOT NULL);
CREATE TABLE state (
  id INTEGER PRIMARY KEY, edit_hash INTEGER NOT NULL, edits INTEGER NOT NULL, cells INTEGER NOT NULL,
  redo_end INTEGER NOT NULL, roots INTEGER NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE chunks (
  level INTEGER, patch INTEGER, x INTEGER, y INTEGER, z INTEGER,
  children INTEGER NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
  PRIMARY KEY (level, patch, x, y, z)) WITHOUT ROWID;
CREATE TABLE strokes (
  number INTEGER PRIMARY KEY, cells_before INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE players (
  name TEXT PRIMARY KEY, x REAL, y REAL, z REAL, forward_x REAL, forward_y REAL, forward_z REAL, pitch REAL,
  sun_longitude REAL, flying INTEGER, dwelling INTEGER) WITHOUT ROWID;
INSERT INTO state VALUES (0, 0, 0, 0, 0, 0, 0);
)";

// What format 2 has besides.
constexpr const char* schema_2 = R"(
CREATE TABLE own_materials (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL, colour INTEGER NOT NULL, roughness REAL NOT NULL,
  bumpiness REAL NOT NULL, on_cliffs INTEGER NOT NULL, plant INTEGER NOT NULL, metal INTEGER NOT NULL);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE journal (
  id INTEGER PRIMARY KEY, author TEXT NOT NULL, time INTEGER NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE heightmap (part INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE INDEX journal_by_author ON journal (author);
PRAGMA user_version = 2;
)";

constexpr const char* layer_schema = R"(
CREATE TABLE layers (
  name TEXT PRIMARY KEY, version INTEGER NOT NULL, hash INTEGER NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE pieces (
  layer TEXT, patch INTEGER, x INTEGER, y INTEGER, z INTEGER, place INTEGER,
  checksum INTEGER NOT NULL, data BLOB NOT NULL,
  PRIMARY KEY (layer, patch, x, y, z, place)) WITHOUT ROWID;
)";

// The row with no name holds the XOR of all the others' checksums, so that a missing one is noticed.
constexpr const char* record_schema = R"(
CREATE TABLE records (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO records VALUES ('', 0, x'');
)";

fs::path beside(fs::path path, const char* suffix) { return path.concat(suffix); }

bool has_log(const fs::path& path) {
  std::error_code missing;
  const auto size = fs::file_size(beside(fs::canonical(path, missing), "-wal"), missing);
  return !missing && size > 0;
}

// SQLite gives the side files that it makes the world's own permissions, and only a connection that can write removes
// them. So one that cannot write must make none, or they would keep the world's next writer out.
SqliteDatabase::Mode mode_for(const fs::path& path, bool logged) {
  const fs::path real = fs::canonical(path);
  const std::array sides = {beside(real, "-wal"), beside(real, "-shm")};
  std::error_code failure;
  for (const fs::path& side : sides) {
    if (is_writable(real) && !is_writable(side))
      fs::permissions(side, fs::perms::owner_write, fs::perm_options::add, failure);
  }
  const bool has_both = fs::exists(sides[0], failure) && fs::exists(sides[1], failure);
  if (has_both || (is_writable(real) && is_writable(real.parent_path()))) return SqliteDatabase::Mode::open;
  return logged ? SqliteDatabase::Mode::frozen_with_log : SqliteDatabase::Mode::frozen;
}

void sync(const fs::path& path, const fs::path& world) {
  if (const int failure = sync_to_disk(path); failure != 0) throw write_failure(world, failure);
}

// Builds a database under another name, and gives it its own only when it is whole.
template <typename Fill>
void make_database(const fs::path& path, Fill&& fill) {
  std::error_code failure;
  const auto refuse_if_taken = [&] {
    if (!fs::exists(fs::symlink_status(path, failure))) return;
    throw Error(fmt::format("{}: already exists, and is never overwritten; choose another name", path.string()));
  };
  refuse_if_taken();
  if (!path.has_filename()) throw Error(fmt::format("'{}' is not a name for a world", path.string()));
  const WriterLock lock(path);
  refuse_if_taken();
  struct Partial {
    fs::path path;
    ~Partial() { clear(); }
    void clear() const {
      std::error_code missing;
      for (const char* suffix : {"", "-journal", "-wal", "-shm"}) fs::remove(beside(path, suffix), missing);
    }
  } const partial = {beside(path, "-partial")};
  partial.clear();
  {
    SqliteDatabase database(partial.path, path.string(), SqliteDatabase::Mode::create);
    fill(database);
    database.run("PRAGMA journal_mode = WAL");
  }
  sync(partial.path, path);
  // A log left by an earlier world of this name would be replayed into this one. It may still be wanted, so it is kept.
  fs::rename(beside(path, "-wal"), beside(path, "-wal.orphan"), failure);
  fs::remove(beside(path, "-shm"), failure);
  fs::rename(partial.path, path, failure);
  if (failure) throw Error(fmt::format("{}: cannot write: {}", path.string(), failure.message()));
  sync(fs::absolute(path).parent_path(), path);
}

void check_identity(const SqliteDatabase& database, std::int64_t application, std::int64_t version) {
  if (application != application_id)
    throw database.error("is not a Terrella world: it is some other program's database");
  require_known_format(database, version);
  if (version < 1) throw database.error("the file is corrupt: it has no format version; restore it from a backup");
}

// Looks at the header before SQLite does, since SQLite may repair or tidy what it opens.
void check_header(const SqliteDatabase& database, std::uintmax_t size, bool logged) {
  if (size == 0) throw database.error("is empty, not a Terrella world");
  std::array<std::uint8_t, 100> header{};
  database.read_raw(header);
  constexpr std::string_view magic("SQLite format 3\0", 16);
  if (std::memcmp(header.data(), magic.data(), std::min<std::size_t>(size, magic.size())) != 0) {
    throw database.error("is not a Terrella world");
  }
  const auto word = [&header](std::size_t at) {
    return std::uint32_t(header[at]) << 24 | std::uint32_t(header[at + 1]) << 16 | std::uint32_t(header[at + 2]) << 8 |
           header[at + 3];
  };
  if (size >= header.size()) check_identity(database, word(68), word(60));
  // While there is a log, the file may rightly be shorter than its header says.
  const std::uintmax_t expected = std::uintmax_t{word(16) >> 16} * word(28);
  if (size < header.size() || (size < expected && !logged)) {
    throw database.error(fmt::format("is truncated: only {} bytes of it are left; restore it from a backup", size));
  }
}

}  // namespace

void create_world_file(const fs::path& path, const std::function<void(SqliteDatabase&)>& fill) {
  make_database(path, [&fill](SqliteDatabase& database) {
    database.run_script(fmt::format("PRAGMA application_id = {}; BEGIN; {}{}", application_id, schema, schema_2));
    fill(database);
    database.commit();
  });
}

void create_world_file(const fs::path& path, const Planet& planet) {
  validate(planet);
  create_world_file(path, [&planet](SqliteDatabase& database) { write_planet(database, planet); });
}

void backup_world_file(const fs::path& path, const fs::path& copy) {
  WorldConnection source = connect_to_world(path);
  make_database(copy, [&source](SqliteDatabase& target) { source.database.copy_to(target); });
}

WorldConnection connect_to_world(const fs::path& path) {
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(path, failure);
  if (failure) {
    const bool missing = failure == std::errc::no_such_file_or_directory;
    throw Error(fmt::format("{}: cannot open: {}{}", path.string(), failure.message(),
                            missing ? "; 'terrella new' makes a world" : ""));
  }
  const bool logged = has_log(path);
  SqliteDatabase database(path, path.string(), mode_for(path, logged));
  // A writer may finish its log at any moment, so the file is measured again, after the log was looked for.
  check_header(database, std::max(size, fs::file_size(path)), logged || has_log(path));

  database.allow_checkpoint(!logged);
  const auto number = [&database](const char* sql) {
    Query row = database.query(sql);
    return row.next() ? row.integer(0) : 0;
  };
  const std::int64_t version = number("PRAGMA user_version");
  check_identity(database, number("PRAGMA application_id"), version);
  PlanetRecord planet = read_planet(database);
  return {std::move(database), std::move(planet), int(version)};
}

std::pair<PlanetRecord::Values, std::vector<std::uint8_t>> glance_at_world(const std::filesystem::path& path,
                                                                           std::string_view record) {
  WorldConnection world = connect_to_world(path);
  world.database.allow_checkpoint(true);
  if (!world.database.has_table("records")) return {world.planet.values, {}};
  Query row = world.database.query("SELECT data FROM records WHERE name = ?", record);
  if (!row.next()) return {world.planet.values, {}};
  return {world.planet.values, {row.blob(0).begin(), row.blob(0).end()}};
}

std::vector<std::string> find_faults_in_layout(SqliteDatabase& world, int format_version) {
  std::vector<std::string> faults;
  // SQLite reads a file with a later version here, but will not write it.
  constexpr std::size_t write_version = 18;
  std::array<std::uint8_t, write_version + 1> header{};
  world.read_raw(header);
  if (header[write_version] > 2) faults.emplace_back("its header is damaged");

  SqliteDatabase model("memory", "a database in memory", SqliteDatabase::Mode::memory);
  model.run_script(fmt::format("{}{}{}{}", schema, format_version > 1 ? schema_2 : "",
                               (world.has_table("layers") || world.has_table("pieces")) ? layer_schema : "",
                               world.has_table("records") ? record_schema : ""));
  for (Query wanted = model.query("SELECT name, sql FROM sqlite_schema WHERE type = 'table'"); wanted.next();) {
    Query found = world.query("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ?", wanted.text(0));
    if (!found.next() || found.text(0) != wanted.text(1))
      faults.push_back(fmt::format("the definition of its table '{}' is damaged", wanted.text(0)));
  }
  return faults;
}

void add_layer_tables(SqliteDatabase& world) {
  if (!world.has_table("layers")) world.run_script(layer_schema);
}

void add_record_table(SqliteDatabase& world) {
  if (!world.has_table("records")) world.run_script(record_schema);
}

void upgrade_world(WorldConnection& world) {
  if (std::exchange(world.format_version, world_format_version) == 1)
    world.database.run_script(fmt::format("BEGIN IMMEDIATE; {} COMMIT", schema_2));
}

}  // namespace terrella
