#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

const Chunk& TerrainView::find_chunk(const ChunkKey& key) {
  read_.push_back(key);
  if (const Chunk* loaded = terrain_.loaded().use(key)) return *loaded;
  const auto [entry, is_new] = made_.try_emplace(key);
  Made& made = entry->second;
  if (is_new) {
    made.natural = terrain_.natural(key);
    const EditTree::Known known = terrain_.edits().peek(key);
    if (known.to_load) missing_.push_back(key);
    if (known.record != nullptr && known.record->overlay)
      made.edited = apply_overlay(made.natural, *known.record->overlay);
  }
  return made.edited ? *made.edited : made.natural;
}

bool TerrainView::ask_for_record(const ChunkKey& key) {
  missing_.push_back(key);
  return false;
}

}  // namespace terrella
