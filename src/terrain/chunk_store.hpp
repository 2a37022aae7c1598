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
    Chunk& held = *pool_.find(entry->second);
    heap_bytes_ += chunk.heap_bytes() - held.heap_bytes();
    return held = std::move(chunk);
  }

  void erase(const ChunkKey& key) {
    if (const auto node = handles_.extract(key)) release(node.mapped());
  }

  template <typename Predicate>
  void erase_if(Predicate&& unwanted) {
    absl::erase_if(handles_, [&](const auto& entry) {
      if (!unwanted(entry.first)) return false;
      release(entry.second);
      return true;
    });
  }

  std::size_t size() const { return pool_.size(); }
  /// The most chunks that it has held at once.
  std::size_t capacity() const { return pool_.capacity(); }

  std::size_t bytes() const { return pool_.capacity() * sizeof(Chunk) + heap_bytes_; }

 private:
  void release(SlotHandle handle) {
    heap_bytes_ -= pool_.find(handle)->heap_bytes();
    pool_.erase(handle);
  }

  SlotPool<Chunk> pool_;
  absl::flat_hash_map<ChunkKey, SlotHandle> handles_;
  std::size_t heap_bytes_ = 0;
};

}  // namespace terrella
