#include "mesh/chunk_job.hpp"

#include <algorithm>

namespace terrella {

ChunkJob::ChunkJob(Terrain& terrain, const ChunkKey& key, bool near_edits)
    : ChunkJob(terrain, key, near_edits ? std::make_shared<EditSnapshot>() : nullptr) {}

ChunkJob::ChunkJob(Terrain& terrain, const ChunkKey& key, const std::shared_ptr<EditSnapshot>& edits)
    : parts_(terrain.shared_parts()), key_(key), edits_(edits && edits->include(terrain, key) ? edits : nullptr) {}

void ChunkJob::gather(const Region& region, Block& block) const {
  parts_->generator().generate(region, block);
  add_edits(block);
}

void ChunkJob::add_edits(Block& block) const {
  if (edits_) apply_overlays([this](const ChunkKey& key) { return edits_->find(key); }, parts_->lattice(), block);
}

void ChunkJob::finish(Block& block, Block* parent, Result& result) const {
  const bool is_finest = key_.level == 0;
  const auto natural = dressing_ && edits_ && is_finest ? std::make_unique<const Block>(block) : nullptr;
  add_edits(block);
  result.glows = dressing_ && is_finest && dressing_->glows(block);
  result.mesh = dressing_ ? dressing_->mesh(*parts_, key_, {block, parent, natural.get()})
                          : parts_->mesher().mesh(key_, block, parent);
  result.glows = result.glows || (is_finest && has_lava(result.mesh));
}

ChunkJob::Result ChunkJob::run() const {
  const Filling filling = parts_->generator().classify(key_);
  const bool shows_caves = parts_->generator().shows_caves(key_.level);
  if (!edits_ && filling != Filling::mixed && !(filling == Filling::buried && shows_caves)) return {filling, {}};
  Result result = {filling};
  Block block;
  parts_->generator().generate(parts_->lattice().mesh_region(key_), block);
  if (key_.level == 0) result.natural = std::make_unique<const Chunk>(parts_->lattice().chunk_in(block, key_));
  if (hands_down_) result.handed_down = std::make_shared<const ParentSamples>(block);
  const bool has_parent = key_.level < parts_->lattice().root_level();
  Block parent;
  if (of_parent_) {
    parts_->lattice().lay_out(parts_->lattice().seam_region(key_), parent);
    of_parent_->copy_seam(key_.octant(), parent);
    add_edits(parent);
  } else if (has_parent) {
    gather(parts_->lattice().seam_region(key_), parent);
  }
  finish(block, has_parent ? &parent : nullptr, result);
  return result;
}

ChunkJob::Result ChunkJob::remesh(const NaturalSamples& known, bool with_seams) const {
  Result result = {known.own ? known.filling : parts_->generator().classify(key_), {}, known};
  result.samples.filling = result.filling;
  const auto restore = [this](const Region& region, std::shared_ptr<const PackedBlock>& packed, Block& block) {
    if (packed) {
      parts_->lattice().lay_out(region, block);
      packed->unpack(block);
    } else {
      parts_->generator().generate(region, block);
      packed = std::make_shared<const PackedBlock>(block);
    }
  };
  Block block;
  restore(parts_->lattice().mesh_region(key_), result.samples.own, block);
  if (!with_seams || key_.level == parts_->lattice().root_level()) {
    finish(block, nullptr, result);
    return result;
  }
  Block parent;
  restore(parts_->lattice().seam_region(key_), result.samples.parent, parent);
  add_edits(parent);
  finish(block, &parent, result);
  return result;
}

bool is_near_edits(Terrain& terrain, const ChunkKey& key) {
  EditTree& edits = terrain.edits();
  if (edits.records_in_memory() == 0) return false;
  return edits.find(key) != nullptr ||
         std::ranges::any_of(terrain.lattice().neighbours(key),
                             [&](const Neighbour& next) { return edits.find(next.key) != nullptr; });
}

}  // namespace terrella
