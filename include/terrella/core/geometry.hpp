#pragma once

#include <numbers>
#include <terrella/core/math.hpp>

namespace terrella {

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }
constexpr double degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// Away from the planet's centre; north at the centre itself.
inline Vec3 up_at(const Vec3& position) {
  const double length = glm::length(position);
  return length > 0 ? position / length : Vec3(0, 1, 0);
}

/// The part of `vector` at right angles to the unit vector `normal`.
inline Vec3 flatten(const Vec3& vector, const Vec3& normal) { return vector - normal * glm::dot(vector, normal); }

/// In degrees.
struct LatLon {
  double latitude = 0;
  double longitude = 0;
};

/// The unit vector from the planet's centre towards a place.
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
