#include "store/sqlite/sqlite_writer.hpp"

#include <thread>

#include "base/stopwatch.hpp"
#include "store/sqlite/checksums.hpp"
#include "store/sqlite/material_finish.hpp"
#include "store/sqlite/world_file.hpp"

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

class SqliteWriter final : public StoreWriter {
 public:
  explicit SqliteWriter(Database& database) : database_(database) {}

  void put_chunk(const EditRecord& record) override {
    const ChunkKey& key = record.key;
    const Bytes data = record.overlay ? encode(*record.overlay) : Bytes();
    database_.run("REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", int{key.level}, int{key.patch}, key.x, key.y,
                  key.z, int{record.children}, std::span(data), checksum(key, record.children, data));
  }

  void put_stroke(const Stroke& stroke) override {
    const Bytes data = encode(stroke);
    database_.run("REPLACE INTO strokes VALUES (?, ?, ?, ?)", stroke.number, stroke.cells_before,
                  checksum({stroke.number, stroke.cells_before}, data), std::span(data));
  }

  void put_edit_totals(const EditTotals& totals) override {
    database_.run("REPLACE INTO state VALUES (0, ?, ?, ?, ?, ?, ?)", std::int64_t(totals.edit_hash), totals.edits,
                  totals.cells, totals.redo_end, totals.roots, checksum(totals));
    std::int64_t oldest_kept = 0;
    for (Query row = database_.query("SELECT number, cells_before FROM strokes ORDER BY number");
         row.next() && totals.has_expired(row.integer(0), row.integer(1));) {
      oldest_kept = row.integer(0) + 1;
    }
    database_.run("DELETE FROM strokes WHERE number < ?", oldest_kept);
    database_.run("DELETE FROM strokes WHERE number >= ?", totals.redo_end);
  }

  void put_journal_entry(const JournalEntry& entry) override {
    const Bytes data = encode(entry.edit);
    database_.run("REPLACE INTO journal VALUES (nullif(?, 0), ?, ?, ?, ?)", entry.id, std::string_view(entry.author),
                  entry.time, checksum({entry.time}, data), std::span(data));
    database_.run("DELETE FROM journal WHERE id <= (SELECT max(id) FROM journal) - ?", journal_entries);
  }

  void put_player(const PlayerRecord& p) override {
    database_.run("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", std::string_view(p.name),
                  p.position.x, p.position.y, p.position.z, p.forward.x, p.forward.y, p.forward.z, p.pitch,
                  p.sun_longitude, int{p.flying}, int{p.dwelling});
  }

  void put_material(Material number, const MaterialInfo& m) override {
    database_.run("DELETE FROM own_materials WHERE name = ?", std::string_view(m.name));
    database_.run("REPLACE INTO own_materials VALUES (?, ?, ?, ?, ?, ?, ?, ?)", int(number), std::string_view(m.name),
                  m.colour[0] << 16 | m.colour[1] << 8 | m.colour[2], double{m.roughness}, double{m.bumpiness},
                  int(m.on_cliffs), int{m.plant}, int{m.metal});
    const MaterialFinish finish = {m.glow, m.clarity, std::uint8_t(m.textured_like)};
    if (const bool is_plain = finish == MaterialFinish(); !is_plain || has_record_table(database_))
      put_record(MaterialFinish::record_for(m), is_plain ? Bytes() : to_bytes(finish));
  }

  void put_note(const std::string& name, const std::string& text) override {
    database_.run("DELETE FROM notes WHERE name = ?", std::string_view(name));
    if (!text.empty()) database_.run("INSERT INTO notes VALUES (?, ?)", std::string_view(name), std::string_view(text));
  }

  void put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) override {
    require_layer_tables();
    const ChunkKey area = key.ancestor(area_level);
    const Int3 within = key.index() - area.index() * (1 << area_level);
    const int place = within.x + (within.y << area_level) + (within.z << 2 * area_level);
    if (piece.empty()) {
      database_.run("DELETE FROM pieces WHERE layer = ? AND patch = ? AND x = ? AND y = ? AND z = ? AND place = ?",
                    std::string_view(layer), int{key.patch}, area.x, area.y, area.z, place);
    } else {
      database_.run("REPLACE INTO pieces VALUES (?, ?, ?, ?, ?, ?, ?, ?)", std::string_view(layer), int{key.patch},
                    area.x, area.y, area.z, place, std::int64_t(hash_piece(layer, key, piece)), std::span(piece));
    }
  }

  void put_record(const std::string& name, const Bytes& record) override {
    if (!std::exchange(has_record_table_, true)) add_record_table(database_);
    std::int64_t all = 0;
    for (Query row = database_.query("SELECT checksum FROM records WHERE name IN ('', ?)", std::string_view(name));
         row.next();)
      all ^= row.integer(0);
    if (record.empty()) {
      database_.run("DELETE FROM records WHERE name = ?", std::string_view(name));
    } else {
      const std::int64_t own = record_checksum(name, record);
      database_.run("REPLACE INTO records VALUES (?, ?, ?)", std::string_view(name), own, std::span(record));
      all ^= own;
    }
    database_.run("UPDATE records SET checksum = ? WHERE name = ''", all);
  }

  void put_layer_totals(const LayerTotals& totals) override {
    require_layer_tables();
    database_.run("REPLACE INTO layers VALUES (?, ?, ?, ?)", std::string_view(totals.name), totals.version,
                  std::int64_t(totals.hash), checksum(totals));
  }

 private:
  void require_layer_tables() {
    if (!std::exchange(has_layer_tables_, true)) add_layer_tables(database_);
  }

  Database& database_;
  bool has_layer_tables_ = false;
  bool has_record_table_ = false;
};

}  // namespace

void write_batch(Database& world, const SaveBatch& batch) try {
  SqliteWriter writer(world);
  SaveYielder yielder;
  world.run("BEGIN IMMEDIATE");
  batch.for_each([&](const SaveBatch::Write& write) {
    write(writer);
    yielder.give_way();
  });
  world.run("COMMIT");
} catch (...) {
  world.roll_back();
  throw;
}

}  // namespace terrella
