#pragma once

#include "store/postgres/local_copy.hpp"
#include "store/sql/sql_writer.hpp"

namespace terrella {

/// Writes one save, and notes what it wrote, for the local copy and for the rest of the fleet.
///
/// A region's rows and a player's place are one server's alone, and are written at once. All else waits for `finish`,
/// which in a fleet needs the lock on the table `state`.
class PostgresWriter final : public SqlWriter, StoreMerger {
 public:
  /// `copy` is null unless the world is being served.
  PostgresWriter(Database& database, const LocalCopy* copy) : SqlWriter(database), copy_(copy) {}

  /// Runs a batch's merges. The copy must be up to date, and `totals` as they are stored.
  void merge(const SaveBatch& batch, const EditTotals& totals);
  void finish();

  void put_player(const PlayerRecord& player) override;
  void put_material(Material number, const MaterialInfo& material) override;
  void put_note(const std::string& name, const std::string& text) override { written.common.notes[name] = text; }
  void put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) override;
  void put_record(const std::string& name, const Bytes& record) override;

  News written = {.is_own = true};
  std::map<std::string, PlayerRows> players;

 private:
  void put_row(const ChunkRow& row) override;
  void put_top(const EditRecord& record, const Lattice& lattice) override;
  void add_edits(const EditTotals& added) override;
  void add_to_layer(const LayerTotals& added) override;
  void update_record(const std::string& name, const std::function<Bytes(const Bytes&)>& change) override;
  void post(const Bytes& letter) override { written.common.letters.push_back(letter); }
  void on_news(std::function<void()> tell) override { written.to_tell.push_back(std::move(tell)); }
  EditRecord top_as_it_is(const ChunkKey& key, const Lattice& lattice);

  const LocalCopy* copy_;
  EditTotals totals_;
  std::map<ChunkKey, EditRecord> tops_;
};

}  // namespace terrella
