#include "store/sqlite/sqlite_store.hpp"

#include <fmt/format.h>

#include <mutex>

#include "base/os/writer_lock.hpp"
#include "store/sqlite/checksums.hpp"
#include "store/sqlite/material_finish.hpp"
#include "store/sqlite/sqlite_writer.hpp"

namespace terrella {
namespace {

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
  std::optional<Stroke> stroke = decode_stroke(row.blob(3));
  if (!stroke) return std::nullopt;
  stroke->number = row.integer(0);
  stroke->cells_before = row.integer(1);
  return stroke;
}

ChunkKey piece_key_in(const Query& row) {
  const auto place = int(row.integer(5));
  const Int3 within = Int3(place, place >> area_level, place >> 2 * area_level) & ((1 << area_level) - 1);
  return ChunkKey::of(int(row.integer(1)), 0,
                      Int3(row.integer(2), row.integer(3), row.integer(4)) << area_level | within);
}

bool holds_sound_piece(const Query& row) {
  return std::uint64_t(row.integer(6)) == hash_piece(std::string(row.text(0)), piece_key_in(row), row.blob(7));
}

bool holds_sound_record(const Query& row) { return row.integer(1) == record_checksum(row.text(0), row.blob(2)); }

std::optional<JournalEntry> journal_entry_in(const Query& row) {
  std::optional<Edit> edit =
      row.integer(3) == checksum({row.integer(2)}, row.blob(4)) ? decode_edit(row.blob(4)) : std::nullopt;
  if (!edit) return std::nullopt;
  return JournalEntry{row.integer(0), std::string(row.text(1)), row.integer(2), std::move(*edit)};
}

class SqliteStore final : public WorldStore {
 public:
  SqliteStore(const std::filesystem::path& path, Access access, const GeneratorCatalogue& catalogue)
      : SqliteStore(connect_to_world(path), catalogue) {
    reader_.allow_checkpoint(true);
    reader_.run("PRAGMA query_only = ON");
    if (access == Access::read) {
      // One transaction for the store's whole life gives it one moment's world.
      reader_.run("BEGIN");
      load_edit_totals();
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

  EditTotals load_edit_totals() override {
    const std::scoped_lock turn(reading_);
    Query row = reader_.query("SELECT * FROM state");
    if (!row.next()) throw damage("its record of edits is missing");
    const EditTotals state = {std::uint64_t(row.integer(1)), row.integer(2), row.integer(3), row.integer(4),
                              row.integer(5)};
    if (row.integer(6) != checksum(state)) throw damage("its record of edits is damaged");
    return state;
  }

  std::vector<EditRecord> load_roots(int level) override {
    const std::scoped_lock turn(reading_);
    std::vector<EditRecord> roots;
    for (Query row = reader_.query("SELECT * FROM chunks WHERE level = ?", level); row.next();) {
      roots.push_back(sound_record_in(row));
    }
    if (std::ssize(roots) != load_edit_totals().roots)
      throw damage(fmt::format("a chunk of level {} is missing", level));
    return roots;
  }

  EditRecord load(const ChunkKey& key) override {
    const std::scoped_lock turn(reading_);
    Query row = select(key);
    if (!row.next()) throw damage(describe(key) + " is missing");
    return sound_record_in(row);
  }

  std::optional<Stroke> load_stroke(std::int64_t number) override {
    const std::scoped_lock turn(reading_);
    Query row = reader_.query("SELECT * FROM strokes WHERE number = ?", number);
    if (!row.next()) return std::nullopt;
    std::optional<Stroke> stroke = stroke_in(row);
    if (!stroke) throw damage(fmt::format("edit {} in its history is damaged", number + 1));
    return stroke;
  }

  std::optional<PlayerRecord> load_player(const std::string& name) override {
    const std::scoped_lock turn(reading_);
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
    const std::scoped_lock turn(reading_);
    Palette palette;
    if (format_version_ < 2) return palette;
    for (Query row = reader_.query("SELECT * FROM own_materials"); row.next();) {
      const auto channel = [&row](int shift) { return std::uint8_t(row.integer(2) >> shift); };
      MaterialInfo info = {std::string(row.text(1)), {channel(16), channel(8), channel(0)},  float(row.real(3)),
                           float(row.real(4)),       Material(std::uint8_t(row.integer(5))), row.integer(6) != 0,
                           row.integer(7) != 0};
      if (const auto finish = from_bytes<MaterialFinish>(read_record(MaterialFinish::record_for(info))))
        std::tie(info.glow, info.clarity, info.textured_like) =
            std::tuple(finish->glow, finish->clarity, Material(finish->textured_like));
      try {
        palette.define(Material(std::uint8_t(row.integer(0))), info);
      } catch (const UsageError& fault) {
        throw damage(fmt::format("a material is damaged ({})", fault.what()));
      }
    }
    return palette;
  }

  std::map<std::string, std::string> load_notes() override {
    const std::scoped_lock turn(reading_);
    std::map<std::string, std::string> notes;
    if (format_version_ < 2) return notes;
    for (Query row = reader_.query("SELECT * FROM notes"); row.next();) notes.emplace(row.text(0), row.text(1));
    return notes;
  }

  std::optional<JournalSpan> find_journal_span(const std::string& author, std::int64_t since) override {
    const std::scoped_lock turn(reading_);
    Query row = reader_.query("SELECT min(id), max(id), count(*) FROM journal WHERE author = ? AND time >= ?",
                              std::string_view(author), since);
    if (!row.next() || row.integer(2) == 0) return std::nullopt;
    return JournalSpan{row.integer(0), row.integer(1)};
  }

  std::optional<JournalEntry> load_journal_entry(std::int64_t from) override {
    const std::scoped_lock turn(reading_);
    Query row = reader_.query("SELECT * FROM journal WHERE id >= ? ORDER BY id LIMIT 1", from);
    if (!row.next()) return std::nullopt;
    std::optional<JournalEntry> entry = journal_entry_in(row);
    if (!entry) throw damage("its journal is damaged");
    return entry;
  }

  std::vector<LayerTotals> load_layers() override {
    const std::scoped_lock turn(reading_);
    std::vector<LayerTotals> layers;
    if (!has_layer_tables(reader_)) return layers;
    for (Query row = reader_.query("SELECT * FROM layers"); row.next();) {
      layers.push_back({std::string(row.text(0)), int(row.integer(1)), std::uint64_t(row.integer(2))});
      if (row.integer(3) != checksum(layers.back())) throw damage("its list of layers is damaged");
    }
    return layers;
  }

  void load_pieces(const std::string& layer, const ChunkKey& area, const PieceVisitor& visit) override {
    const std::scoped_lock turn(reading_);
    if (!has_layer_tables(reader_)) return;
    for (Query row = reader_.query("SELECT * FROM pieces WHERE layer = ? AND patch = ? AND x = ? AND y = ? AND z = ?",
                                   std::string_view(layer), int{area.patch}, area.x, area.y, area.z);
         row.next();) {
      if (!holds_sound_piece(row)) throw damage(describe(layer, piece_key_in(row)) + " is damaged");
      visit(piece_key_in(row), row.blob(7));
    }
  }

  Bytes load_record(const std::string& name) override {
    const std::scoped_lock turn(reading_);
    return read_record(name);
  }

  std::vector<std::string> list_records(const std::string& prefix) override {
    const std::scoped_lock turn(reading_);
    std::vector<std::string> names;
    if (!has_record_table(reader_)) return names;
    for (Query row = reader_.query("SELECT name FROM records WHERE name >= ? ORDER BY name", std::string_view(prefix));
         row.next() && row.text(0).starts_with(prefix);)
      names.emplace_back(row.text(0));
    return names;
  }

  bool has_players() override {
    const std::scoped_lock turn(reading_);
    return reader_.query("SELECT 1 FROM players").next();
  }

  void save(const SaveBatch& batch) override {
    if (!writer_) throw reader_.error("was opened only to be read");
    write_batch(*writer_, batch);
  }

  void read_consistently(const std::function<void()>& work) override {
    const std::scoped_lock turn(reading_);
    // A store that only reads is in one transaction already.
    if (!writer_) return work();
    reader_.run("BEGIN");
    try {
      work();
    } catch (...) {
      reader_.roll_back();
      throw;
    }
    reader_.roll_back();
  }

  void verify_container(Faults& faults) override {
    const std::scoped_lock turn(reading_);
    std::ranges::move(find_faults_in_layout(reader_, format_version_), std::back_inserter(faults));
    for (Query row = reader_.query("PRAGMA integrity_check(5)"); row.next();) {
      if (row.text(0) != "ok") faults.push_back(fmt::format("the database is corrupt ({})", row.text(0)));
    }
    if (has_layer_tables(reader_) &&
        reader_.query("SELECT 1 FROM pieces WHERE layer NOT IN (SELECT name FROM layers)").next())
      faults.emplace_back("a layer is missing from its list of layers");
  }

  void verify_chunks(Faults& faults, const std::function<void(const EditRecord&)>& visit) override {
    const std::scoped_lock turn(reading_);
    for (Query row = reader_.query("SELECT * FROM chunks"); row.next();) {
      const std::optional<EditRecord> record = record_in(row);
      if (!record) {
        faults.push_back(describe(key_in(row)) + " is damaged");
        continue;
      }
      visit(*record);
      for (int octant = 0; octant < 8; ++octant) {
        const ChunkKey child = record->key.child(octant);
        if (has_octant(record->children, octant) && !select(child).next())
          faults.push_back(describe(child) + " is missing");
      }
    }
  }

  void verify_strokes(Faults& faults) override {
    const std::scoped_lock turn(reading_);
    for (Query row = reader_.query("SELECT * FROM strokes"); row.next();) {
      if (!stroke_in(row)) faults.push_back(fmt::format("edit {} in its history is damaged", row.integer(0) + 1));
    }
  }

  void verify_journal(Faults& faults) override {
    const std::scoped_lock turn(reading_);
    if (format_version_ < 2) return;
    for (Query row = reader_.query("SELECT * FROM journal"); row.next();) {
      if (!journal_entry_in(row)) faults.push_back(fmt::format("entry {} in its journal is damaged", row.integer(0)));
    }
  }

  void verify_records(Faults& faults) override {
    const std::scoped_lock turn(reading_);
    if (!has_record_table(reader_)) return;
    const std::size_t faults_before = faults.size();
    std::int64_t all = 0;
    for (Query row = reader_.query("SELECT * FROM records"); row.next(); all ^= row.integer(1)) {
      if (!row.text(0).empty() && !holds_sound_record(row))
        faults.push_back(fmt::format("its record '{}' is damaged", row.text(0)));
    }
    if (all != 0 && faults.size() == faults_before) faults.emplace_back("one of its records is missing");
  }

  void verify_pieces(const std::string& layer, Faults& faults, const PieceVisitor& visit) override {
    const std::scoped_lock turn(reading_);
    if (!has_layer_tables(reader_)) return;
    for (Query row = reader_.query("SELECT * FROM pieces WHERE layer = ?", std::string_view(layer)); row.next();) {
      if (holds_sound_piece(row)) {
        visit(piece_key_in(row), row.blob(7));
      } else {
        faults.push_back(describe(layer, piece_key_in(row)) + " is damaged");
      }
    }
  }

 private:
  Bytes read_record(const std::string& name) {
    if (!has_record_table(reader_)) return {};
    Query row = reader_.query("SELECT * FROM records WHERE name = ?", std::string_view(name));
    if (!row.next()) return {};
    if (!holds_sound_record(row)) throw damage(fmt::format("its record '{}' is damaged", name));
    return {row.blob(2).begin(), row.blob(2).end()};
  }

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

  std::optional<WriterLock> lock_;  // First, so that it is held until both connections have closed.
  std::optional<Database> writer_;
  Planet planet_;
  int format_version_;
  Database reader_;
  std::recursive_mutex reading_;  // For `reader_`. Saving never holds it.
};

}  // namespace

std::unique_ptr<WorldStore> open_sqlite_store(const std::filesystem::path& path, Access access,
                                              const GeneratorCatalogue& catalogue) {
  return std::make_unique<SqliteStore>(path, access, catalogue);
}

}  // namespace terrella
