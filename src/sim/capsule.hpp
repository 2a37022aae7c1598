#pragma once

#include <optional>
#include <vector>

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// The shortest way from a triangle to a capsule's segment; zero if they cross.
Vec3 separation(const Capsule& capsule, const Triangle& triangle);

/// Moves capsules through the terrain's cells, and among some other triangles. It keeps the triangles of the last place
/// that it looked at, so make a new one after any edit.
class CapsuleSweeper {
 public:
  /// A sweep stops this far short of the ground.
  static constexpr double skin = 0.004;

  struct Contact {
    double fraction = 0;  ///< Of the motion.
    Vec3 normal{};
  };

  explicit CapsuleSweeper(TerrainReader& terrain, std::span<const Triangle> obstacles = {})
      : terrain_(terrain), obstacles_(obstacles), near_(std::move(spare())) {}
  CapsuleSweeper(const CapsuleSweeper&) = delete;
  CapsuleSweeper& operator=(const CapsuleSweeper&) = delete;
  ~CapsuleSweeper() { spare() = std::move(near_); }

  /// As the terrain's, but 0 among obstacles.
  double clearance(const Vec3& point, double limit) {
    return obstacles_.empty() ? terrain_.clearance(point, limit) : 0;
  }
  /// Where a moving capsule first touches the ground, however far and fast it goes.
  std::optional<Contact> sweep(const Capsule& capsule, const Vec3& motion);
  /// The move that takes a capsule out of ground that it grazes, or nothing if it is wedged.
  std::optional<Vec3> push_out(const Capsule& capsule);

 private:
  /// A triangle's plane and bounds, which rule most of them out at little cost.
  struct Facet {
    const Triangle* triangle;
    Vec3 normal;
    Sphere bounds;
  };

  struct Surface {
    std::vector<Triangle> triangles;
    std::vector<Facet> facets;
  };

  /// The memory of this thread's last sweeper, for the next to use.
  static Surface& spare();
  const std::vector<Facet>& facets_near(const Capsule& around);

  TerrainReader& terrain_;
  std::span<const Triangle> obstacles_;
  Capsule known_ = {.radius = -1};
  Surface near_;
};

}  // namespace terrella
