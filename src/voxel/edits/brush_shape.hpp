#pragma once

#include <terrella/core/geometry.hpp>
#include <terrella/terrain/brush.hpp>

namespace terrella {

inline bool has_sides(const Brush& brush) { return brush.sides != Vec3(0); }
/// Half its width, depth and height.
inline Vec3 half_sides(const Brush& brush) { return has_sides(brush) ? brush.sides / 2.0 : Vec3(brush.radius); }
/// Sets its radius too.
Brush with_sides(Brush brush, const Vec3& sides);

/// The solid that a brush stands for. Its own coordinates are in metres from its centre, along its width, its depth and
/// its height.
class BrushShape {
 public:
  /// The brush must outlive it.
  explicit BrushShape(const Brush& brush);

  const Vec3& half() const { return half_; }
  bool is_outlined() const { return brush_.outline && half_.x > 0; }
  bool is_plain_sphere() const { return brush_.shape == Shape::sphere && !has_sides(brush_) && !is_outlined(); }
  /// From its centre to its furthest corner.
  double bounding_radius() const;

  Vec3 to_own(const Vec3& point) const;
  Vec3 to_world(const Vec3& own) const {
    return brush_.centre + axes_.east * own.x + axes_.north * own.y + axes_.up * own.z;
  }
  /// From a point in its own coordinates to its surface; negative inside. Beside a flat face it is exact, so that
  /// smooth terrain takes the face flat.
  double distance(const Vec3& own) const;

 private:
  double distance_to_cube(const Vec3& own) const;
  double distance_with_sides(const Vec3& own) const;

  const Brush& brush_;
  LocalFrame axes_;
  Vec3 half_;
};

}  // namespace terrella
