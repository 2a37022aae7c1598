#include "voxel/terrain/terrain.hpp"

#include <cassert>

#include "base/hash.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

std::uint64_t hash_change(const ChunkKey& key, int index, Voxel before, Voxel after) {
  const auto pair = [](std::int32_t high, std::int32_t low) {
    return std::uint64_t(std::uint32_t(high)) << 32 | std::uint32_t(low);
  };
  const std::uint64_t cell = mix(mix(0, pair(key.x, key.y)), pair(key.z, key.patch * chunk_cells + index));
  const auto with = [cell](Voxel voxel) { return mix(cell, std::uint64_t(voxel.material) << 8 | voxel.density); };
  return with(after) - with(before);
}

Terrain::Terrain(std::shared_ptr<const PlanetParts> parts, EditArchive* archive, std::uint64_t edit_hash)
    : TerrainReader(*parts),
      shared_parts_(std::move(parts)),
      edits_(lattice().root_level(), archive),
      edit_hash_(edit_hash) {}

const Chunk& Terrain::find_chunk(const ChunkKey& key) {
  const Chunk* found = store_.use(key);
  return found != nullptr ? *found : load(key, natural(key));
}

bool Terrain::ask_for_record(const ChunkKey& key) {
  edits_.find(key);
  return true;
}

void Terrain::supply(const TerrainView& view) {
  for (const auto& [key, made] : view.made()) load(key, made.natural);
  for (const ChunkKey& key : view.missing()) edits_.find(key);
}

Chunk Terrain::natural(const ChunkKey& key) const {
  for (TerrainObserver* observer : observers_) {
    if (const Chunk* known = observer->natural_cells(key)) return *known;
  }
  return generator().generate_chunk(key);
}

const Chunk& Terrain::load(const ChunkKey& key, const Chunk& natural) {
  if (const Chunk* found = store_.find(key)) return *found;
  const EditRecord* record = edits_.find(key);
  return store_.put(key, record != nullptr && record->overlay ? apply_overlay(natural, *record->overlay) : natural);
}

void Terrain::gather(Block& block) {
  assert(block.region.level == 0);
  for_each_run(block, [&](const ChunkKey& key, int index, int offset, int count) {
    const auto [density, material] = chunk(key).row(index);
    std::copy_n(density.begin() + index % chunk_size, count, &block.density[offset]);
    std::copy_n(material.begin() + index % chunk_size, count, &block.material[offset]);
  });
}

void Terrain::apply(const Edit& edit) {
  for (const ChunkWrites& writes : edit.chunks) {
    assert(writes.key.level == 0 && lattice().contains(writes.key));
    chunk(writes.key);
    edits_.prepare(writes.key);
  }
  for (const ChunkWrites& writes : edit.chunks) write(writes);
}

void Terrain::write(const ChunkWrites& writes) {
  const ChunkKey& key = writes.key;
  const Chunk& cells = chunk(key);
  Overlay& overlay = edits_.modify(key);
  CellBox changed;
  std::uint64_t hash = 0;
  for (const auto& [index, expected, after] : writes.cells) {
    const Voxel before = cells[index];
    hash += hash_change(key, index, before, after);
    overlay.density[index] = std::int16_t(overlay.density[index] + after.density - before.density);
    overlay.material[index] ^= std::uint8_t(std::uint8_t(before.material) ^ std::uint8_t(after.material));
    changed.include(cell_local(index));
  }
  edit_hash_ += hash;
  publish(key, overlay, &store_.put(key, cells.with(writes.cells)), changed, false);
}

void Terrain::tell(const ChunkKey& key, const CellBox& changed) {
  for (TerrainObserver* observer : observers_) observer->cells_changed(key, changed);
}

// Averages an overlay into each ancestor that it shows in: all of it if `whole`, or else what changed. `cells` are as
// for `coarsen`.
void Terrain::publish(const ChunkKey& key, const Overlay& overlay, const Chunk* cells, const CellBox& changed,
                      bool whole) {
  if (!changed.empty()) tell(key, changed);
  if ((changed.empty() && !whole) || key.level == lattice().root_level() || !has_coarse_levels_) return;
  const Int3 extent = lattice().extent(key);
  Overlay& above = edits_.modify(key.parent());
  const CellBox source = whole ? CellBox{Int3(0), extent - 1} : changed;
  publish(key.parent(), above, nullptr, coarsen(overlay, cells, source, key.octant(), extent, above), whole);
}

void Terrain::replace(const ChunkKey& key, const Overlay& overlay) {
  const std::vector<ChunkKey> dropped = edits_.prune(key);
  const EditRecord* old = edits_.find(key);
  const CellBox changed = old != nullptr && old->overlay && *old->overlay == overlay ? CellBox() : CellBox::all();
  forget_recent();
  store_.erase(key);
  for (const ChunkKey& below : dropped) {
    store_.erase(below);
    tell(below, CellBox::all());
  }
  edits_.modify(key) = overlay;
  // The ancestors may hold averages that the server sent, so the whole overlay is averaged in again.
  if (key.level > 0 || !has_coarse_levels_) return publish(key, overlay, nullptr, changed, true);
  publish(key, overlay, &chunk(key), changed, true);
}

void Terrain::reread(const ChunkKey& key, std::uint8_t children) {
  edits_.reread(key, children);
  forget_recent();
  store_.erase(key);
  tell(key, CellBox::all());
}

ChunkWrites Terrain::difference(const ChunkKey& key, const Chunk& wanted) {
  return {key, chunk(key).writes_to(wanted)};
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

}  // namespace terrella
