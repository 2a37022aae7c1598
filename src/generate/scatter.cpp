#include <terrella/terrain/pass.hpp>

#include "base/geometry.hpp"
#include "base/hash.hpp"

namespace terrella {
namespace {

std::uint64_t hash_of_corner(std::uint64_t seed, const Vec3& whole) {
  for (int axis = 0; axis < 3; ++axis) seed = mix(seed, std::uint64_t(std::int64_t(whole[axis])));
  return seed;
}

}  // namespace

double noise_at(std::uint64_t seed, const Vec3& point) {
  if (!(glm::length(point) < 1e15)) return 0;
  const Vec3 low = glm::floor(point);
  const Vec3 share(ramp(0.0, 1.0, point.x - low.x), ramp(0.0, 1.0, point.y - low.y), ramp(0.0, 1.0, point.z - low.z));
  double sum = 0;
  for_each_point(Int3(0), Int3(1), [&](const Int3& corner) {
    const Vec3 weight = glm::abs(1.0 - Vec3(corner) - share);
    sum += weight.x * weight.y * weight.z * unit_interval(hash_of_corner(seed, low + Vec3(corner)), 0);
  });
  return 2 * sum - 1;
}

// One to each cube of a grid.
std::vector<ScatteredPoint> scatter_in_space(std::uint64_t seed, double spacing, const Vec3& centre, double radius) {
  std::vector<ScatteredPoint> points;
  if (!(spacing > 0 && radius >= 0 && radius <= 32 * spacing && glm::length(centre) < 1e15 * spacing)) return points;
  const Vec3 low = glm::floor((centre - radius) / spacing);
  for_each_point(Int3(0), Int3(glm::floor((centre + radius) / spacing) - low), [&](const Int3& step) {
    const Vec3 corner = low + Vec3(step);
    const std::uint64_t hash = hash_of_corner(seed, corner);
    const Vec3 at = (corner + Vec3(unit_interval(hash, 0), unit_interval(hash, 1), unit_interval(hash, 2))) * spacing;
    if (glm::distance(at, centre) <= radius) points.push_back({at, mix(hash, 0)});
  });
  return points;
}

// Those of a shell one spacing thick, moved to its middle.
std::vector<ScatteredPoint> scatter_over_planet(const Planet& planet, std::uint64_t seed, double spacing,
                                                const Vec3& centre, double radius) {
  const double distance = glm::length(centre);
  // A point of the sphere and its centre, once both are moved to sea level, are at most this far apart.
  const double reach = distance > radius
                           ? planet.radius * std::min(radius / std::sqrt(distance * (distance - radius)), 2.0)
                           : 2 * planet.radius;
  std::vector<ScatteredPoint> points =
      scatter_in_space(seed, spacing, up_at(centre) * planet.radius, reach + spacing / 2);
  std::erase_if(points, [&](const ScatteredPoint& point) {
    return std::abs(glm::length(point.position) - planet.radius) > spacing / 2;
  });
  for (ScatteredPoint& point : points) point.position = up_at(point.position) * planet.radius;
  return points;
}

}  // namespace terrella
