#pragma once

#include <terrella/core/geometry.hpp>

namespace terrella {

using Int3 = glm::ivec3;

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller. Bit-exact on every platform.
template <typename T>
constexpr T ramp(T from, T to, T x) {
  T t = (x - from) * (1 / (to - from));
  t = t < 0 ? 0 : t;
  t = t > 1 ? 1 : t;
  return t * t * (3 - 2 * t);
}

struct Sphere {
  Vec3 centre{};
  double radius = 0;

  /// Negative inside.
  double distance_to(const Vec3& point) const { return glm::distance(centre, point) - radius; }
  bool touches(const Sphere& other) const { return distance_to(other.centre) <= other.radius; }
};

/// The points within `radius` of the segment from `base` to `base + axis`.
struct Capsule {
  Vec3 base{};
  Vec3 axis{};
  double radius = 0;

  Capsule moved(const Vec3& by) const { return {base + by, axis, radius}; }
  Sphere bounds() const { return {base + axis / 2.0, glm::length(axis) / 2 + radius}; }
  double squared_distance_from_axis(const Vec3& point) const {
    const Vec3 offset = point - base;
    const Vec3 aside = offset - axis * glm::clamp(glm::dot(offset, axis) / (glm::dot(axis, axis) + 1e-30), 0.0, 1.0);
    return glm::dot(aside, aside);
  }
};

/// Calls `visit(point)` for each point of a box, both corners included, with x running fastest.
template <typename Visit>
void for_each_point(const Int3& low, const Int3& high, Visit&& visit) {
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) visit(Int3(x, y, z));
    }
  }
}

/// Turns `vector` anticlockwise about a unit axis, by radians.
Vec3 rotate(const Vec3& vector, const Vec3& axis, double angle);

/// Of a direction at a place, in degrees clockwise from north, from -180 to 180.
double heading_of(const Vec3& place, const Vec3& direction);

}  // namespace terrella
