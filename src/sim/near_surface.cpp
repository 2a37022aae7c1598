#include "sim/near_surface.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Keeps a snapshot of each chunk that is read.
class ChunkRecorder final : public CellSource {
 public:
  ChunkRecorder(TerrainReader& terrain, std::vector<std::pair<ChunkKey, Chunk>>& chunks)
      : terrain_(terrain), chunks_(chunks) {}

  Voxel voxel(const Cell& cell) override {
    note(cell.chunk());
    return terrain_.voxel(cell);
  }
  void read(const Cell& first, std::span<Voxel> voxels) override {
    for (ChunkKey key = first.chunk(); key.x * chunk_size < first.at.x + std::ssize(voxels); ++key.x) note(key);
    terrain_.read(first, voxels);
  }

 private:
  void note(const ChunkKey& key) {
    if (std::ranges::none_of(chunks_, [&key](const auto& known) { return known.first == key; }))
      chunks_.emplace_back(key, terrain_.chunk(key));
  }

  TerrainReader& terrain_;
  std::vector<std::pair<ChunkKey, Chunk>>& chunks_;
};

bool may_touch(const Triangle& triangle, const Capsule& capsule) {
  const auto squared = [](const Vec3& vector) { return glm::dot(vector, vector); };
  const auto& [a, b, c] = triangle.corners;
  const Vec3 middle = (a + b + c) * (1.0 / 3);
  const double reach =
      capsule.radius + std::sqrt(std::max({squared(a - middle), squared(b - middle), squared(c - middle)}));
  return capsule.squared_distance_from_axis(middle) <= reach * reach;
}

}  // namespace

void NearSurface::gather(TerrainReader& terrain, const Capsule& space, std::span<const Triangle> obstacles) {
  // Reading may throw.
  space_.radius = open.radius = -1;
  collected_.assign(obstacles.begin(), obstacles.end());
  chunks_.clear();
  ChunkRecorder cells(terrain, chunks_);
  terrain.parts().collider().collect_triangles(cells, space, collected_);
  batch_.clear();
  for (const Triangle& triangle : collected_) {
    if (may_touch(triangle, space)) batch_.add(triangle);
  }
  planet_ = obstacles.empty() ? std::optional(terrain.parts().planet_hash()) : std::nullopt;
  space_ = space;
}

bool NearSurface::holds(const Capsule& capsule) const {
  const double slack = space_.radius - capsule.radius;
  const auto is_within = [&](const Vec3& end) { return space_.squared_distance_from_axis(end) <= slack * slack; };
  return slack >= 0 && is_within(capsule.base) && is_within(capsule.base + capsule.axis);
}

bool NearSurface::is_current(TerrainReader& terrain) const {
  return planet_ == terrain.parts().planet_hash() && std::ranges::all_of(chunks_, [&terrain](const auto& known) {
           return terrain.chunk(known.first).is_copy_of(known.second);
         });
}

}  // namespace terrella
