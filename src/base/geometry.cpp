#include "base/geometry.hpp"

#include <cmath>

namespace terrella {

Vec3 rotate(const Vec3& vector, const Vec3& axis, double angle) {
  const Vec3 across = flatten(vector, axis);
  return vector - across + across * std::cos(angle) + glm::cross(axis, across) * std::sin(angle);
}

double heading_of(const Vec3& place, const Vec3& direction) {
  const LocalFrame frame = LocalFrame::at(place);
  return degrees(std::atan2(glm::dot(direction, frame.east), glm::dot(direction, frame.north)));
}

Vec3 direction_of(LatLon place) {
  if (std::abs(place.latitude) == 90) return {0, place.latitude / 90, 0};
  const double latitude = radians(place.latitude);
  const double longitude = radians(place.longitude);
  return {std::cos(latitude) * std::sin(longitude), std::sin(latitude), std::cos(latitude) * std::cos(longitude)};
}

LatLon lat_lon_of(const Vec3& position) {
  return {degrees(std::atan2(position.y, std::hypot(position.x, position.z))),
          degrees(std::atan2(position.x, position.z))};
}

LocalFrame LocalFrame::at(const Vec3& position) {
  const Vec3 up = up_at(position);
  const Vec3 sideways(up.z, 0, -up.x);
  const Vec3 east = glm::dot(sideways, sideways) > 1e-30 ? glm::normalize(sideways) : Vec3(1, 0, 0);
  return {east, glm::cross(up, east), up};
}

LocalFrame LocalFrame::at(LatLon place) {
  const Vec3 up = direction_of(place);
  const Vec3 east = direction_of({0, place.longitude + 90});
  return {east, glm::cross(up, east), up};
}

Vec3 LocalFrame::bearing(double heading) const {
  return north * std::cos(radians(heading)) + east * std::sin(radians(heading));
}

}  // namespace terrella
