#pragma once

#include <absl/container/flat_hash_map.h>

#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// The overlays that some chunks' meshes read, as of one moment. Filled on the terrain's thread; then read on any.
class EditSnapshot {
 public:
  /// Returns whether the chunk's mesh reads any overlay. For one that is already included, it may be wrongly true.
  bool include(Terrain& terrain, const ChunkKey& key) {
    if (std::exchange(entry_for(terrain, key).is_included, true)) return true;
    const Lattice& lattice = terrain.lattice();
    bool any = false;
    std::optional<ChunkKey> last_parent;
    const auto keep = [&](const ChunkKey& next) {
      any = entry_for(terrain, next).overlay || any;
      if (key.level < lattice.root_level() && next.parent() != last_parent)
        any = entry_for(terrain, last_parent.emplace(next.parent())).overlay || any;
    };
    keep(key);
    for (const Neighbour& next : lattice.neighbours(key)) keep(next.key);
    ++included_;
    return any;
  }

  /// Takes in a later change to one chunk, once nothing is reading it.
  void refresh(Terrain& terrain, const ChunkKey& key) {
    if (const auto found = entries_.find(key); found != entries_.end())
      found->second.overlay = overlay_of(terrain, key);
  }

  /// How many chunks are included.
  std::size_t size() const { return included_; }

  const Overlay* find(const ChunkKey& key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : found->second.overlay.get();
  }

 private:
  struct Entry {
    std::shared_ptr<const Overlay> overlay;
    bool is_included = false;
  };

  static std::shared_ptr<const Overlay> overlay_of(Terrain& terrain, const ChunkKey& key) {
    const EditRecord* record = terrain.edits().find(key);
    return record != nullptr ? record->overlay : nullptr;
  }

  Entry& entry_for(Terrain& terrain, const ChunkKey& key) {
    const auto [entry, added] = entries_.try_emplace(key);
    if (added) entry->second.overlay = overlay_of(terrain, key);
    return entry->second;
  }

  absl::flat_hash_map<ChunkKey, Entry> entries_;
  std::size_t included_ = 0;
};

}  // namespace terrella
