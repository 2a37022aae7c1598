#include "store/sqlite/sqlite_store.hpp"

#include <fmt/format.h>

#include <thread>

#include "base/hash.hpp"
#include "base/os/writer_lock.hpp"
#include "base/stopwatch.hpp"
#include "store/codec.hpp"

namespace terrella {
namespace {

// A checksum covers a row's key too, so a sound row in the wrong place is caught.
std::int64_t checksum(std::initializer_list<std::int64_t> numbers, std::span<const std::uint8_t> data) {
  std::uint64_t seed = 0;
  for (const std::int64_t number : numbers) seed = mix(seed, std::uint64_t(number));
  return std::int64_t(hash_bytes(seed, data));
}

std::int64_t checksum(const ChunkKey& key, std::int64_t children, std::span<const std::uint8_t> data) {
  return checksum({key.level, key.patch, key.x, key.y, key.z, children}, data);
}

std::int64_t checksum(const EditTotals& state) {
  return state == EditTotals()
             ? 0
             : checksum({std::int64_t(state.edit_hash), state.edits, state.cells, state.redo_end, state.roots}, {});
}

// These read a row of SELECT * from their table.
ChunkKey key_in(const Query& row) {
  return ChunkKey::of(int(row.integer(1)), int(row.integer(0)), Int3(row.integer(2), row.integer(3), row.integer(4)));
}

std::optional<EditRecord> record_in(const Query& row) {
  if (row.integer(7) != checksum(key_in(row), row.integer(5), row.blob(6))) return std::nullopt;
  EditRecord record = {key_in(row), nullptr, std::uint8_t(row.integer(5))};
  if (row.blob(6).empty()) return record;
  const std::optional<Overlay> overlay = decode_overlay(row.blob(6));
  if (!overlay) return std::nullopt;
  record.overlay = std::make_shared<Overlay>(*overlay);
  return record;
}

std::optional<Stroke> stroke_in(const Query& row) {
  if (row.integer(2) != checksum({row.integer(0), row.integer(1)}, row.blob(3))) return std::nullopt;
  std::optional<Edit> edit = decode_edit(row.blob(3));
  if (!edit) return std::nullopt;
  return Stroke{row.integer(0), row.integer(1), std::move(*edit)};
}

std::optional<JournalEntry> journal_entry_in(const Query& row) {
  std::optional<Edit> edit =
      row.integer(3) == checksum({row.integer(2)}, row.blob(4)) ? decode_edit(row.blob(4)) : std::nullopt;
  if (!edit) return std::nullopt;
  return JournalEntry{row.integer(0), std::string(row.text(1)), row.integer(2), std::move(*edit)};
}

// On a shared core, a save hands the core back between rows, so that it stretches a tick by far less than a time slice.
// One that is running late stops doing so.
class SaveYielder {
 public:
  void give_way() {
    if (turn_.seconds() < 0.0002 || whole_.seconds() > 0.25) return;
    std::this_thread::yield();
    turn_ = {};
  }

 private:
  Stopwatch whole_;
  Stopwatch turn_;
};

class SqliteStore final : public WorldStore {
 public:
  SqliteStore(const std::filesystem::path& path, Access access, const GeneratorCatalogue& catalogue)
      : SqliteStore(connect_to_world(path), catalogue) {
    reader_.allow_checkpoint(true);
    reader_.run("PRAGMA query_only = ON");
    if (access == Access::read) {
      // One transaction for the store's whole life gives it one moment's world.
      reader_.run("BEGIN");
      load_state();
      return;
    }
    lock_.emplace(path);
    WorldConnection writer = connect_to_world(path);
    if (!writer.database.reserve()) throw WriterLock::refusal(path);
    upgrade_world(writer);
    format_version_ = writer.format_version;
    writer_.emplace(std::move(writer.database)).allow_checkpoint(true);
    writer_->run_script(
        "PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -32768;"
        "BEGIN IMMEDIATE; ROLLBACK");
  }

  const Planet& planet() const override { return planet_; }
  int format_version() const override { return format_version_; }

  EditTotals load_state() override {
    Query row = reader_.query("SELECT * FROM state");
    if (!row.next()) throw damage("its record of edits is missing");
    const EditTotals state = {std::uint64_t(row.integer(1)), row.integer(2), row.integer(3), row.integer(4),
                              row.integer(5)};
    if (row.integer(6) != checksum(state)) throw damage("its record of edits is damaged");
    return state;
  }

  std::vector<EditRecord> load_roots(int level) override {
    std::vector<EditRecord> roots;
    for (Query row = reader_.query("SELECT * FROM chunks WHERE level = ?", level); row.next();) {
      roots.push_back(sound_record_in(row));
    }
    if (std::ssize(roots) != load_state().roots) throw damage(fmt::format("a chunk of level {} is missing", level));
    return roots;
  }

