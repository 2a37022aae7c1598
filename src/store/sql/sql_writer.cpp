#include "store/sql/sql_writer.hpp"

#include <thread>

#include "base/stopwatch.hpp"
#include "store/sql/checksums.hpp"
#include "store/sql/material_finish.hpp"

namespace terrella {
namespace {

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

}  // namespace

void SqlWriter::write(const SaveBatch& batch) {
  SaveYielder yielder;
  batch.for_each([&](const SaveBatch::Write& write) {
    write(*this);
    yielder.give_way();
  });
  if (has_journalled_)
    database_.run("DELETE FROM journal WHERE id <= (SELECT max(id) FROM journal) - ?", journal_entries);
}

void SqlWriter::put_chunk(const EditRecord& record) { put_row(encode(record)); }

void SqlWriter::put_row(const ChunkRow& row) {
  const auto& [key, children, data] = row;
  database_.run(
      "INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (level, patch, x, y, z) DO UPDATE "
      "SET children = excluded.children, data = excluded.data, checksum = excluded.checksum",
      key.level, key.patch, key.x, key.y, key.z, children, data, checksum(key, children, data));
}

void SqlWriter::put_stroke(const Stroke& stroke) {
  const Bytes data = encode(stroke);
  database_.run(
      "INSERT INTO strokes VALUES (?, ?, ?, ?) ON CONFLICT (number) DO UPDATE "
      "SET cells_before = excluded.cells_before, checksum = excluded.checksum, data = excluded.data",
      stroke.number, stroke.cells_before, checksum({stroke.number, stroke.cells_before}, data), data);
}

void SqlWriter::put_edit_totals(const EditTotals& totals) {
  database_.run("UPDATE state SET edit_hash = ?, edits = ?, cells = ?, redo_end = ?, roots = ?, checksum = ?",
                totals.edit_hash, totals.edits, totals.cells, totals.redo_end, totals.roots, checksum(totals));
  database_.run("DELETE FROM strokes WHERE number >= ?", totals.redo_end);
  database_.run("DELETE FROM strokes WHERE number < ?", totals.edits - history_strokes);
  database_.run(
      "DELETE FROM strokes WHERE number < ? AND "
      "number < coalesce((SELECT number FROM strokes WHERE cells_before >= ? ORDER BY number LIMIT 1), ?)",
      totals.edits - 1, totals.cells - history_cells, totals.edits);
}

void SqlWriter::put_journal_entry(const JournalEntry& entry) {
  const Bytes data = encode(entry.edit);
  const std::int64_t sum = checksum({entry.time}, data);
  has_journalled_ = true;
  if (entry.id == 0) {
    database_.run("INSERT INTO journal (author, time, checksum, data) VALUES (?, ?, ?, ?)", entry.author, entry.time,
                  sum, data);
  } else {
    database_.run("UPDATE journal SET author = ?, time = ?, checksum = ?, data = ? WHERE id = ?", entry.author,
                  entry.time, sum, data, entry.id);
  }
}

void SqlWriter::put_player(const PlayerRecord& player) {
  const auto& [name, at, forward, pitch, sun_longitude, flying, dwelling] = player;
  database_.run("DELETE FROM players WHERE name = ?", name);
  database_.run("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", name, at.x, at.y, at.z, forward.x,
                forward.y, forward.z, pitch, sun_longitude, flying, dwelling);
}

void SqlWriter::put_material(Material number, const MaterialInfo& material) {
  const auto [red, green, blue] = material.colour;
  database_.run("DELETE FROM own_materials WHERE id = ? OR name = ?", int(number), material.name);
  database_.run("INSERT INTO own_materials VALUES (?, ?, ?, ?, ?, ?, ?, ?)", int(number), material.name,
                red << 16 | green << 8 | blue, material.roughness, material.bumpiness, int(material.on_cliffs),
                material.plant, material.metal);
  const MaterialFinish finish = {material.glow, material.clarity, std::uint8_t(material.textured_like)};
  if (const bool is_plain = finish == MaterialFinish(); !is_plain || database_.has_table("records"))
    put_record(MaterialFinish::record_for(material), is_plain ? Bytes() : to_bytes(finish));
}

void SqlWriter::put_note(const std::string& name, const std::string& text) {
  database_.run("DELETE FROM notes WHERE name = ?", name);
  if (!text.empty()) database_.run("INSERT INTO notes VALUES (?, ?)", name, text);
}

void SqlWriter::put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) {
  require_layer_tables();
  const ChunkKey area = key.ancestor(area_level);
  const Int3 within = key.index() - area.index() * (1 << area_level);
  const int place = within.x + (within.y << area_level) + (within.z << 2 * area_level);
  if (piece.empty()) {
    database_.run("DELETE FROM pieces WHERE layer = ? AND patch = ? AND x = ? AND y = ? AND z = ? AND place = ?", layer,
                  key.patch, area.x, area.y, area.z, place);
  } else {
    database_.run(
        "INSERT INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (layer, patch, x, y, z, place) DO UPDATE "
        "SET checksum = excluded.checksum, data = excluded.data",
        layer, key.patch, area.x, area.y, area.z, place, hash_piece(layer, key, piece), piece);
  }
}

void SqlWriter::put_record(const std::string& name, const Bytes& record) {
  require_record_table();
  const std::int64_t own = record.empty() ? 0 : record_checksum(name, record);
  database_.run(
      "UPDATE records SET checksum = "
      "int8xor(int8xor(checksum, ?), coalesce((SELECT was.checksum FROM records AS was WHERE was.name = ?), 0)) "
      "WHERE name = ''",
      own, name);
  if (record.empty()) {
    database_.run("DELETE FROM records WHERE name = ?", name);
  } else {
    database_.run(
        "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (name) DO UPDATE "
        "SET checksum = excluded.checksum, data = excluded.data",
        name, own, record);
  }
}

void SqlWriter::put_layer_totals(const LayerTotals& totals) {
  require_layer_tables();
  database_.run(
      "INSERT INTO layers VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE "
      "SET version = excluded.version, hash = excluded.hash, checksum = excluded.checksum",
      totals.name, totals.version, totals.hash, checksum(totals));
}

}  // namespace terrella
