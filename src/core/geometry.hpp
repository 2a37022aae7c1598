#pragma once

#include <numbers>
#include <terrella/core/math.hpp>

namespace terrella {

using Int3 = glm::ivec3;

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }
constexpr double degrees(double radians) { return radians * 180 / std::numbers::pi; }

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

/// Away from the planet's centre; north at the centre itself.
inline Vec3 up_at(const Vec3& position) {
  const double length = glm::length(position);
  return length > 0 ? position / length : Vec3(0, 1, 0);
}

/// The part of `vector` at right angles to the unit vector `normal`.
inline Vec3 flatten(const Vec3& vector, const Vec3& normal) { return vector - normal * glm::dot(vector, normal); }

/// Turns `vector` anticlockwise about a unit axis, by radians.
Vec3 rotate(const Vec3& vector, const Vec3& axis, double angle);

/// In degrees.
struct LatLon {
  double latitude = 0;
  double longitude = 0;
};

Vec3 direction_of(LatLon place);
LatLon lat_lon_of(const Vec3& position);

/// Unit axes on the ground. At a pole they are those of longitude 0, unless a longitude is given.
struct LocalFrame {
  Vec3 east;
  Vec3 north;
  Vec3 up;

  static LocalFrame at(const Vec3& position);
  static LocalFrame at(LatLon place);

  /// The level direction so many degrees clockwise from north.
  Vec3 bearing(double heading) const;
};

}  // namespace terrella
