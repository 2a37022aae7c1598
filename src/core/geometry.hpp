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

/// Turns `vector` anticlockwise about a unit axis, by radians.
Vec3 rotate(const Vec3& vector, const Vec3& axis, double angle);

}  // namespace terrella
