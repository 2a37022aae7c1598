#include "meshing/chunk_job.hpp"

#include <algorithm>

namespace terrella {

ChunkJob::ChunkJob(Terrain& terrain, const ChunkKey& key, bool near_edits) : kind_(terrain.shared_kind()), key_(key) {
  if (!near_edits) return;
  const auto keep = [&](const ChunkKey& wanted) {
    const EditRecord* record = terrain.edits().find(wanted);
    if (record != nullptr && record->overlay) overlays_.emplace(wanted, record->overlay);
  };
  std::vector<Neighbour> around = kind_->neighbours(key);
  around.push_back({key, Int3(0)});
  for (const Neighbour& next : around) {
    keep(next.key);
    if (key.level < kind_->root_level()) keep(next.key.parent());
  }
}

void ChunkJob::gather(const Region& region, Block& block) const {
  kind_->lay_out(region, block);
  kind_->generate(block);
  if (overlays_.empty()) return;
  const auto lookup = [this](const ChunkKey& key) {
    const auto found = overlays_.find(key);
    return found == overlays_.end() ? nullptr : found->second.get();
  };
  apply_overlays(lookup, kind_->upright_axes(), block);
}

ChunkJob::Result ChunkJob::run() const {
  const Filling filling = kind_->classify(key_);
  const bool shows_caves = kind_->spacing(key_.level) <= Landscape::max_cave_spacing;
  if (overlays_.empty() && filling != Filling::mixed && !(filling == Filling::buried && shows_caves))
    return {filling, {}};
  Block block;
  gather(kind_->mesh_region(key_), block);
  if (key_.level == kind_->root_level()) return {filling, kind_->mesh(key_, block, nullptr)};
  Block parent;
  gather(kind_->seam_region(key_), parent);
  return {filling, kind_->mesh(key_, block, &parent)};
}

bool is_near_edits(Terrain& terrain, const ChunkKey& key) {
  EditTree& edits = terrain.edits();
  if (edits.records_in_memory() == 0) return false;
  return edits.find(key) != nullptr || std::ranges::any_of(terrain.kind().neighbours(key), [&](const Neighbour& next) {
           return edits.find(next.key) != nullptr;
         });
}

}  // namespace terrella
