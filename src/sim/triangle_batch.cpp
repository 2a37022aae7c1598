// Which part of a triangle is nearest cannot be predicted, so every part is tried, with no branch.

#include "sim/triangle_batch.hpp"

#include <algorithm>
#include <tuple>

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/triangle_batch.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Group = TriangleBatch::Group;
using Tag = hn::CappedTag<double, Group::size>;
using Reals = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Reals all(double value) { return hn::Set(Tag(), value); }
HWY_INLINE Reals unit(Reals value) { return hn::Min(hn::Max(value, all(0)), all(1)); }
HWY_INLINE bool none(Mask mask) { return hn::AllFalse(Tag(), mask); }

struct Vectors {
  Reals x, y, z;

  HWY_INLINE Vectors operator+(const Vectors& other) const { return {x + other.x, y + other.y, z + other.z}; }
  HWY_INLINE Vectors operator-(const Vectors& other) const { return {x - other.x, y - other.y, z - other.z}; }
  HWY_INLINE Vectors operator*(Reals scale) const { return {x * scale, y * scale, z * scale}; }
};

HWY_INLINE Vectors all(const Vec3& vector) { return {all(vector.x), all(vector.y), all(vector.z)}; }
HWY_INLINE Reals dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Vectors choose(Mask mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

// From the segment (0, edge) to the segment (start, start + axis).
HWY_INLINE Vectors between_segments(const Vectors& edge, const Vectors& start, const Vectors& axis) {
  const Reals edge_squared = hn::Max(dot(edge, edge), all(1e-30));
  const Reals axis_squared = hn::Max(dot(axis, axis), all(1e-30));
  const Reals both = dot(edge, axis);
  const Reals on_edge = dot(edge, start);
  const Reals on_axis = dot(axis, start);
  // Parallel segments have no determinant, and then any first guess will do.
  const Reals determinant =
      hn::Max(edge_squared * axis_squared - both * both, edge_squared * axis_squared * all(1e-14));
  const Reals guess = unit((on_edge * axis_squared - on_axis * both) / determinant);
  const Reals up = unit((both * guess - on_axis) * (all(1) / axis_squared));
  return start + axis * up - edge * unit((on_edge + both * up) * (all(1) / edge_squared));
}

// Some triangles, measured from a capsule's base.
struct Triangles {
  Vectors a, b, c;
  Vectors normal;  // Of any length.

  static HWY_INLINE Triangles of(const Group& group, std::size_t first, const Vec3& base) {
    const auto corner = [&](std::size_t number) HWY_ATTR {
      const auto load = [&](std::size_t axis)
                            HWY_ATTR { return hn::Load(Tag(), &group.coordinates[3 * number + axis][first]); };
      return Vectors{load(0), load(1), load(2)} - all(base);
    };
    return {corner(0), corner(1), corner(2), cross(corner(1) - corner(0), corner(2) - corner(0))};
  }

  // Whether a segment from the origin comes within a distance of their planes, in a motion.
  HWY_INLINE Mask has_plane_near(const Vectors& axis, const Vectors& motion, double distance) const {
    const Reals base = hn::Neg(dot(a, normal));
    const Reals along = dot(axis, normal);
    const Reals moved = dot(motion, normal);
    const Reals over = base + hn::Min(along, all(0)) + hn::Min(moved, all(0));
    const Reals under = hn::Neg(base + hn::Max(along, all(0)) + hn::Max(moved, all(0)));
    const Reals off = hn::Max(hn::Max(over, under), all(0));
    return off * off <= dot(normal, normal) * all(distance * distance);
  }

  // The shortest way from each to the segment (start, start + axis); zero if they cross.
  HWY_INLINE Vectors separation(const Vectors& start, const Vectors& axis) const {
    Vectors shortest = between_segments(b - a, start - a, axis);
    for (const Vectors& other : {between_segments(c - b, start - b, axis), between_segments(a - c, start - c, axis)})
      shortest = choose(dot(other, other) < dot(shortest, shortest), other, shortest);

    // If the point of the segment that is nearest the plane lies over the face, nothing is nearer.
    const Reals base = dot(start - a, normal);
    const Reals top = base + dot(axis, normal);
    const Mask crosses = base * top < all(0);
    const Mask is_base_nearer = hn::Abs(base) <= hn::Abs(top);
    const Reals at_crossing = base / hn::IfThenElse(crosses, base - top, all(1));
    const Vectors point =
        start + axis * hn::IfThenElse(crosses, at_crossing, hn::IfThenZeroElse(is_base_nearer, all(1)));
    const auto is_within = [&](const Vectors& from, const Vectors& to)
                               HWY_ATTR { return dot(cross(normal, to - from), point - from) >= all(0); };
    const Reals area = dot(normal, normal);
    const Mask is_over = hn::And(hn::And(is_within(a, b), is_within(b, c)), hn::And(is_within(c, a), area > all(0)));
    const Reals height = hn::IfThenZeroElse(crosses, hn::IfThenElse(is_base_nearer, base, top));
    return choose(is_over, normal * (height * (all(1) / hn::Max(area, all(1e-300)))), shortest);
  }
};

// Calls `visit(key, vector)` for each of some lanes whose key is the least among them.
template <typename Visit>
HWY_INLINE void for_each_least(Mask lanes, Reals keys, const Vectors& vectors, const Visit& visit) {
  if (none(lanes)) return;
  const Reals least = hn::MinOfLanes(Tag(), hn::IfThenElse(lanes, keys, all(HUGE_VAL)));
  alignas(64) std::array<std::array<double, Group::size>, 3> parts;
  hn::Store(vectors.x, Tag(), parts[0].data());
  hn::Store(vectors.y, Tag(), parts[1].data());
  hn::Store(vectors.z, Tag(), parts[2].data());
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(Tag(), hn::And(lanes, keys == least), bits.data());
  for_each_bit(bits[0],
               [&](std::size_t i) HWY_ATTR { visit(hn::GetLane(least), Vec3(parts[0][i], parts[1][i], parts[2][i])); });
}

// The distance between two convex shapes is a convex function of a straight motion, so Newton's method closes in on the
// first touch from before it and cannot step through. A graze may use up half of the skin, or sliding along a surface
// would catch on every edge in it.
HWY_FLATTEN void find_touch(std::span<const Group> groups, const Capsule& capsule, const Vec3& way, Touch& first) {
  const auto order = [&way](const Touch& touch) {
    return std::tuple(touch.fraction, glm::dot(touch.normal, way), touch.normal.x, touch.normal.y, touch.normal.z);
  };
  const auto note = [&](double fraction, const Vec3& normal) {
    first = std::ranges::min(first, {fraction, normal}, {}, order);
  };
  const Vectors axis = all(capsule.axis);
  const Vectors motion = all(way);
  for (std::size_t i = 0; i < groups.size() * Group::size; i += hn::Lanes(Tag())) {
    const Triangles triangles = Triangles::of(groups[i / Group::size], i % Group::size, capsule.base);
    Mask is_open = triangles.has_plane_near(axis, motion, capsule.radius + Touch::skin / 2);
    Reals fraction = all(0);
    for (int step = 0; !none(is_open); ++step) {
      const Vectors apart = triangles.separation(motion * fraction, axis);
      const Reals distance = hn::Sqrt(dot(apart, apart));
      const Vectors normal = apart * (all(1) / hn::Max(distance, all(1e-150)));
      const Reals closing = hn::Neg(dot(normal, motion));
      const Reals gap = distance - all(capsule.radius + Touch::skin);
      const Mask goes_deep = closing * (all(1) - fraction) >= gap + all(Touch::skin / 2);
      is_open = hn::And(is_open, hn::And(closing > all(1e-12), goes_deep));
      const Mask is_there = hn::And(is_open, gap < all(step < 16 ? Touch::skin / 8 : HUGE_VAL));
      for_each_least(is_there, fraction, normal, note);
      fraction = hn::IfThenElse(is_open, fraction + gap / hn::Max(closing, all(1e-12)), fraction);
      is_open = hn::AndNot(is_there, hn::And(is_open, fraction <= all(first.fraction)));
    }
  }
}

HWY_FLATTEN void find_overlap(std::span<const Group> groups, const Capsule& capsule, std::optional<Vec3>& shortest) {
  const auto order = [](const Vec3& apart) { return std::tuple(glm::dot(apart, apart), apart.x, apart.y, apart.z); };
  const Vectors axis = all(capsule.axis);
  const Vectors zero = all(Vec3(0));
  for (std::size_t i = 0; i < groups.size() * Group::size; i += hn::Lanes(Tag())) {
    const Triangles triangles = Triangles::of(groups[i / Group::size], i % Group::size, capsule.base);
    const Mask may_overlap = triangles.has_plane_near(axis, zero, capsule.radius);
    if (none(may_overlap)) continue;
    const Vectors apart = triangles.separation(zero, axis);
    const Reals squared = dot(apart, apart);
    for_each_least(
        hn::And(may_overlap, squared < all(capsule.radius * capsule.radius)), squared, apart,
        [&](double, const Vec3& way) { shortest = std::ranges::min(shortest.value_or(way), way, {}, order); });
  }
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(find_touch);
HWY_EXPORT(find_overlap);

void TriangleBatch::clear() {
  groups_.clear();
  count_ = 0;
}

void TriangleBatch::add(const Triangle& triangle) {
  const std::size_t lane = count_++ % Group::size;
  auto& coordinates = (lane == 0 ? groups_.emplace_back() : groups_.back()).coordinates;
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i][lane] = triangle.corners[i / 3][int(i % 3)];
    if (lane == 0) coordinates[i].fill(coordinates[i][0]);
  }
}

std::optional<Touch> TriangleBatch::first_touch(const Capsule& capsule, const Vec3& motion) const {
  Touch first = {HUGE_VAL};
  HWY_DYNAMIC_DISPATCH(find_touch)(groups_, capsule, motion, first);
  return first.fraction < HUGE_VAL ? std::optional(first) : std::nullopt;
}

std::optional<Vec3> TriangleBatch::overlap(const Capsule& capsule) const {
  std::optional<Vec3> shortest;
  HWY_DYNAMIC_DISPATCH(find_overlap)(groups_, capsule, shortest);
  return shortest;
}

}  // namespace terrella
#endif
