#include "generate/noise.hpp"

#include <cmath>
#include <random>

#include "support/reference_noise.hpp"
#include "support/simd_targets.hpp"

namespace terrella {
namespace {

std::vector<Vec3> random_points(std::size_t count) {
  std::mt19937_64 engine(count);
  const auto next = [&engine] { return double(engine() >> 11) * 0x1p-52 - 1; };
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = {next(), next(), next()};
  return points;
}

TEST(Noise, HasTheReferenceBitsOnEveryTarget) {
  for_each_simd_target([] {
    // A huddle of points shares a lattice cell in the wider octaves.
    for (const auto& [count, spread] : {std::pair{1U, 1.0}, {37U, 1.0}, {256U, 1.0}, {250U, 1e-4}}) {
      std::vector<Vec3> places = random_points(count);
      for (Vec3& place : places) place = place * spread + (1 - spread) * 0.4;
      const NoisePoints points(places, 1);
      for (int halvings = 0; halvings < 30; ++halvings) {
        const Octave octave = Octave::make(count, halvings, 1);
        NoiseValues values{};
        add_gradient_noise(points, {&octave, 1}, values);
        for (std::size_t i = 0; i < count; ++i)
          ASSERT_EQ(values[i], reference_noise({points.x[i], points.y[i], points.z[i]}, octave));
      }
    }
  });
}

TEST(Noise, KeepsItsStatedRangeAndSpread) {
  const NoisePoints points(random_points(noise_batch), 1);
  double squares = 0;
  constexpr int rounds = 200;
  for (std::uint64_t seed = 0; seed < rounds; ++seed) {
    const Octave octave = Octave::make(seed, 12, 1);
    NoiseValues plain{};
    NoiseValues ridged{};
    NoiseValues craters{};
    add_gradient_noise(points, {&octave, 1}, plain);
    add_ridged_noise(points, {&octave, 1}, ridged);
    add_craters(points, {&octave, 1}, craters);
    for (std::size_t i = 0; i < noise_batch; ++i) {
      squares += plain[i] * plain[i];
      ASSERT_LE(std::abs(plain[i]), 1.5F);
      ASSERT_LE(std::abs(ridged[i] - 0.05F), 0.5001F);
      ASSERT_LE(std::abs(craters[i]), 1);
    }
  }
  EXPECT_NEAR(std::sqrt(squares / rounds / noise_batch), 0.22, 0.03);
}

TEST(Noise, IsSmoothAtTheScaleOfMetresOnEarth) {
  constexpr double radius = 6'371'000;
  std::vector<Vec3> line(noise_batch);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = {0.6 * radius + 0.05 * double(i), 0.8 * radius, 0};
  const Octave three_metres = Octave::make(1, 21, 1);
  NoiseValues values{};
  add_gradient_noise(NoisePoints(line, 1 / radius), {&three_metres, 1}, values);
  for (std::size_t i = 1; i < line.size(); ++i) {
    ASSERT_NE(values[i], values[i - 1]);
    ASSERT_NEAR(values[i], values[i - 1], 0.05);
  }
}

}  // namespace
}  // namespace terrella
