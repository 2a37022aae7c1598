#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/slot_pool.hpp"
#include "base/use_mark.hpp"
#include "voxel/chunk.hpp"

namespace terrella {

/// The loaded chunks. A chunk keeps its address until it is erased. Only its const members are thread-safe.
class ChunkStore {
 public:
  /// Null if the chunk is not loaded, which is not the same as air.
  const Chunk* find(const ChunkKey& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : pool_.find(found->second.handle);
  }

  /// The same, and notes the use for `erase_if`.
  const Chunk* use(const ChunkKey& key) const {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    found->second.used.set();
    return pool_.find(found->second.handle);
  }

  /// Adds a chunk, or replaces one in place.
  const Chunk& put(const ChunkKey& key, Chunk chunk) {
    const auto [entry, added] = entries_.try_emplace(key);
    if (added) entry->second.handle = pool_.insert({});
    Chunk& held = *pool_.find(entry->second.handle);
    heap_bytes_ += chunk.heap_bytes() - held.heap_bytes();
    return held = std::move(chunk);
  }

  void erase(const ChunkKey& key) {
    if (const auto node = entries_.extract(key)) release(node.mapped().handle);
  }

  /// `unwanted(key, used)` is told whether the chunk has been used since the last call.
  template <typename Predicate>
  void erase_if(Predicate&& unwanted) {
    absl::erase_if(entries_, [&](auto& item) {
      if (!unwanted(item.first, item.second.used.take())) return false;
      release(item.second.handle);
      return true;
    });
  }

  std::size_t size() const { return pool_.size(); }
  /// The most chunks that it has held at once.
  std::size_t capacity() const { return pool_.capacity(); }
  std::size_t bytes() const { return pool_.capacity() * sizeof(Chunk) + heap_bytes_; }

 private:
  struct Entry {
    SlotHandle handle;
    UseMark used;
  };

  void release(SlotHandle handle) {
    heap_bytes_ -= pool_.find(handle)->heap_bytes();
    pool_.erase(handle);
  }

  SlotPool<Chunk> pool_;
  absl::flat_hash_map<ChunkKey, Entry> entries_;
  std::size_t heap_bytes_ = 0;
};

}  // namespace terrella