  EditRecord load(const ChunkKey& key) override {
    Query row = select(key);
    if (!row.next()) throw damage(describe(key) + " is missing");
    return sound_record_in(row);
  }

  std::optional<Stroke> load_stroke(std::int64_t number) override {
    Query row = reader_.query("SELECT * FROM strokes WHERE number = ?", number);
    if (!row.next()) return std::nullopt;
    std::optional<Stroke> stroke = stroke_in(row);
    if (!stroke) throw damage(fmt::format("edit {} in its history is damaged", number + 1));
    return stroke;
  }

  std::optional<PlayerRecord> load_player(const std::string& name) override {
    Query row = reader_.query("SELECT * FROM players WHERE name = ?", std::string_view(name));
    if (!row.next()) return std::nullopt;
    const auto vector = [&row](int first) { return Vec3(row.real(first), row.real(first + 1), row.real(first + 2)); };
    const PlayerRecord player = {name,        vector(1),           vector(4),           row.real(7),
                                 row.real(8), row.integer(9) != 0, row.integer(10) != 0};
    // A player with no sensible place starts afresh, which loses nothing that they built.
    const bool sensible = glm::length(player.position) < 2e8 && glm::length(player.forward) < 2 &&
                          std::abs(player.pitch) < 2 && std::abs(player.sun_longitude) < 1e9;
    return sensible ? std::optional(player) : std::nullopt;
  }

  Palette load_palette() override {
    Palette palette;
    if (format_version_ < 2) return palette;
    for (Query row = reader_.query("SELECT * FROM own_materials"); row.next();) {
      const auto channel = [&row](int shift) { return std::uint8_t(row.integer(2) >> shift); };
      try {
        palette.define(Material(std::uint8_t(row.integer(0))), {std::string(row.text(1)),
                                                                {channel(16), channel(8), channel(0)},
                                                                float(row.real(3)),
                                                                float(row.real(4)),
                                                                Material(std::uint8_t(row.integer(5))),
                                                                row.integer(6) != 0,
                                                                row.integer(7) != 0});
      } catch (const UsageError& fault) {
        throw damage(fmt::format("a material is damaged ({})", fault.what()));
      }
    }
    return palette;
  }

  std::map<std::string, std::string> load_notes() override {
    std::map<std::string, std::string> notes;
    if (format_version_ < 2) return notes;
    for (Query row = reader_.query("SELECT * FROM notes"); row.next();) notes.emplace(row.text(0), row.text(1));
    return notes;
  }

  std::optional<JournalSpan> find_journal_span(const std::string& author, std::int64_t since) override {
    Query row = reader_.query("SELECT min(id), max(id), count(*) FROM journal WHERE author = ? AND time >= ?",
                              std::string_view(author), since);
    if (!row.next() || row.integer(2) == 0) return std::nullopt;
    return JournalSpan{row.integer(0), row.integer(1)};
  }

  std::optional<JournalEntry> load_journal_entry(std::int64_t from) override {
    Query row = reader_.query("SELECT * FROM journal WHERE id >= ? ORDER BY id LIMIT 1", from);
    if (!row.next()) return std::nullopt;
    std::optional<JournalEntry> entry = journal_entry_in(row);
    if (!entry) throw damage("its journal is damaged");
    return entry;
  }

  void save(const SaveBatch& batch) override {
    if (!writer_) throw reader_.error("was opened only to be read");
    try {
      SaveYielder yielder;
      writer_->run("BEGIN IMMEDIATE");
      write(*writer_, batch, yielder);
      write_records(*writer_, batch, yielder);
      writer_->run("COMMIT");
    } catch (...) {
      writer_->roll_back();
      throw;
    }
  }

  std::vector<std::string> verify(const std::function<void(const EditRecord&)>& visit) override {
    std::vector<std::string> faults = find_faults_in_layout(reader_, format_version_);
    for (Query row = reader_.query("SELECT * FROM chunks"); row.next();) {
      const std::optional<EditRecord> record = record_in(row);
      if (!record) {
        faults.push_back(describe(key_in(row)) + " is damaged");
        continue;
      }
      visit(*record);
      for (int octant = 0; octant < 8; ++octant) {
        const ChunkKey child = record->key.child(octant);
        if ((record->children >> octant & 1) != 0 && !select(child).next())
          faults.push_back(describe(child) + " is missing");
      }
    }
    for (Query row = reader_.query("SELECT * FROM strokes"); row.next();) {
      if (!stroke_in(row)) faults.push_back(fmt::format("edit {} in its history is damaged", row.integer(0) + 1));
    }
    if (format_version_ >= 2) {
      for (Query row = reader_.query("SELECT * FROM journal"); row.next();) {
        if (!journal_entry_in(row)) faults.push_back(fmt::format("entry {} in its journal is damaged", row.integer(0)));
      }
    }
    for (Query row = reader_.query("PRAGMA integrity_check(5)"); row.next();) {
      if (row.text(0) != "ok") faults.push_back(fmt::format("the database is corrupt ({})", row.text(0)));
    }
    return faults;
  }

