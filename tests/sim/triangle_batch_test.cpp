#include "sim/triangle_batch.hpp"

#include "base/hash.hpp"
#include "support/simd_targets.hpp"

namespace terrella {
namespace {

Vec3 random_point(double size) {
  static std::uint64_t drawn = 0;
  const std::uint64_t hash = mix(1, ++drawn);
  return (Vec3(unit_interval(hash, 0), unit_interval(hash, 1), unit_interval(hash, 2)) * 2.0 - 1.0) * size;
}

// From a grid of points over the triangle, so it is up to a step of that too high.
double sampled_distance(const Capsule& capsule, const Triangle& triangle) {
  constexpr int steps = 60;
  const auto& [a, b, c] = triangle.corners;
  double least = HUGE_VAL;
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; i + j <= steps; ++j)
      least =
          std::min(least, capsule.squared_distance_from_axis(a + ((b - a) * double(i) + (c - a) * double(j)) / 60.0));
  }
  return std::sqrt(least);
}

TEST(TriangleBatch, FindsTheNearestOfAnyTrianglesAndStopsASkinShortOfThem) {
  int touches = 0;
  for (int round = 0; round < 200; ++round) {
    // Some capsules are balls, and some triangles have no area.
    const Capsule capsule = {Vec3(0), round % 4 == 0 ? Vec3(0) : random_point(0.6), 0.3};
    const Vec3 motion = random_point(1.5);
    TriangleBatch batch;
    double nearest = HUGE_VAL;
    for (int i = 0; i <= round % 11; ++i) {
      const Vec3 corner = random_point(1.5);
      const Vec3 edge = i == 3 ? capsule.axis : random_point(1);
      const Triangle triangle = {{corner, corner + edge, corner + (i == 5 ? edge / 2.0 : random_point(1))}};
      batch.add(triangle);
      nearest = std::min(nearest, sampled_distance(capsule, triangle));
    }
    const auto distance_after = [&](double fraction) {
      return glm::length(batch.overlap({motion * fraction, capsule.axis, 100}).value_or(Vec3(100)));
    };
    for_each_simd_target([&] {
      EXPECT_NEAR(distance_after(0), nearest - 0.015, 0.015 + 1e-9);
      if (distance_after(0) < capsule.radius + Touch::skin) return;
      const std::optional<Touch> touch = batch.first_touch(capsule, motion);
      const double fraction = touch ? touch->fraction : 1;
      touches += touch ? 1 : 0;
      EXPECT_TRUE(!touch || distance_after(fraction) < capsule.radius + 1.2 * Touch::skin);
      for (int step = 1; step <= 20; ++step) EXPECT_GT(distance_after(fraction * step / 20), capsule.radius);
    });
  }
  EXPECT_GT(touches, 20);
}

}  // namespace
}  // namespace terrella
