// How a world follows its fleet: what other servers have saved, and which land is this one's.

#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"
#include "world/nodes_near.hpp"
#include "world/world_state.hpp"

namespace terrella {

bool WorldState::holds_around(const ChunkKey& key) const {
  return !backing_.territory || (holds(key) && std::ranges::all_of(lattice().neighbours(key), [this](const auto& next) {
                                   return holds(next.key);
                                 }));
}

bool WorldState::holds(const Sphere& sphere) const {
  return !backing_.territory ||
         std::ranges::all_of(lattice().chunks_within(sphere), [this](const ChunkKey& key) { return holds(key); });
}

bool WorldState::has_land_near(const Vec3& point) const {
  constexpr double cells = 80;
  if (!is_served_remotely()) return true;
  bool has_all = true;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 offset = (2.0 * Vec3(corner_of(corner)) - 1.0) * cells * lattice().cell_size();
    has_all = store()->is_at_hand(nearest_chunk(lattice(), point + offset), true) && has_all;
  }
  return has_all;
}

void WorldState::set_territory(Regions regions) {
  const Regions were = std::exchange(backing_.territory, regions).value_or(Regions());
  absl::erase_if(regions, [&were](const ChunkKey& region) { return were.contains(region); });
  liquids_->marks().follow_territory(regions);
  loose_ground_->follow_territory(regions);
  std::ranges::copy_if(were, std::inserter(regions, regions.end()),
                       [this](const ChunkKey& key) { return !holds(key); });
  liquids_->chunks().forget(regions);
}

std::vector<ChunkKey> WorldState::take_news(const News& news) {
  const CommonRows& common = news.common;
  std::vector<ChunkKey> changed;
  const int top_level = std::min(region_level, lattice().root_level());
  const auto reread = [&](const ChunkRow& row) {
    // Of its own regions it knows best. What lies above them has the other servers' part too.
    if (row.key.level <= top_level && (news.is_own || holds(row.key))) return;
    terrain().reread(row.key, row.children);
    changed.push_back(row.key);
  };
  std::ranges::for_each(common.tops, reread);
  for (const auto& [region, rows] : news.regions) {
    if (holds(region)) continue;
    std::ranges::for_each(rows.chunks, reread);
    for (auto& [name, layer] : piece_layers_) layer.reread(region);
    liquids_->store().reread(region);
    liquids_->chunks().forget({region});
  }
  for (const auto& [name, record] : common.records) {
    liquids_->store().receive(name, record, backing_);
    const bool flowed = nature_.rules().flow;
    if (nature_.receive(name, record) && !flowed && nature_.rules().flow) liquids_->wake_within({Vec3(0), HUGE_VAL});
  }
  if (news.is_own) return changed;
  ground_.add_others_edits(common.edit_hash);
  for (const auto& [name, version, hash] : common.layers) piece_layer({name, version}).add_others_hash(hash);
  for (const auto& [number, info] : common.materials) materials_.receive(number, info);
  return changed;
}

}  // namespace terrella
