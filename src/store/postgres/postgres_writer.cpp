#include "store/postgres/postgres_writer.hpp"

#include "store/codec.hpp"

namespace terrella {

void PostgresWriter::put_row(const ChunkRow& row) {
  SqlWriter::put_row(row);
  if (copy_ == nullptr) return;
  if (row.key.level < region_level) written.regions[region_of(row.key)].chunks.push_back(row);
  // A root that is below the regions' level is in both.
  if (row.key.level >= region_level || tops_.contains(row.key) || copy_->has_top(row.key))
    written.common.tops.push_back(row);
}

void PostgresWriter::put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) {
  SqlWriter::put_piece(layer, key, piece);
  if (copy_ != nullptr) written.regions[region_of(key)].pieces.push_back({layer, key, piece});
}

void PostgresWriter::put_player(const PlayerRecord& player) {
  SqlWriter::put_player(player);
  players[player.name].place = player;
}

void PostgresWriter::put_material(Material number, const MaterialInfo& material) {
  SqlWriter::put_material(number, material);
  written.common.materials.push_back({number, material});
}

void PostgresWriter::put_record(const std::string& name, const Bytes& record) {
  const std::optional<std::string> owner = owner_of_record(name);
  (owner ? players[*owner].records : written.common.records)[name] = record;
}

void PostgresWriter::merge(const SaveBatch& batch, const EditTotals& totals) {
  totals_ = totals;
  for (const SaveBatch::Merge& merge : batch.merges()) merge(*this);
  for (const auto& [key, record] : tops_) put_chunk(record);
  if (totals_ != totals) put_edit_totals(totals_);
}

void PostgresWriter::finish() {
  for (const auto& [name, text] : written.common.notes) SqlWriter::put_note(name, text);
  for (const auto& [name, record] : written.common.records) SqlWriter::put_record(name, record);
  for (const auto& [key, rows] : players) {
    for (const auto& [name, record] : rows.records) SqlWriter::put_record(name, record);
  }
  for (const auto& [region, rows] : written.regions) written.common.regions.push_back(number_of(region));
}

EditRecord PostgresWriter::top_as_it_is(const ChunkKey& key, const Lattice& lattice) {
  if (const auto found = tops_.find(key); found != tops_.end()) return found->second;
  if (const std::optional<ChunkRow> row = copy_->chunk(key)) {
    if (const std::optional<EditRecord> record = decode_chunk(*row)) return *record;
    throw database_.error(describe(key) + " is damaged; restore the world from a backup");
  }
  if (key.level == lattice.root_level()) ++totals_.roots;
  return {key};
}

// Each octant of an overlay depends on that child alone, so this gives what one server would have made.
void PostgresWriter::put_top(const EditRecord& record, const Lattice& lattice) {
  static const Overlay blank;
  top_as_it_is(record.key, lattice);
  tops_[record.key] = record;
  for (ChunkKey key = record.key; key.level < lattice.root_level(); key = key.parent()) {
    const std::shared_ptr<const Overlay> below = tops_[key].overlay;
    const EditRecord was = top_as_it_is(key.parent(), lattice);
    const auto above = std::make_shared<Overlay>(was.overlay ? *was.overlay : blank);
    const Int3 extent = lattice.extent(key);
    const CellBox changed =
        coarsen(below ? *below : blank, nullptr, {Int3(0), extent - 1}, key.octant(), extent, *above);
    if (changed.empty() && has_octant(was.children, key.octant())) return;
    tops_[was.key] = {was.key, above, std::uint8_t(was.children | 1 << key.octant())};
  }
}

void PostgresWriter::add_edits(const EditTotals& added) {
  // What could have been redone would otherwise be taken for these.
  if (totals_.redo_end > totals_.edits) database_.run("DELETE FROM strokes WHERE number >= ?", totals_.edits);
  totals_.edit_hash += added.edit_hash;
  totals_.cells += added.cells;
  totals_.redo_end = totals_.edits += added.edits;
  written.common.edit_hash += added.edit_hash;
  written.common.edits += added.edits;
}

void PostgresWriter::add_to_layer(const LayerTotals& added) {
  written.common.layers.push_back(added);
  LayerTotals sum = {added.name};
  for (const std::vector<LayerTotals>& parts : {copy_->layers(), written.common.layers}) {
    for (const auto& [name, version, hash] : parts) {
      if (name == added.name) sum = {name, std::max(sum.version, version), sum.hash + hash};
    }
  }
  put_layer_totals(sum);
}

void PostgresWriter::update_record(const std::string& name, const std::function<Bytes(const Bytes&)>& change) {
  std::map<std::string, Bytes>& records = written.common.records;
  const std::optional<Bytes> was = records.contains(name) ? records[name] : copy_->record(name);
  if (!was) throw database_.error("its record '" + name + "' is damaged; restore the world from a backup");
  records[name] = change(*was);
}

}  // namespace terrella
