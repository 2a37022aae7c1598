#pragma once

#include "store/rows.hpp"
#include "store/save_batch.hpp"
#include "store/sql/database.hpp"

namespace terrella {

/// Writes a world's tables, within a transaction of the caller's. It reads nothing, so a remote database is never
/// waited for.
class SqlWriter : public StoreWriter {
 public:
  /// The database must outlive it.
  explicit SqlWriter(Database& database) : database_(database) {}

  /// All of a batch but its merges.
  void write(const SaveBatch& batch);

  void put_chunk(const EditRecord& record) override;
  void put_stroke(const Stroke& stroke) override;
  void put_edit_totals(const EditTotals& totals) override;
  void put_journal_entry(const JournalEntry& entry) override;
  void put_player(const PlayerRecord& player) override;
  void put_material(Material number, const MaterialInfo& material) override;
  void put_note(const std::string& name, const std::string& text) override;
  void put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) override;
  void put_record(const std::string& name, const Bytes& record) override;
  void put_layer_totals(const LayerTotals& totals) override;

 protected:
  virtual void put_row(const ChunkRow& row);
  // For a world that may lack them.
  virtual void require_layer_tables() {}
  virtual void require_record_table() {}

  Database& database_;

 private:
  bool has_journalled_ = false;
};

}  // namespace terrella
