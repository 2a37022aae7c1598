#pragma once

#include <cmath>
#include <optional>

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< A unit vector.

  Vec3 at(double distance) const { return origin + direction * distance; }
  /// Nothing if it never gets there.
  std::optional<double> distance_to_plane(const Vec3& point, const Vec3& normal) const {
    const double distance = glm::dot(point - origin, normal) / glm::dot(direction, normal);
    return distance > 0 && distance < HUGE_VAL ? std::optional(distance) : std::nullopt;
  }
};

struct RayHit {
  double distance = 0;
  Vec3 position{};
  Vec3 normal{};  ///< Out of the ground.
  Cell cell;      ///< The solid cell that was hit.
  Material material = Material::air;
};

/// Where a ray meets a triangle from either side, if it does. Edges count, so no ray slips between two triangles.
std::optional<RayHit> intersect(const Ray& ray, const Triangle& triangle);

/// Where a ray first enters the ground, within a distance. It reads cells, so it does not depend on what is drawn.
std::optional<RayHit> cast_ray(TerrainReader& terrain, const Ray& ray, double max_distance);

/// The topmost ground in a direction from the planet's centre. Trees are not ground.
std::optional<RayHit> find_ground(TerrainReader& terrain, const Vec3& direction);

/// The same, if all ground there is known to lie within `top` of the centre.
std::optional<RayHit> find_ground_from(TerrainReader& terrain, const Vec3& direction, double top);

/// Whether a point is behind the ground's surface.
bool is_inside(TerrainReader& terrain, const Vec3& point);

}  // namespace terrella
