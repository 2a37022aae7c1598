#pragma once

#include <functional>
#include <map>
#include <terrella/core/wire.hpp>
#include <variant>

#include "store/records.hpp"
#include "voxel/edits/edit_archive.hpp"

namespace terrella {

/// Writes within one of a store's transactions. Each member replaces what has the same key.
class StoreWriter {
 public:
  virtual ~StoreWriter() = default;
  virtual void put_chunk(const EditRecord& record) = 0;
  virtual void put_stroke(const Stroke& stroke) = 0;
  /// Drops the strokes that they leave out of the history.
  virtual void put_edit_totals(const EditTotals& totals) = 0;
  /// One with no id is added last.
  virtual void put_journal_entry(const JournalEntry& entry) = 0;
  virtual void put_player(const PlayerRecord& player) = 0;
  virtual void put_material(Material number, const MaterialInfo& material) = 0;
  /// An empty one is removed, as is an empty piece or record.
  virtual void put_note(const std::string& name, const std::string& text) = 0;
  virtual void put_piece(const std::string& layer, const ChunkKey& key, const Bytes& piece) = 0;
  virtual void put_record(const std::string& name, const Bytes& record) = 0;
  virtual void put_layer_totals(const LayerTotals& totals) = 0;
};

/// Changes what all the servers of a fleet write. Each has its turn at the end of its save, and finds there what the
/// others have left.
class StoreMerger {
 public:
  virtual ~StoreMerger() = default;
  /// Writes a region's topmost record, and averages it into those above.
  virtual void put_top(const EditRecord& record, const Lattice& lattice) = 0;
  /// These two add to the stored totals. Such edits are no part of the stored history.
  virtual void add_edits(const EditTotals& added) = 0;
  virtual void add_to_layer(const LayerTotals& added) = 0;
  virtual void update_record(const std::string& name, const std::function<Bytes(const Bytes&)>& change) = 0;
  /// For every server, this one too.
  virtual void post(const Bytes& letter) = 0;
  /// It is called where the world is used, when the news of this save comes there.
  virtual void on_news(std::function<void()> tell) = 0;
};

/// All that has changed between two moments, in every layer. It is saved whole or not at all.
class SaveBatch {
 public:
  /// A layer's writes are made in the order of their keys: numbers, then chunks, then names.
  using Key = std::variant<std::int64_t, ChunkKey, std::string>;
  /// It runs on the saver's thread, perhaps more than once, so it holds a snapshot of what it writes.
  using Write = std::function<void(StoreWriter&)>;

  /// Takes the place of any earlier write with that layer and key.
  void put(const std::string& layer, Key key, Write write) {
    writes_[layer].insert_or_assign(std::move(key), std::move(write));
  }
  /// For a world that is shared. It runs as a Write does, and takes the place of none.
  using Merge = std::function<void(StoreMerger&)>;
  void add(Merge merge) { merges_.push_back(std::move(merge)); }
  const std::vector<Merge>& merges() const { return merges_; }
  bool empty() const { return writes_.empty() && merges_.empty(); }

  /// Takes on a later batch's changes.
  void append(SaveBatch later) {
    for (auto& [layer, writes] : later.writes_) {
      for (auto& [key, write] : writes) put(layer, key, std::move(write));
    }
    std::ranges::move(later.merges_, std::back_inserter(merges_));
  }

  /// Calls `visit(write)` for each.
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (const auto& [layer, writes] : writes_) {
      for (const auto& [key, write] : writes) visit(write);
    }
  }

 private:
  std::map<std::string, std::map<Key, Write>> writes_;
  std::vector<Merge> merges_;
};

}  // namespace terrella
