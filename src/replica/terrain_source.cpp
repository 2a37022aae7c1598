#include "replica/terrain_source.hpp"

#include "core/hash.hpp"
#include "storage/codec.hpp"
#include "terrain/brush.hpp"

namespace terrella {

TerrainSource::Broadcast::Broadcast(Terrain& terrain, const Edit& edit, const Brush* brush)
    : terrain_(terrain), edit_(edit), brush_(brush), changes_(edit.chunks.size()) {}

const ChunkChange& TerrainSource::Broadcast::change(std::size_t chunk) {
  std::optional<ChunkChange>& cached = changes_[chunk];
  if (cached) return *cached;
  const ChunkWrites& writes = edit_.chunks[chunk];
  ChunkChange& made = cached.emplace(
      ChunkChange{{writes.key}, ChunkChange::Form::brush, std::uint32_t(terrain_.chunk(writes.key).hash())});
  if (brush_ != nullptr && is_portable(*brush_)) {
    made.brush = {*brush_};
  } else {
    made.form = ChunkChange::Form::writes;
    made.data = encode(Edit{{writes}});
  }
  return made;
}

const TerrainSource::Whole& TerrainSource::whole(const ChunkKey& key) {
  constexpr std::size_t most_kept = 8192;
  if (const auto found = encoded_.find(key); found != encoded_.end()) return found->second;
  if (encoded_.size() >= most_kept) encoded_.clear();
  const EditRecord* record = terrain_.edits().find(key);
  Whole made = {{.where = {key}, .data = record != nullptr && record->overlay ? encode(*record->overlay) : Bytes()}};
  made.digest = hash_bytes(0, made.change.data);
  return encoded_[key] = std::move(made);
}

}  // namespace terrella