 private:
  SqliteStore(WorldConnection connection, const GeneratorCatalogue& catalogue)
      : planet_(planet_of(connection, catalogue)),
        format_version_(connection.format_version),
        reader_(std::move(connection.database)) {}

  Error damage(const std::string& what) const { return reader_.error(what + "; restore the world from a backup"); }

  Query select(const ChunkKey& key) {
    return reader_.query("SELECT * FROM chunks WHERE level = ? AND patch = ? AND x = ? AND y = ? AND z = ?",
                         int{key.level}, int{key.patch}, key.x, key.y, key.z);
  }

  EditRecord sound_record_in(const Query& row) const {
    std::optional<EditRecord> record = record_in(row);
    if (!record) throw damage(describe(key_in(row)) + " is damaged");
    return std::move(*record);
  }

  static void write(Database& database, const SaveBatch& batch, SaveYielder& yielder) {
    const EditTotals& state = batch.state;
    database.run("REPLACE INTO state VALUES (0, ?, ?, ?, ?, ?, ?)", std::int64_t(state.edit_hash), state.edits,
                 state.cells, state.redo_end, state.roots, checksum(state));
    for (const auto& [key, record] : batch.records) {
      const Bytes data = record.overlay ? encode(*record.overlay) : Bytes();
      database.run("REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", int{key.level}, int{key.patch}, key.x, key.y,
                   key.z, int{record.children}, std::span(data), checksum(key, record.children, data));
      yielder.give_way();
    }
    for (const auto& [number, stroke] : batch.strokes) {
      const Bytes data = encode(stroke->edit);
      database.run("REPLACE INTO strokes VALUES (?, ?, ?, ?)", number, stroke->cells_before,
                   checksum({number, stroke->cells_before}, data), std::span(data));
      yielder.give_way();
    }
    std::int64_t oldest_kept = 0;
    for (Query row = database.query("SELECT number, cells_before FROM strokes ORDER BY number");
         row.next() && state.has_expired(row.integer(0), row.integer(1));) {
      oldest_kept = row.integer(0) + 1;
    }
    database.run("DELETE FROM strokes WHERE number < ?", oldest_kept);
    database.run("DELETE FROM strokes WHERE number >= ?", state.redo_end);
  }

  // All that is not terrain.
  static void write_records(Database& database, const SaveBatch& batch, SaveYielder& yielder) {
    for (const auto& [number, m] : batch.materials) {
      database.run("REPLACE INTO own_materials VALUES (?, ?, ?, ?, ?, ?, ?, ?)", int(number), std::string_view(m.name),
                   m.colour[0] << 16 | m.colour[1] << 8 | m.colour[2], double{m.roughness}, double{m.bumpiness},
                   int(m.on_cliffs), int{m.plant}, int{m.metal});
    }
    for (const auto& [name, note] : batch.notes) {
      database.run("DELETE FROM notes WHERE name = ?", std::string_view(name));
      if (!note.empty())
        database.run("INSERT INTO notes VALUES (?, ?)", std::string_view(name), std::string_view(note));
    }
    for (const JournalEntry& entry : batch.journal) {
      const Bytes data = encode(entry.edit);
      database.run("REPLACE INTO journal VALUES (nullif(?, 0), ?, ?, ?, ?)", entry.id, std::string_view(entry.author),
                   entry.time, checksum({entry.time}, data), std::span(data));
      yielder.give_way();
    }
    database.run("DELETE FROM journal WHERE id <= (SELECT max(id) FROM journal) - ?", journal_entries);
    for (const auto& [name, p] : batch.players) {
      database.run("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", std::string_view(name),
                   p.position.x, p.position.y, p.position.z, p.forward.x, p.forward.y, p.forward.z, p.pitch,
                   p.sun_longitude, int{p.flying}, int{p.dwelling});
    }
  }

  std::optional<WriterLock> lock_;  // First, so that it is held until both connections have closed.
  std::optional<Database> writer_;
  Planet planet_;
  int format_version_;
  Database reader_;
};

}  // namespace

std::string describe(const ChunkKey& key) {
  return fmt::format("the chunk at ({}, {}, {}) in patch {}, level {}", key.x, key.y, key.z, int{key.patch},
                     int{key.level});
}

std::unique_ptr<WorldStore> open_sqlite_store(const std::filesystem::path& path, Access access,
                                              const GeneratorCatalogue& catalogue) {
  return std::make_unique<SqliteStore>(path, access, catalogue);
}

}  // namespace terrella
