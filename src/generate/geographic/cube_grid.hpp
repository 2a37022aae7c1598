#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>

#include "base/geometry.hpp"

/// The generator of the presets that have rivers. docs/generation.md describes it.
namespace terrella::geographic {

/// A direction as a place on one of the six faces of a cube. Both numbers run from 0 to 1, and are bent so that equal
/// steps make nearly equal angles.
struct FacePoint {
  static constexpr double bend = 0.41;

  int face = 0;  ///< Twice the axis, and 1 more for its negative end.
  double u = 0;
  double v = 0;

  /// Of any point. One that belongs to another face comes out beyond this one's edges.
  static FacePoint on(int face, const Vec3& point) {
    const int axis = face / 2;
    return from(face, face % 2 == 0 ? point[axis] : -point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3]);
  }
  /// It has no branch, so that loops over it can be vectorised.
  static FacePoint of(double x, double y, double z) {
    const bool is_x = (int{std::abs(x) >= std::abs(y)} & int{std::abs(x) >= std::abs(z)}) != 0;
    const bool is_y = std::abs(y) >= std::abs(z);
    const auto pick = [is_x, is_y](double of_x, double of_y, double of_z) { return is_x ? of_x : is_y ? of_y : of_z; };
    const double out = pick(x, y, z);
    return from(int(pick(0, 2, 4) + (out < 0 ? 1.0 : 0.0)), std::abs(out), pick(y, z, x), pick(z, x, y));
  }
  static FacePoint of(const Vec3& point) { return of(point.x, point.y, point.z); }
  static FacePoint from(int face, double out, double first, double second) {
    const auto along = [far = out > 1e-9 ? out : 1e-9](double aside) {
      return 0.5 + aside * (0.5 + bend / 2) / (far + bend * std::abs(aside));
    };
    return {face, along(first), along(second)};
  }

  Vec3 direction() const {
    const auto aside = [](double along) { return (2 * along - 1) / (1 + bend - bend * std::abs(2 * along - 1)); };
    Vec3 point;
    point[face / 2] = face % 2 == 0 ? 1 : -1;
    point[(face / 2 + 1) % 3] = aside(u);
    point[(face / 2 + 2) % 3] = aside(v);
    return point / glm::length(point);
  }
};

/// A square of a grid that has so many along each side of a face, and a place in it.
struct GridPoint {
  int face = 0;
  int i = 0;
  int j = 0;
  float across = 0;
  float along = 0;

  GridPoint(const FacePoint& point, int side)
      : face(point.face),
        i(std::min(int(point.u * side), side - 1)),
        j(std::min(int(point.v * side), side - 1)),
        across(float(point.u * side - i)),
        along(float(point.v * side - j)) {}
};

/// How many squares of a given width lie along the side of a face.
inline int side_for(double radius, double width) { return std::max(1, int(radius * std::numbers::pi / 2 / width)); }

inline std::uint64_t key_of(int face, int i, int j) {
  return std::uint64_t(face) << 56 | std::uint64_t(i) << 28 | std::uint64_t(j);
}

/// Calls `visit(face, low, high)` with the squares of a grid, both corners included, that hold every direction within
/// an angle of a unit one.
template <typename Visit>
void for_each_face_near(const Vec3& direction, double angle, int side, Visit&& visit) {
  for (int face = 0; face < 6; ++face) {
    // No point of a face is further from its middle than the corners, whose cosine this is.
    if ((face % 2 == 0 ? 1 : -1) * direction[face / 2] + angle < 0.577) continue;
    const FacePoint middle = FacePoint::on(face, direction);
    // A face's numbers change by no more than 0.87 for each radian, and by 0.71 along its axes.
    const double slant = std::min(std::max(std::abs(middle.u - 0.5), std::abs(middle.v - 0.5)) + angle, 0.6);
    const double reach = angle > 0.25 ? 4 : angle * (0.72 + 0.8 * slant * slant);
    if (std::max(std::abs(middle.u - 0.5), std::abs(middle.v - 0.5)) - reach > 0.5) continue;
    const auto square = [side](double along) { return std::min(int(std::clamp(along, 0.0, 1.0) * side), side - 1); };
    visit(face, glm::ivec2(square(middle.u - reach), square(middle.v - reach)),
          glm::ivec2(square(middle.u + reach), square(middle.v + reach)));
  }
}

/// Unlike std::lerp, it gives the same bits in every library.
template <typename T, typename Share>
constexpr T blend(const T& from, const T& to, Share share) {
  return from + (to - from) * share;
}

}  // namespace terrella::geographic
