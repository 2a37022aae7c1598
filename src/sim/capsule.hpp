#pragma once

#include <optional>
#include <vector>

#include "terrain/terrain.hpp"

namespace terrella {

/// The points within `radius` of the segment from `base` to `base + axis`.
struct Capsule {
  Vec3 base{};
  Vec3 axis{};
  double radius = 0;

  Capsule moved(const Vec3& by) const { return {base + by, axis, radius}; }
  Sphere bounds() const { return {base + axis / 2.0, glm::length(axis) / 2 + radius}; }
};

/// The shortest way from a triangle to a capsule's segment; zero if they cross at an edge.
Vec3 separation(const Capsule& capsule, const Triangle& triangle);

/// Moves capsules through the terrain's cells. It keeps the triangles of the last place that it looked at, so make a
/// new one after any edit.
class CapsuleSweeper {
 public:
  /// A sweep stops this far short of the ground.
  static constexpr double skin = 0.004;

  struct Contact {
    double fraction = 0;  ///< Of the motion.
    Vec3 normal{};
  };

  explicit CapsuleSweeper(Terrain& terrain) : terrain_(terrain) {}

  /// Where a moving capsule first touches the ground, however far and fast it goes.
  std::optional<Contact> sweep(const Capsule& capsule, const Vec3& motion);
  /// The move that takes a capsule out of ground that it grazes, or nothing if it is wedged.
  std::optional<Vec3> push_out(const Capsule& capsule);

 private:
  const std::vector<Triangle>& triangles_near(const Sphere& sphere);

  Terrain& terrain_;
  Sphere known_ = {Vec3(0), -1};
  std::vector<Triangle> triangles_;
};

}  // namespace terrella
