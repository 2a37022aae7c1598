#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/slot_pool.hpp"
#include "terrain/chunk.hpp"

namespace terrella {

/// The loaded chunks. A chunk keeps its address until it is erased. Not thread-safe.
class ChunkStore {
 public:
  /// Null if the chunk is not loaded, which is not the same as air.
  const Chunk* find(const ChunkKey& key) const {
    const auto found = handles_.find(key);
    return found == handles_.end() ? nullptr : pool_.find(found->second);
  }

  /// Adds a chunk, or replaces one in place.
  const Chunk& put(const ChunkKey& key, Chunk chunk) {
    const auto [entry, added] = handles_.try_emplace(key);
    if (added) entry->second = pool_.insert({});
    return *pool_.find(entry->second) = std::move(chunk);
  }

  void erase(const ChunkKey& key) {
    if (const auto node = handles_.extract(key)) pool_.erase(node.mapped());
  }

  template <typename Predicate>
  void erase_if(Predicate&& unwanted) {
    absl::erase_if(handles_, [&](const auto& entry) {
      if (!unwanted(entry.first)) return false;
      pool_.erase(entry.second);
      return true;
    });
  }

  std::size_t size() const { return pool_.size(); }
  /// The most chunks that it has held at once.
  std::size_t capacity() const { return pool_.capacity(); }

  std::size_t bytes() const {
    std::size_t total = pool_.capacity() * sizeof(Chunk);
    for (const auto& [key, handle] : handles_) total += pool_.find(handle)->heap_bytes();
    return total;
  }

 private:
  SlotPool<Chunk> pool_;
  absl::flat_hash_map<ChunkKey, SlotHandle> handles_;
};

}  // namespace terrella
