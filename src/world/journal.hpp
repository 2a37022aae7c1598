#pragma once

#include <absl/container/flat_hash_map.h>

#include "store/world_store.hpp"

namespace terrella {

/// Gathers what each player has changed since the last save, so that it can be rolled back. The entries that hold any
/// one cell are in the order in which it was written.
class Journal {
 public:
  void record(const std::string& author, const Edit& edit);
  /// `now` is in seconds since 1970.
  void take_unsaved(std::int64_t now, SaveBatch& batch);

 private:
  bool is_written_after(std::size_t entry, const ChunkWrites& writes) const;

  std::vector<JournalEntry> entries_;
  // These two give places in `entries_`.
  absl::flat_hash_map<std::string, std::size_t> latest_by_author_;
  absl::flat_hash_map<ChunkKey, std::vector<std::size_t>> by_chunk_;
};

}  // namespace terrella
