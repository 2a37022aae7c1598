#include "voxel/edits/brush_shape.hpp"

#include <algorithm>
#include <cmath>

namespace terrella {
namespace {

// The first-order estimate, which is exact for a sphere and along the axes. An axis whose inverse is 0 is left out.
double distance_to_ellipsoid(const Vec3& point, const Vec3& inverse_half, double least_half) {
  const double scaled = glm::length(point * inverse_half);
  const double gradient = glm::length(point * inverse_half * inverse_half);
  return gradient > 0 ? (scaled - 1) * scaled / gradient : -least_half;
}

}  // namespace

Brush with_sides(Brush brush, const Vec3& sides) {
  brush.sides = sides;
  if (has_sides(brush)) brush.radius = std::max({sides.x, sides.y, sides.z}) / 2;
  return brush;
}

BrushShape::BrushShape(const Brush& brush)
    : brush_(brush), axes_(LocalFrame::at(brush.centre)), half_(half_sides(brush)) {
  if (brush.turn != 0) axes_ = {axes_.bearing(brush.turn + 90), axes_.bearing(brush.turn), axes_.up};
}

double BrushShape::bounding_radius() const {
  const bool has_corners = brush_.outline || brush_.shape == Shape::box || brush_.shape == Shape::ramp;
  if (!has_sides(brush_)) return brush_.radius * std::sqrt(has_corners ? 3 : brush_.shape == Shape::cylinder ? 2 : 1);
  if (has_corners) return glm::length(half_);
  const double widest = std::max(half_.x, half_.y);
  return brush_.shape == Shape::cylinder ? glm::length(Vec3(widest, 0, half_.z)) : std::max(widest, half_.z);
}

Vec3 BrushShape::to_own(const Vec3& point) const {
  const Vec3 offset = point - brush_.centre;
  return {glm::dot(offset, axes_.east), glm::dot(offset, axes_.north), glm::dot(offset, axes_.up)};
}

double BrushShape::distance(const Vec3& own) const {
  const double within = has_sides(brush_) ? distance_with_sides(own) : distance_to_cube(own);
  if (is_outlined()) return std::max(within, brush_.outline(own / half_) * std::min({half_.x, half_.y, half_.z}));
  if (brush_.shape != Shape::ramp || half_.x == 0) return within;
  return std::max(within, (own.z * half_.y - own.y * half_.z) / glm::length(Vec3(0, half_.y, half_.z)));
}

double BrushShape::distance_to_cube(const Vec3& own) const {
  if (is_plain_sphere()) return glm::length(own) - brush_.radius;
  const bool round = brush_.shape == Shape::cylinder && !is_outlined();
  const Vec3 beyond = glm::abs(round ? Vec3(std::sqrt(own.x * own.x + own.y * own.y), 0, own.z) : own) - brush_.radius;
  return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
}

// Beyond an edge this is the distance to the further face's plane, which keeps each face flat up to that edge.
double BrushShape::distance_with_sides(const Vec3& own) const {
  const Vec3 beyond = glm::abs(own) - half_;
  const double to_box = std::max({beyond.x, beyond.y, beyond.z});
  if (is_outlined() || brush_.shape == Shape::box || brush_.shape == Shape::ramp) return to_box;
  const Vec3 inverse = 1.0 / half_;
  if (brush_.shape == Shape::sphere) return distance_to_ellipsoid(own, inverse, std::min({half_.x, half_.y, half_.z}));
  return std::max(beyond.z, distance_to_ellipsoid(own, {inverse.x, inverse.y, 0}, std::min(half_.x, half_.y)));
}

}  // namespace terrella
