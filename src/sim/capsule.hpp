#pragma once

#include <memory>
#include <optional>

#include "sim/near_surface.hpp"

namespace terrella {

/// Moves capsules through the terrain's cells, and among some other triangles. It keeps the triangles of the last place
/// that it looked at, so make a new one after any edit.
class CapsuleSweeper {
 public:
  /// `onward` is where this thread's next sweepers are likely to go, from here. It changes no result.
  explicit CapsuleSweeper(TerrainReader& terrain, std::span<const Triangle> obstacles = {}, const Vec3& onward = {});
  CapsuleSweeper(const CapsuleSweeper&) = delete;
  CapsuleSweeper& operator=(const CapsuleSweeper&) = delete;
  ~CapsuleSweeper();

  /// As the terrain's, but 0 among obstacles.
  double clearance(const Vec3& point, double limit) {
    return obstacles_.empty() ? terrain_.clearance(point, limit) : 0;
  }
  /// Where a moving capsule first touches the ground, however far and fast it goes.
  std::optional<Touch> sweep(const Capsule& capsule, const Vec3& motion);
  /// The move that takes a capsule out of ground that it grazes, or nothing if it is wedged.
  std::optional<Vec3> push_out(const Capsule& capsule);
  /// Says that the last capsule to be pushed out, which lies here, is not buried either.
  void note_open(const Capsule& capsule);
  /// Whether that shows a point not to be buried. An earlier sweeper on this thread may have been the one to hear it.
  bool is_known_to_be_open(const Vec3& point);

 private:
  bool is_at_hand(const Capsule& around);
  const TriangleBatch& triangles_near(const Capsule& around);

  TerrainReader& terrain_;
  std::span<const Triangle> obstacles_;
  Vec3 onward_;
  std::unique_ptr<NearSurface> near_;  ///< At first, that of this thread's last sweeper.
  bool is_current_ = false;
};

}  // namespace terrella
