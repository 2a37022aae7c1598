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

Sphere sphere_around(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  const Vec3 middle = (a + b + c) * (1.0 / 3);
  return {middle, std::sqrt(std::max({squared(a - middle), squared(b - middle), squared(c - middle)}))};
}

bool is_apart(const Sphere& sphere, const Capsule& capsule) {
  const double reach = sphere.radius + capsule.radius;
  return capsule.squared_distance_from_axis(sphere.centre) > reach * reach;
}

// Whether a capsule stays over `margin` from a plane, all through a motion.
bool clears_plane(const Capsule& capsule, const Vec3& motion, const Vec3& point, const Vec3& normal, double margin) {
  const double base = glm::dot(capsule.base - point, normal);
  const double axis = glm::dot(capsule.axis, normal);
  const double moved = glm::dot(motion, normal);
  return base + std::min(axis, 0.0) + std::min(moved, 0.0) >= capsule.radius + margin ||
         base + std::max(axis, 0.0) + std::max(moved, 0.0) <= -capsule.radius - margin;
}

// Holds a capsule all through a motion.
Capsule swept(const Capsule& capsule, const Vec3& motion, double margin) {
  const double share = glm::dot(motion, capsule.axis) / std::max(squared(capsule.axis), 1e-30);
  const Vec3 aside = motion - capsule.axis * share;
  return {capsule.base + aside / 2.0 + capsule.axis * std::min(share, 0.0), capsule.axis * (1 + std::abs(share)),
          capsule.radius + glm::length(aside) / 2 + margin};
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
  const Vec3 normal = glm::cross(edges[0], edges[1]);
  const double base = glm::dot(capsule.base - corners[0], normal);
  const double top = base + glm::dot(capsule.axis, normal);
  // If the point of the segment that is nearest the plane lies over the face, nothing is nearer.
  const double along = base * top < 0 ? base / (base - top) : std::abs(base) <= std::abs(top) ? 0 : 1;
  const auto is_over_face = [&](const Vec3& point) {
    bool over = squared(normal) > 0;
    for (std::size_t i = 0; i < 3; ++i) over &= glm::dot(glm::cross(edges[i], point - corners[i]), normal) >= 0;
    return over;
  };
  if (is_over_face(capsule.base + capsule.axis * along))
    return base * top < 0 ? Vec3(0) : normal * ((along == 0 ? base : top) / squared(normal));

  // Otherwise the nearest point is on an edge.
  Vec3 shortest(1e150);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 apart = between_segments(edges[i], capsule.base - corners[i], capsule.axis);
    shortest = squared(apart) < squared(shortest) ? apart : shortest;
  }
  return shortest;
}

CapsuleSweeper::Surface& CapsuleSweeper::spare() {
  thread_local Surface surface;
  return surface;
}

const std::vector<CapsuleSweeper::Facet>& CapsuleSweeper::facets_near(const Capsule& around) {
  const double slack = known_.radius - around.radius;
  const auto holds = [&](const Vec3& end) { return known_.squared_distance_from_axis(end) <= slack * slack; };
  if (slack >= 0 && holds(around.base) && holds(around.base + around.axis)) return near_.facets;
  // There is room for the rest of a walker's tick: a stride ahead and a look at the ground, or else a step up.
  known_ = {around.base - around.axis * 0.25, around.axis * 1.25, around.radius + (known_.radius < 0 ? 0.11 : 0.2)};
  near_.triangles.clear();
  terrain_.parts().collider().collect_triangles(terrain_, known_, near_.triangles);
  near_.triangles.insert(near_.triangles.end(), obstacles_.begin(), obstacles_.end());
  near_.facets.clear();
  for (const Triangle& triangle : near_.triangles) {
    const Sphere bounds = sphere_around(triangle);
    if (is_apart(bounds, known_)) continue;
    const auto& [a, b, c] = triangle.corners;
    const Vec3 normal = glm::cross(b - a, c - a);
    near_.facets.push_back({&triangle, normal * (1 / std::max(glm::length(normal), 1e-30)), bounds});
  }
  return near_.facets;
}

std::optional<CapsuleSweeper::Contact> CapsuleSweeper::sweep(const Capsule& capsule, const Vec3& motion) {
  const double length = glm::length(motion);
  for (double gone = 0; gone < length;) {
    const Capsule from = capsule.moved(motion * (gone / length));
    const Sphere start = from.bounds();
    if (length > piece_length) {
      const double clear = clearance(start.centre, length + 2 * start.radius) - start.radius;
      if (clear > piece_length) {
        gone += clear;
        continue;
      }
    }
    const double stride = std::min(piece_length, length - gone);
    const Vec3 piece = motion * (stride / length);
    const Capsule path = swept(from, piece, 2 * skin);
    std::optional<Contact> first;
    for (const auto& [triangle, normal, bounds] : facets_near(path)) {
      const Vec3 allowed = piece * (first ? first->fraction : 1);
      if (clears_plane(from, allowed, triangle->corners[0], normal, skin / 2) || is_apart(bounds, path)) continue;
      const std::optional<Contact> touch = first_touch(from, piece, *triangle);
      if (touch && (!first || touch->fraction < first->fraction)) first = touch;
      if (first && first->fraction == 0) break;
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
    for (const auto& [triangle, normal, bounds] : facets_near(now)) {
      if (clears_plane(now, Vec3(0), triangle->corners[0], normal, 0) || is_apart(bounds, now)) continue;
      const Vec3 apart = separation(now, *triangle);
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
