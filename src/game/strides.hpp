#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <entt/entity/entity.hpp>

#include "base/job_pool.hpp"
#include "game/seat.hpp"
#include "sim/walker.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

/// All that one tick of a walker depends on, but for the cells.
struct Stride {
  Pose pose;
  Walker walker;
  Input input;
  std::vector<Triangle> obstacles;
  WalkingTerms terms;  ///< But for its obstacles.

  void take(TerrainReader& terrain);
};

/// Takes walkers' strides ahead of their turns, on several threads. A result is used only if its turn then asks for the
/// very same stride, and no chunk that it read has changed. So it is what one thread would have found.
class Strides final : TerrainObserver {
 public:
  explicit Strides(Terrain& terrain) : terrain_(terrain) { terrain_.add_observer(*this); }
  Strides(const Strides&) = delete;
  Strides& operator=(const Strides&) = delete;
  ~Strides() override { terrain_.remove_observer(*this); }

  /// One for each turn, starting as `first` does.
  void add(entt::entity entity, Stride first, std::span<const Turn> turns);
  void foresee(JobPool& crew);
  /// Gives the stride its result, which it works out now if it must.
  void take(entt::entity entity, Stride& stride);
  void clear();

  std::uint64_t foreseen() const { return foreseen_; }

 private:
  struct Forecast {
    Stride before;
    Pose pose{};
    Walker walker{};
    std::optional<TerrainView::Keys> read{};  ///< Nothing, if it is of no use.
  };
  /// One walker's.
  struct Run {
    std::size_t next;
    std::size_t end;
  };

  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  bool holds(const Forecast& forecast, const Stride& stride) const;

  Terrain& terrain_;
  std::vector<Forecast> forecasts_;
  std::vector<Run> runs_;
  absl::flat_hash_map<entt::entity, std::size_t> numbers_;  ///< Of the runs.
  absl::flat_hash_set<ChunkKey> changed_;
  std::uint64_t foreseen_ = 0;
};

}  // namespace terrella
