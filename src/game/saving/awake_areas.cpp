#include "game/saving/awake_areas.hpp"

#include "game/saving/entity_store.hpp"

namespace terrella {

std::vector<ChunkKey> AwakeAreas::look_from(const std::string& viewer, const Sphere& sphere) {
  const double slack = chunk_size * lattice_.cell_size();
  Viewer& own = viewers_[viewer];
  own.has_looked = true;
  std::vector<ChunkKey> woken;
  if (own.sphere.radius == sphere.radius && glm::distance(own.sphere.centre, sphere.centre) < slack) return woken;
  own.sphere = sphere;
  own.kept.clear();

  // A viewer who is outside the planet's cells is taken to be where entities there are stored.
  const ChunkKey chunk = EntityStore::chunk_for(lattice_, sphere.centre);
  const Vec3 middle =
      lattice_.bounds(chunk).distance_to(sphere.centre) < 0 ? sphere.centre : lattice_.bounds(chunk).centre;
  std::vector<ChunkKey> found = {chunk.ancestor(std::min(area_level, lattice_.root_level()))};
  absl::flat_hash_set<ChunkKey> seen = {found[0]};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const ChunkKey area = own.kept.emplace_back(found[i].ancestor(area_level));
    const bool is_near = i == 0 || lattice_.bounds(found[i]).touches({middle, sphere.radius + slack});
    if (is_near && awake_.insert(area).second) woken.push_back(area);
    for (const Neighbour& next : lattice_.neighbours(found[i])) {
      if (seen.insert(next.key).second && lattice_.bounds(next.key).touches({middle, sphere.radius + 4 * slack}))
        found.push_back(next.key);
    }
  }
  return woken;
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
