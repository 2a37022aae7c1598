#include "game/saving/awake_areas.hpp"

#include "world/nodes_near.hpp"

namespace terrella {

std::vector<ChunkKey> AwakeAreas::look_from(const std::string& viewer, const Sphere& sphere, const Test& may_wake) {
  const double slack = chunk_size * lattice_.cell_size();
  Viewer& own = viewers_[viewer];
  own.has_looked = true;
  if (own.sphere.radius != sphere.radius || !(glm::distance(own.sphere.centre, sphere.centre) < slack)) {
    own = {sphere};
    const Sphere near = {within_cells(lattice_, sphere.centre), sphere.radius + slack};
    for (const ChunkKey& node : nodes_near(lattice_, {sphere.centre, sphere.radius + 4 * slack}, area_level)) {
      if (own.kept.empty() || lattice_.bounds(node).touches(near)) own.waiting.push_back(node.ancestor(area_level));
      own.kept.push_back(node.ancestor(area_level));
    }
  }
  std::vector<ChunkKey> woken;
  std::erase_if(own.waiting, [&](const ChunkKey& area) {
    if (awake_.contains(area)) return true;
    if (!may_wake(area)) return false;
    awake_.insert(woken.emplace_back(area));
    return true;
  });
  return woken;
}

void AwakeAreas::keep_only(const Test& test) {
  const std::size_t before = awake_.size();
  absl::erase_if(awake_, std::not_fn(test));
  if (awake_.size() == before) return;
  for (auto& [name, viewer] : viewers_) viewer.sphere.radius = -1;
}

void AwakeAreas::let_the_rest_sleep() {
  std::erase_if(viewers_, [](auto& entry) { return !entry.second.has_looked; });
  absl::flat_hash_set<ChunkKey> kept;
  for (auto& [name, viewer] : viewers_) {
    viewer.has_looked = false;
    kept.insert(viewer.kept.begin(), viewer.kept.end());
  }
  absl::erase_if(awake_, [&kept](const ChunkKey& area) { return !kept.contains(area); });
}

}  // namespace terrella
