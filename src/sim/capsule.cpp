#include "sim/capsule.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Long sweeps go in pieces of this many metres, so that each looks at few cells.
constexpr double piece_length = 1.5;

double squared(const Vec3& vector) { return glm::dot(vector, vector); }

// From the segment (0, edge) to the segment (start, start + axis).
Vec3 between_segments(const Vec3& edge, const Vec3& start, const Vec3& axis) {
  const double edge_squared = std::max(squared(edge), 1e-30);
  const double axis_squared = std::max(squared(axis), 1e-30);
  const double both = glm::dot(edge, axis);
  const double determinant = edge_squared * axis_squared - both * both;
  const auto unit = [](double value) { return std::clamp(value, 0.0, 1.0); };
  double on_edge = determinant > 1e-14 * edge_squared * axis_squared
                       ? unit((glm::dot(edge, start) * axis_squared - glm::dot(axis, start) * both) / determinant)
                       : 0;
  const double on_axis = unit(glm::dot(axis, edge * on_edge - start) / axis_squared);
  on_edge = unit(glm::dot(edge, start + axis * on_axis) / edge_squared);
  return start + axis * on_axis - edge * on_edge;
}

// Whether a triangle is surely further than `margin` from a capsule: by its box, or else by its plane.
bool is_far(const Triangle& triangle, const Capsule& capsule, double margin) {
  const auto& [a, b, c] = triangle.corners;
  const double reach = capsule.radius + margin;
  const Vec3 top = capsule.base + capsule.axis;
  const Vec3 gap = glm::max(glm::max(glm::min(a, glm::min(b, c)) - glm::max(capsule.base, top),
                                     glm::min(capsule.base, top) - glm::max(a, glm::max(b, c))),
                            0.0);
  if (squared(gap) > reach * reach) return true;
  const Vec3 normal = glm::cross(b - a, c - a);
  const double low = glm::dot(capsule.base - a, normal);
  const double high = glm::dot(top - a, normal);
  return low * high > 0 && std::min(low * low, high * high) > reach * reach * squared(normal);
}

// The distance between two convex shapes is a convex function of a straight motion, so Newton's method closes in on the
// first touch from before it and cannot step through.
std::optional<CapsuleSweeper::Contact> first_touch(const Capsule& capsule, const Vec3& motion,
                                                   const Triangle& triangle) {
  double fraction = 0;
  for (int i = 0;; ++i) {
    const Vec3 apart = separation(capsule.moved(motion * fraction), triangle);
    const double distance = glm::length(apart);
    if (distance == 0) return std::nullopt;
    const Vec3 normal = apart / distance;
    const double closing = -glm::dot(normal, motion);
    const double gap = distance - capsule.radius - CapsuleSweeper::skin;
    // A graze may use up part of the skin, or sliding along a surface would catch on every edge in it.
    if (closing <= 1e-12 || closing * (1 - fraction) < gap + CapsuleSweeper::skin / 2) return std::nullopt;
    if (gap < CapsuleSweeper::skin / 8 || i == 16) return CapsuleSweeper::Contact{fraction, normal};
    fraction += gap / closing;
  }
}

}  // namespace

Vec3 separation(const Capsule& capsule, const Triangle& triangle) {
  const auto& corners = triangle.corners;
  const std::array edges = {corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
  Vec3 shortest(1e150);
  const auto consider = [&shortest](const Vec3& apart) {
    shortest = squared(apart) < squared(shortest) ? apart : shortest;
  };
  for (std::size_t i = 0; i < 3; ++i) consider(between_segments(edges[i], capsule.base - corners[i], capsule.axis));

  const Vec3 normal = glm::cross(edges[0], edges[1]);
  for (const Vec3& end : {capsule.base, capsule.base + capsule.axis}) {
    bool over_face = squared(normal) > 0;
    for (std::size_t i = 0; i < 3; ++i) over_face &= glm::dot(glm::cross(edges[i], end - corners[i]), normal) >= 0;
    if (over_face) consider(normal * (glm::dot(end - corners[0], normal) / squared(normal)));
  }
  return shortest;
}

const std::vector<Triangle>& CapsuleSweeper::triangles_near(const Sphere& sphere) {
  if (known_.distance_to(sphere.centre) > -sphere.radius) {
    known_ = {sphere.centre, sphere.radius + 0.25};
    triangles_.clear();
    terrain_.kind().collect_triangles(terrain_, known_, triangles_);
  }
  return triangles_;
}

std::optional<CapsuleSweeper::Contact> CapsuleSweeper::sweep(const Capsule& capsule, const Vec3& motion) {
  const double length = glm::length(motion);
  for (double gone = 0; gone < length;) {
    const Capsule from = capsule.moved(motion * (gone / length));
    const Sphere start = from.bounds();
    if (length > piece_length) {
      const double clear = terrain_.clearance(start.centre, length + 2 * start.radius) - start.radius;
      if (clear > piece_length) {
        gone += clear;
        continue;
      }
    }
    const double stride = std::min(piece_length, length - gone);
    const Vec3 piece = motion * (stride / length);
    const Sphere swept = {start.centre + piece / 2.0, start.radius + stride / 2 + 2 * skin};
    const Capsule midway = from.moved(piece / 2.0);
    std::optional<Contact> first;
    for (const Triangle& triangle : triangles_near(swept)) {
      if (is_far(triangle, midway, stride / 2 + 2 * skin)) continue;
      const std::optional<Contact> touch = first_touch(from, piece, triangle);
      if (touch && (!first || touch->fraction < first->fraction)) first = touch;
    }
    if (first) return Contact{(gone + first->fraction * stride) / length, first->normal};
    gone += stride;
  }
  return std::nullopt;
}

std::optional<Vec3> CapsuleSweeper::push_out(const Capsule& capsule) {
  Vec3 moved(0);
  for (int pass = 0; pass < 12; ++pass) {
    const Capsule now = capsule.moved(moved);
    Vec3 nearest(1e150);
    for (const Triangle& triangle : triangles_near(now.bounds())) {
      const Vec3 apart = is_far(triangle, now, 0) ? nearest : separation(now, triangle);
      if (squared(apart) < squared(nearest)) nearest = apart;
    }
    const double distance = glm::length(nearest);
    if (distance >= capsule.radius) return moved;
    if (distance == 0) break;
    moved += nearest * ((capsule.radius + skin - distance) / distance);
  }
  return std::nullopt;
}

}  // namespace terrella
