#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

// In metres, and as a fraction of a triangle: well above the rounding of a position on the largest planet.
constexpr double tolerance = 1e-7;

template <typename Accept>
std::optional<RayHit> nearest_hit(TerrainReader& terrain, const Ray& ray, double length,
                                  std::vector<Triangle>& triangles, Accept&& accept) {
  triangles.clear();
  terrain.parts().collider().collect_triangles(terrain, {ray.origin, ray.direction * length, 1e-3}, triangles);
  std::optional<RayHit> nearest;
  for (const Triangle& triangle : triangles) {
    const std::optional<RayHit> hit = intersect(ray, triangle);
    if (hit && hit->distance <= length + tolerance && (!nearest || hit->distance < nearest->distance) && accept(*hit)) {
      nearest = hit;
    }
  }
  return nearest;
}

bool enters(const Ray& ray, const RayHit& hit) { return glm::dot(ray.direction, hit.normal) < 0; }

}  // namespace

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997.
std::optional<RayHit> intersect(const Ray& ray, const Triangle& triangle) {
  const Vec3 first = triangle.corners[1] - triangle.corners[0];
  const Vec3 second = triangle.corners[2] - triangle.corners[0];
  const Vec3 normal = glm::cross(first, second);
  const double facing = -glm::dot(ray.direction, normal);
  if (facing * facing <= 1e-14 * glm::dot(normal, normal)) return std::nullopt;
  const Vec3 offset = ray.origin - triangle.corners[0];
  const Vec3 swept = glm::cross(offset, ray.direction);
  const double u = glm::dot(second, swept) / facing;
  const double v = -glm::dot(first, swept) / facing;
  const double distance = glm::dot(offset, normal) / facing;
  if (u < -tolerance || v < -tolerance || u + v > 1 + tolerance || distance < -tolerance) return std::nullopt;
  return RayHit{std::max(distance, 0.0), ray.at(distance), glm::normalize(normal), triangle.cell, triangle.material};
}

std::optional<RayHit> cast_ray(TerrainReader& terrain, const Ray& ray, double max_distance) {
  const double stride = 2 * terrain.lattice().cell_size();
  std::vector<Triangle> triangles;
  // Near the ground, asking for the clearance costs more than a stride and seldom helps.
  constexpr int strides_between_asking = 6;
  int strides_to_go = 0;
  for (double gone = 0; gone < max_distance;) {
    const Ray rest = {ray.at(gone), ray.direction};
    const double clear = strides_to_go > 0 ? 0 : terrain.clearance(rest.origin, max_distance - gone + stride);
    if (clear > stride) {
      gone += clear;
      continue;
    }
    strides_to_go = strides_to_go > 0 ? strides_to_go - 1 : strides_between_asking;
    const double length = std::min(stride, max_distance - gone);
    auto hit = nearest_hit(terrain, rest, length, triangles, [&](const RayHit& found) { return enters(ray, found); });
    if (hit) {
      hit->distance += gone;
      return hit;
    }
    gone += length;
  }
  return std::nullopt;
}

std::optional<RayHit> find_ground_from(TerrainReader& terrain, const Vec3& direction, double top) {
  const Lattice& lattice = terrain.lattice();
  std::optional<RayHit> hit = cast_ray(terrain, {direction * top, -direction}, top);
  // Under a tree, go on down to the first cell that is not part of it.
  const double stride = lattice.cell_size() / 8;
  while (hit && terrain.palette()[hit->material].plant) {
    const Vec3 below = hit->position - direction * stride;
    const Cell cell = lattice.cell_at(below);
    const Material material = terrain.voxel(cell).material;
    if (material == Material::air && !is_inside(terrain, below)) {
      hit = cast_ray(terrain, {below, -direction}, glm::length(below));
    } else {
      hit = RayHit{0, below, direction, cell, material == Material::air ? hit->material : material};
    }
  }
  return hit;
}

std::optional<RayHit> find_ground(TerrainReader& terrain, const Vec3& direction) {
  return find_ground_from(terrain, direction, std::min(terrain.top_towards(direction), terrain.lattice().ceiling()));
}

bool is_inside(TerrainReader& terrain, const Vec3& point) {
  const Lattice& lattice = terrain.lattice();
  const Cell cell = lattice.cell_at(point);
  const Vec3 to_centre = lattice.centre(cell) - point;
  const double length = glm::length(to_centre);
  if (length > tolerance) {
    // The cell's own centre is on a known side, so only a surface on the way there can say otherwise.
    const Ray ray = {point, to_centre / length};
    std::vector<Triangle> triangles;
    if (const auto hit = nearest_hit(terrain, ray, length, triangles, [](const RayHit&) { return true; })) {
      return !enters(ray, *hit);
    }
  }
  return terrain.voxel(cell).material != Material::air;
}

}  // namespace terrella
