#include "sim/placed_shape.hpp"

namespace terrella {

PlacedShape::PlacedShape(const EntityShape& shape, const EntityAxes& owners)
    : form(shape.form), axes(owners), size(glm::clamp(glm::abs(shape.size), 1e-3, 1e6)) {
  axes.origin = owners.point(shape.centre);
}

bool PlacedShape::holds(const Vec3& point, double margin) const {
  if (!faces.empty()) {
    return std::ranges::all_of(faces, [&](const std::array<Vec3, 3>& face) {
      return glm::dot(point - face[0], up_at(glm::cross(face[1] - face[0], face[2] - face[0]))) <= margin;
    });
  }
  const Vec3 offset = point - axes.origin;
  const Vec3 own =
      glm::abs(Vec3(glm::dot(offset, axes.right), glm::dot(offset, axes.forward), glm::dot(offset, axes.up))) /
      (size + margin);
  if (form == Shape::sphere) return glm::length(own) <= 1;
  return std::max(form == Shape::cylinder ? std::hypot(own.x, own.y) : std::max(own.x, own.y), own.z) <= 1;
}

// Each form is a stack of rings, from a point at its bottom to one at its top.
void PlacedShape::add_triangles(std::vector<Triangle>& triangles) const {
  for (const std::array<Vec3, 3>& face : faces) triangles.push_back({face, {}, Material::air});
  if (!faces.empty()) return;
  using Ring = std::pair<double, double>;
  constexpr double half_root = std::numbers::sqrt2 / 2;
  constexpr std::array<Ring, 5> ball = {{{0, -1}, {half_root, -half_root}, {1, 0}, {half_root, half_root}, {0, 1}}};
  constexpr std::array<Ring, 4> drum = {{{0, -1}, {1, -1}, {1, 1}, {0, 1}}};
  constexpr std::array<Ring, 4> square = {{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
  const std::span<const Ring> rings = form == Shape::sphere ? std::span<const Ring>(ball) : drum;
  const bool is_round = form == Shape::sphere || form == Shape::cylinder;
  const std::size_t sides = is_round ? 8 : 4;
  const auto corner = [&](std::size_t side, std::size_t ring) {
    const double angle = radians(45) * double(side % sides);
    const auto [x, y] = is_round ? Ring(std::cos(angle), std::sin(angle)) : square[side % sides];
    return axes.point(Vec3(x * rings[ring].first, y * rings[ring].first, rings[ring].second) * size);
  };
  for (std::size_t ring = 0; ring + 1 < rings.size(); ++ring) {
    for (std::size_t side = 0; side < sides; ++side) {
      const std::array quad = {corner(side, ring), corner(side + 1, ring), corner(side + 1, ring + 1),
                               corner(side, ring + 1)};
      if (ring > 0) triangles.push_back({{quad[0], quad[1], quad[2]}, {}, Material::air});
      if (ring + 2 < rings.size()) triangles.push_back({{quad[0], quad[2], quad[3]}, {}, Material::air});
    }
  }
}

std::optional<RayHit> PlacedShape::hit_by(const Ray& ray, double max_distance) const {
  const Capsule path = {ray.origin, ray.direction * max_distance};
  if (path.squared_distance_from_axis(axes.origin) > glm::dot(size, size)) return std::nullopt;
  std::vector<Triangle> triangles;
  add_triangles(triangles);
  for (const Triangle& triangle : triangles) {
    const std::optional<RayHit> hit = intersect(ray, triangle);
    if (hit && hit->distance <= max_distance && glm::dot(hit->normal, ray.direction) < 0) return hit;
  }
  return std::nullopt;
}

}  // namespace terrella
