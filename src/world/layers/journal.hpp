#pragma once

#include <absl/container/flat_hash_map.h>

#include "world/layers/layer.hpp"

namespace terrella {

/// Gathers what each player has changed since the last save, so that it can be rolled back. The entries that hold any
/// one cell are in the order in which it was written.
class Journal final : public Layer {
 public:
  void record(const std::string& author, const Edit& edit);
  /// Replaces a stored entry, by its id, in the same save as the edits so far.
  void rewrite(JournalEntry entry) { rewritten_.push_back(std::move(entry)); }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void check(WorldStore& store, WorldCheck& found) const override { store.verify_journal(found.faults); }

 private:
  bool is_written_after(std::size_t entry, const ChunkWrites& writes) const;

  std::int64_t taken_ = 0;  ///< How many have gone into batches, which keeps them in order there.
  std::vector<JournalEntry> rewritten_;
  std::vector<JournalEntry> entries_;
  // These two give places in `entries_`.
  absl::flat_hash_map<std::string, std::size_t> latest_by_author_;
  absl::flat_hash_map<ChunkKey, std::vector<std::size_t>> by_chunk_;
};

}  // namespace terrella
