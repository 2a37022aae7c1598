#include "terrain/terrain.hpp"

#include <cassert>

#include "core/hash.hpp"

namespace terrella {

std::uint64_t hash_change(const ChunkKey& key, int index, Voxel before, Voxel after) {
  const auto pair = [](std::int32_t high, std::int32_t low) {
    return std::uint64_t(std::uint32_t(high)) << 32 | std::uint32_t(low);
  };
  const std::uint64_t cell = mix(mix(0, pair(key.x, key.y)), pair(key.z, key.patch * chunk_cells + index));
  const auto with = [cell](Voxel voxel) { return mix(cell, std::uint64_t(voxel.material) << 8 | voxel.density); };
  return with(after) - with(before);
}

Terrain::Terrain(std::shared_ptr<const TerrainKind> kind, EditArchive* archive, std::uint64_t edit_hash)
    : kind_(std::move(kind)), edits_(*kind_, archive), edit_hash_(edit_hash) {}

Voxel Terrain::voxel(const Cell& cell) { return chunk(cell.chunk())[cell.index()]; }

const Chunk& Terrain::chunk(const ChunkKey& key) {
  if (!recent_ || recent_->key != key) {
    const Chunk* found = store_.find(key);
    recent_ = {key, found != nullptr ? found : &load(key, kind_->generate(key))};
  }
  return *recent_->chunk;
}

const Chunk& Terrain::load(const ChunkKey& key, const Chunk& natural) {
  if (const Chunk* found = store_.find(key)) return *found;
  const EditRecord* record = edits_.find(key);
  return store_.put(key, record != nullptr && record->overlay ? apply_overlay(natural, *record->overlay) : natural);
}

void Terrain::gather(Block& block) {
  assert(block.region.level == 0);
  for_each_run(block, [&](const ChunkKey& key, int index, int offset, int count) {
    chunk(key).copy(index, {&block.density[offset], std::size_t(count)}, {&block.material[offset], std::size_t(count)});
  });
}

void Terrain::apply(const Edit& edit) {
  for (const ChunkWrites& writes : edit.chunks) {
    assert(writes.key.level == 0 && kind_->contains(writes.key));
    chunk(writes.key);
    edits_.prepare(writes.key);
  }
  for (const ChunkWrites& writes : edit.chunks) write(writes);
}

std::shared_ptr<Overlay> Terrain::copy_overlay(const ChunkKey& key) {
  const EditRecord* record = edits_.find(key);
  return record != nullptr && record->overlay ? std::make_shared<Overlay>(*record->overlay)
                                              : std::make_shared<Overlay>();
}

void Terrain::write(const ChunkWrites& writes) {
  const ChunkKey& key = writes.key;
  Plane::Bytes density;
  Plane::Bytes material;
  chunk(key).copy(0, density, material);
  std::shared_ptr<Overlay> overlay = copy_overlay(key);
  CellBox changed;
  for (const auto& [index, expected, after] : writes.cells) {
    const Voxel before = {density[index], Material(material[index])};
    edit_hash_ += hash_change(key, index, before, after);
    overlay->density[index] = std::int16_t(overlay->density[index] + after.density - before.density);
    overlay->material[index] ^= std::uint8_t(material[index] ^ std::uint8_t(after.material));
    density[index] = after.density;
    material[index] = std::uint8_t(after.material);
    changed.include(cell_local(index));
  }
  store_.put(key, {density, material});
  publish(key, std::move(overlay), changed, false);
}

void Terrain::tell(const ChunkKey& key, const CellBox& changed) {
  for (TerrainObserver* observer : observers_) observer->cells_changed(key, changed);
}

// Stores an overlay, and averages it into each ancestor that it shows in: all of it if `whole`, or else what changed.
void Terrain::publish(ChunkKey key, std::shared_ptr<const Overlay> overlay, CellBox changed, bool whole) {
  for (; whole || !changed.empty(); key = key.parent()) {
    edits_.put(key, overlay);
    if (!changed.empty()) tell(key, changed);
    if (key.level == kind_->root_level() || !has_coarse_levels_) break;
    const CellBox source = whole ? CellBox{Int3(0), kind_->extent(key) - 1} : changed;
    std::shared_ptr<Overlay> above = copy_overlay(key.parent());
    changed =
        coarsen(*overlay, key.level == 0 ? &chunk(key) : nullptr, source, key.octant(), kind_->extent(key), *above);
    overlay = std::move(above);
  }
}

void Terrain::replace(const ChunkKey& key, std::shared_ptr<const Overlay> overlay) {
  const std::vector<ChunkKey> dropped = edits_.prune(key);
  const EditRecord* old = edits_.find(key);
  const bool same = old != nullptr && old->overlay && *old->overlay == *overlay;
  recent_.reset();
  store_.erase(key);
  for (const ChunkKey& below : dropped) {
    store_.erase(below);
    tell(below, CellBox::all());
  }
  // The ancestors may hold what came from elsewhere, so nothing of it is left to stand.
  publish(key, std::move(overlay), same ? CellBox() : CellBox::all(), true);
}

ChunkWrites Terrain::difference(const ChunkKey& key, const Chunk& wanted) {
  ChunkWrites writes = {key, {}};
  const Chunk& now = chunk(key);
  if (now.hash() == wanted.hash()) return writes;
  for (std::uint16_t i = 0; i < chunk_cells; ++i) {
    if (now[i] != wanted[i]) writes.cells.push_back({i, now[i], wanted[i]});
  }
  return writes;
}

Edit Terrain::reversal_of(const Edit& edit) {
  Edit back = edit.inverse();
  for (ChunkWrites& writes : back.chunks) {
    const Chunk& now = chunk(writes.key);
    std::erase_if(writes.cells, [&now](const CellWrite& write) { return now[write.index] != write.before; });
  }
  std::erase_if(back.chunks, [](const ChunkWrites& writes) { return writes.cells.empty(); });
  return back;
}

std::uint64_t Terrain::content_hash() const { return mix(kind_->planet().hash(), edit_hash_); }

double Terrain::clearance(const Vec3& point, double limit) {
  const Landscape& landscape = kind_->landscape();
  const double fringe = 4 * kind_->cell_size();
  double clear = limit;
  if (landscape.has_ground()) {
    const double altitude = glm::length(point) - kind_->planet().radius - Landscape::prop_height - fringe;
    double natural = altitude - landscape.highest();
    if (natural < limit) {
      natural =
          std::max(natural, (altitude - landscape.sample(up_at(point)).height) / (1 + 1.3 * landscape.max_slope()));
    }
    clear = std::min(clear, natural);
  }
  while (clear > 0 && edits_.any_within({point, clear + fringe})) clear = clear > fringe ? clear / 4 : 0;
  return std::max(clear, 0.0);
}

}  // namespace terrella
