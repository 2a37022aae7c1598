#pragma once

#include <mutex>

#include "store/rows.hpp"
#include "store/sql/database.hpp"
#include "store/world_store.hpp"

namespace terrella {

/// Reads and verifies a world's tables, which are alike in SQLite and in PostgreSQL.
class SqlStore : public WorldStore {
 public:
  const Planet& planet() const override { return planet_; }
  int format_version() const override { return format_version_; }

  EditTotals load_edit_totals() override;
  std::vector<EditRecord> load_roots(int level) override;
  EditRecord load(const ChunkKey& key) override;
  std::optional<Stroke> load_stroke(std::int64_t number) override;
  std::optional<PlayerRecord> load_player(const std::string& name) override;
  Palette load_palette() override;
  std::map<std::string, std::string> load_notes() override;
  std::vector<LayerTotals> load_layers() override;
  void load_pieces(const std::string& layer, const ChunkKey& area, const PieceVisitor& visit) override;
  Bytes load_record(const std::string& name) override;
  std::vector<std::string> list_records(const std::string& prefix) override;
  bool has_players() override;
  std::optional<JournalSpan> find_journal_span(const std::string& author, std::int64_t since) override;
  std::optional<JournalEntry> load_journal_entry(std::int64_t from) override;

  void read_consistently(const std::function<void()>& work) override;
  void verify_container(Faults& faults) override;
  void verify_chunks(Faults& faults, const std::function<void(const EditRecord&)>& visit) override;
  void verify_strokes(Faults& faults) override;
  void verify_journal(Faults& faults) override;
  void verify_records(Faults& faults) override;
  void verify_pieces(const std::string& layer, Faults& faults, const PieceVisitor& visit) override;

 protected:
  SqlStore(Planet planet, int format_version) : format_version_(format_version), planet_(std::move(planet)) {}

  /// Hold `reading_` while it is in use.
  virtual Database& reader() = 0;
  /// From now on it sees the world as it is at this moment.
  void hold_snapshot();
  Error damage(const std::string& what);
  /// Throws an Error for a row that was damaged, or cannot be decoded.
  EditRecord sound_record(const ChunkKey& key, const std::optional<ChunkRow>& row);

  std::recursive_mutex reading_;  ///< Saving never holds it.
  int format_version_;

 private:
  Planet planet_;
  bool holds_snapshot_ = false;
};

}  // namespace terrella
