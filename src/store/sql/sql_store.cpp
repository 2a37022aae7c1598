#include "store/sql/sql_store.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <set>

#include "store/sql/checksums.hpp"
#include "store/sql/material_finish.hpp"
#include "store/sql/row_reading.hpp"

namespace terrella {

void SqlStore::hold_snapshot() {
  reader().begin_snapshot();
  holds_snapshot_ = true;
  SqlStore::load_edit_totals();
}

Error SqlStore::damage(const std::string& what) { return reader().error(what + "; restore the world from a backup"); }

EditRecord SqlStore::sound_record(const ChunkKey& key, const std::optional<ChunkRow>& row) {
  std::optional<EditRecord> record = row ? decode_chunk(*row) : std::nullopt;
  if (!record) throw damage(describe(key) + " is damaged");
  return std::move(*record);
}

EditTotals SqlStore::load_edit_totals() {
  const std::scoped_lock turn(reading_);
  Query row = reader().query("SELECT * FROM state");
  if (!row.next()) throw damage("its record of edits is missing");
  const std::optional<EditTotals> totals = totals_in(row);
  if (!totals) throw damage("its record of edits is damaged");
  return *totals;
}

std::vector<EditRecord> SqlStore::load_roots(int level) {
  const std::scoped_lock turn(reading_);
  std::vector<EditRecord> roots;
  for (Query row = reader().query("SELECT * FROM chunks WHERE level = ?", level); row.next();) {
    roots.push_back(sound_record(chunk_key_in(row), chunk_in(row)));
  }
  if (std::ssize(roots) != SqlStore::load_edit_totals().roots)
    throw damage(fmt::format("a chunk of level {} is missing", level));
  return roots;
}

EditRecord SqlStore::load(const ChunkKey& key) {
  const std::scoped_lock turn(reading_);
  Query row = reader().query("SELECT * FROM chunks WHERE level = ? AND patch = ? AND x = ? AND y = ? AND z = ?",
                             key.level, key.patch, key.x, key.y, key.z);
  if (!row.next()) throw damage(describe(key) + " is missing");
  return sound_record(chunk_key_in(row), chunk_in(row));
}

std::optional<Stroke> SqlStore::load_stroke(std::int64_t number) {
  const std::scoped_lock turn(reading_);
  Query row = reader().query("SELECT * FROM strokes WHERE number = ?", number);
  if (!row.next()) return std::nullopt;
  std::optional<Stroke> stroke = stroke_in(row);
  if (!stroke) throw damage(fmt::format("edit {} in its history is damaged", number + 1));
  return stroke;
}

std::optional<PlayerRecord> SqlStore::load_player(const std::string& name) {
  const std::scoped_lock turn(reading_);
  Query row = reader().query("SELECT * FROM players WHERE name = ?", name);
  return row.next() ? player_in(row) : std::nullopt;
}

Palette SqlStore::load_palette() {
  const std::scoped_lock turn(reading_);
  Palette palette;
  if (format_version_ < 2) return palette;
  for (Query row = reader().query("SELECT * FROM own_materials"); row.next();) {
    const auto channel = [&row](int shift) { return std::uint8_t(row.integer(2) >> shift); };
    MaterialInfo info = {std::string(row.text(1)), {channel(16), channel(8), channel(0)},  float(row.real(3)),
                         float(row.real(4)),       Material(std::uint8_t(row.integer(5))), row.integer(6) != 0,
                         row.integer(7) != 0};
    if (const auto finish = from_bytes<MaterialFinish>(load_record(MaterialFinish::record_for(info))))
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

std::map<std::string, std::string> SqlStore::load_notes() {
  const std::scoped_lock turn(reading_);
  std::map<std::string, std::string> notes;
  if (format_version_ < 2) return notes;
  for (Query row = reader().query("SELECT * FROM notes"); row.next();) notes.emplace(row.text(0), row.text(1));
  return notes;
}

std::optional<JournalSpan> SqlStore::find_journal_span(const std::string& author, std::int64_t since) {
  const std::scoped_lock turn(reading_);
  Query row =
      reader().query("SELECT min(id), max(id), count(*) FROM journal WHERE author = ? AND time >= ?", author, since);
  if (!row.next() || row.integer(2) == 0) return std::nullopt;
  return JournalSpan{row.integer(0), row.integer(1)};
}

std::optional<JournalEntry> SqlStore::load_journal_entry(std::int64_t from) {
  const std::scoped_lock turn(reading_);
  Query row = reader().query("SELECT * FROM journal WHERE id >= ? ORDER BY id LIMIT 1", from);
  if (!row.next()) return std::nullopt;
  std::optional<JournalEntry> entry = journal_entry_in(row);
  if (!entry) throw damage("its journal is damaged");
  return entry;
}

std::vector<LayerTotals> SqlStore::load_layers() {
  const std::scoped_lock turn(reading_);
  std::vector<LayerTotals> layers;
  if (!reader().has_table("pieces")) return layers;
  for (Query row = reader().query("SELECT * FROM layers"); row.next();) {
    layers.push_back({std::string(row.text(0)), int(row.integer(1)), std::uint64_t(row.integer(2))});
    if (row.integer(3) != checksum(layers.back())) throw damage("its list of layers is damaged");
  }
  return layers;
}

void SqlStore::load_pieces(const std::string& layer, const ChunkKey& area, const PieceVisitor& visit) {
  const std::scoped_lock turn(reading_);
  if (!reader().has_table("pieces")) return;
  for (Query row = reader().query("SELECT * FROM pieces WHERE layer = ? AND patch = ? AND x = ? AND y = ? AND z = ?",
                                  layer, area.patch, area.x, area.y, area.z);
       row.next();) {
    if (!holds_sound_piece(row)) throw damage(describe(layer, piece_key_in(row)) + " is damaged");
    visit(piece_key_in(row), row.blob(7));
  }
}

Bytes SqlStore::load_record(const std::string& name) {
  const std::scoped_lock turn(reading_);
  if (!reader().has_table("records")) return {};
  Query row = reader().query("SELECT * FROM records WHERE name = ?", name);
  if (!row.next()) return {};
  if (!holds_sound_record(row)) throw damage(fmt::format("its record '{}' is damaged", name));
  return {row.blob(2).begin(), row.blob(2).end()};
}

std::vector<std::string> SqlStore::list_records(const std::string& prefix) {
  const std::scoped_lock turn(reading_);
  std::vector<std::string> names;
  if (!reader().has_table("records")) return names;
  for (Query row = reader().query("SELECT name FROM records WHERE name >= ? AND name < ? ORDER BY name", prefix,
                                  prefix + "\xff");
       row.next();)
    names.emplace_back(row.text(0));
  return names;
}

bool SqlStore::has_players() {
  const std::scoped_lock turn(reading_);
  return reader().query("SELECT 1 FROM players LIMIT 1").next();
}

void SqlStore::read_consistently(const std::function<void()>& work) {
  const std::scoped_lock turn(reading_);
  if (holds_snapshot_) return work();
  reader().begin_snapshot();
  try {
    work();
  } catch (...) {
    reader().roll_back();
    throw;
  }
  reader().roll_back();
}

void SqlStore::verify_container(Faults& faults) {
  const std::scoped_lock turn(reading_);
  if (reader().has_table("pieces") &&
      reader().query("SELECT 1 FROM pieces WHERE layer NOT IN (SELECT name FROM layers) LIMIT 1").next())
    faults.emplace_back("a layer is missing from its list of layers");
}

void SqlStore::verify_chunks(Faults& faults, const std::function<void(const EditRecord&)>& visit) {
  const std::scoped_lock turn(reading_);
  // Parents come first, and list the children that are still to come.
  absl::flat_hash_set<ChunkKey> awaited;
  for (Query row = reader().scan("SELECT * FROM chunks ORDER BY level DESC, patch DESC, x DESC, y DESC, z DESC");
       row.next();) {
    const ChunkKey key = chunk_key_in(row);
    awaited.erase(key);
    const std::optional<ChunkRow> stored = chunk_in(row);
    const std::optional<EditRecord> record = stored ? decode_chunk(*stored) : std::nullopt;
    if (!record) {
      faults.push_back(describe(key) + " is damaged");
      continue;
    }
    visit(*record);
    for (int octant = 0; octant < 8; ++octant) {
      if (has_octant(record->children, octant)) awaited.insert(key.child(octant));
    }
  }
  for (const ChunkKey& key : std::set(awaited.begin(), awaited.end())) faults.push_back(describe(key) + " is missing");
}

void SqlStore::verify_strokes(Faults& faults) {
  const std::scoped_lock turn(reading_);
  for (Query row = reader().scan("SELECT * FROM strokes"); row.next();) {
    if (!stroke_in(row)) faults.push_back(fmt::format("edit {} in its history is damaged", row.integer(0) + 1));
  }
}

void SqlStore::verify_journal(Faults& faults) {
  const std::scoped_lock turn(reading_);
  if (format_version_ < 2) return;
  for (Query row = reader().scan("SELECT * FROM journal"); row.next();) {
    if (!journal_entry_in(row)) faults.push_back(fmt::format("entry {} in its journal is damaged", row.integer(0)));
  }
}

void SqlStore::verify_records(Faults& faults) {
  const std::scoped_lock turn(reading_);
  if (!reader().has_table("records")) return;
  const std::size_t faults_before = faults.size();
  std::int64_t all = 0;
  for (Query row = reader().scan("SELECT * FROM records"); row.next(); all ^= row.integer(1)) {
    if (!row.text(0).empty() && !holds_sound_record(row))
      faults.push_back(fmt::format("its record '{}' is damaged", row.text(0)));
  }
  if (all != 0 && faults.size() == faults_before) faults.emplace_back("one of its records is missing");
}

void SqlStore::verify_pieces(const std::string& layer, Faults& faults, const PieceVisitor& visit) {
  const std::scoped_lock turn(reading_);
  if (!reader().has_table("pieces")) return;
  for (Query row = reader().scan("SELECT * FROM pieces WHERE layer = ?", layer); row.next();) {
    if (holds_sound_piece(row)) {
      visit(piece_key_in(row), row.blob(7));
    } else {
      faults.push_back(describe(layer, piece_key_in(row)) + " is damaged");
    }
  }
}

}  // namespace terrella
