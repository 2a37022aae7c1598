#pragma once

#include <absl/container/flat_hash_set.h>

#include <terrella/world/world.hpp>

#include "voxel/light/light_field.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// The cells of a chunk that hold a liquid that glows.
std::vector<Shine> liquid_shine(WorldState& world, const ChunkKey& key);

/// Answers World::light_at, from a field that it fills wherever it is asked.
class WorldLight final : TerrainObserver {
 public:
  /// The world must outlive it.
  explicit WorldLight(WorldState& world);
  WorldLight(const WorldLight&) = delete;
  WorldLight& operator=(const WorldLight&) = delete;
  ~WorldLight() override;

  LightReading at(const Vec3& point);

 private:
  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  void start_afresh();

  WorldState& world_;
  std::unique_ptr<LightField> field_;
  absl::flat_hash_map<ChunkKey, std::uint64_t> read_;  ///< With the hash of the liquid that each had.
  absl::flat_hash_set<ChunkKey> edited_;
  std::uint64_t materials_ = 0;
};

}  // namespace terrella
