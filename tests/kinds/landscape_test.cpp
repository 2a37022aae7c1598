#include "generate/classic/landscape.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"

namespace terrella {
namespace {

std::vector<Vec3> spiral(std::size_t count) {
  std::vector<Vec3> directions(count);
  for (std::size_t i = 0; i < count; ++i) {
    directions[i] = direction_of({degrees(std::asin((2 * double(i) + 1) / double(count) - 1)), 137.50776 * double(i)});
  }
  return directions;
}

std::vector<Ground> grounds_at(const Landscape& landscape, const std::vector<Vec3>& directions) {
  std::vector<Ground> grounds(directions.size());
  landscape.sample(directions, landscape.resolution(0), grounds);
  return grounds;
}

TEST(Landscape, StaysWithinItsSlope) {
  const std::vector<Vec3> here = spiral(20'000);
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert}) {
    for (const double radius : {32.0, 400.0, 3400.0, 60'000.0, scenes::earth_radius}) {
      for (const double relief : {1.0, 2.0}) {
        const Landscape landscape(
            {.preset = preset, .radius = radius, .seed = std::uint64_t(radius), .relief = relief, .land = 0.4});
        const std::vector<Ground> grounds = grounds_at(landscape, here);
        for (const double apart : {4.0, 40.0}) {
          std::vector<Vec3> there = here;
          for (Vec3& up : there) up = glm::normalize(up * radius + LocalFrame::at(up).bearing(up.x * 1e5) * apart);
          const std::vector<Ground> others = grounds_at(landscape, there);
          double steepest = 0;
          for (std::size_t i = 0; i < here.size(); ++i)
            steepest = std::max(steepest, std::abs(others[i].height - grounds[i].height) / apart);
          EXPECT_LT(steepest, landscape.max_slope())
              << name_of(preset) << " " << radius << " " << relief << " " << apart;
        }
      }
    }
  }
}

// Across a square that is four cells wide, at each of several levels.
TEST(Landscape, StaysWithinItsBend) {
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert}) {
    for (const auto& [radius, relief] : {std::pair{400.0, 1.0}, {1000.0, 2.0}, {3400.0, 0.5}, {6e6, 1.0}, {6e6, 2.0}}) {
      const Landscape landscape({.preset = preset, .radius = radius, .seed = 9, .relief = relief, .land = 0.8});
      for (double spacing = 2; spacing < radius / 140; spacing *= 4) {
        double most = 0;
        for (const Vec3& up : spiral(1000)) {
          const LocalFrame frame = LocalFrame::at(up);
          std::array<Vec3, 4> corners{};
          for (std::size_t i = 0; i < 4; ++i)
            corners[i] = up_at(up * radius + frame.bearing(90.0 * double(i)) * (spacing * std::sqrt(8.0)));
          std::array<Ground, 4> ground;
          landscape.sample(corners, landscape.resolution(spacing), ground);
          const float between = (ground[0].height + ground[1].height + ground[2].height + ground[3].height) / 4;
          most = std::max<double>(most, std::abs(landscape.sample(up).height - between));
        }
        EXPECT_LT(most / (spacing * std::sqrt(12.0)), 0.8 * landscape.max_bend()) << name_of(preset) << " " << radius;
      }
    }
  }
}

TEST(Landscape, HasSeasPlainsMountainsAndSnowyPoles) {
  const std::vector<Vec3> directions = spiral(10'000);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Landscape landscape({.seed = seed});
    const std::vector<Ground> grounds = grounds_at(landscape, directions);
    const auto land = std::ranges::count_if(grounds, [](const Ground& ground) { return ground.height > 0; });
    EXPECT_GT(land, 1500);
    EXPECT_LT(land, 7500);
    EXPECT_GT(std::ranges::max(grounds, {}, &Ground::height).height, landscape.mountain_height() / 2);
    for (std::size_t i = 0; i < grounds.size(); ++i) {
      if (grounds[i].height < 0) continue;
      const bool snowy = grounds[i].cover == Material::snow;
      ASSERT_TRUE(snowy || std::abs(directions[i].y) < 0.99);
      ASSERT_TRUE(!snowy || std::abs(directions[i].y) > 0.5 || grounds[i].height > landscape.mountain_height() / 2);
    }
  }
}

TEST(Landscape, HasFeaturesAtEveryScaleOnEarth) {
  const Landscape landscape(scenes::earthlike(TerrainType::hex, scenes::earth_radius));
  const std::vector<Vec3> directions = spiral(2000);
  std::vector<Ground> finer = grounds_at(landscape, directions);
  std::vector<Ground> coarser(finer.size());
  for (int width = 16; width < 4'000'000; width *= 4) {
    landscape.sample(directions, width, coarser);
    double change = 0;
    for (std::size_t i = 0; i < finer.size(); ++i) change += std::abs(finer[i].height - coarser[i].height) / 2000;
    EXPECT_GT(change, std::min(0.002 * width, 10.0)) << width;
    finer = coarser;
  }
}

TEST(Landscape, TheSeaFillsNoPitInland) {
  const auto earthlike = make_parts(scenes::earthlike(TerrainType::smooth, 3400));
  const auto moon = make_parts({.preset = Preset::moon});
  for (const Vec3& up : spiral(500)) {
    const float height = earthlike->generator().height_at(up);
    if (std::abs(height) < 1) continue;
    ASSERT_EQ(earthlike->generator().is_sea(up * 3399.5), height < 0);
    ASSERT_FALSE(earthlike->generator().is_sea(up * 3400.5));
    ASSERT_FALSE(moon->generator().is_sea(up * 3399.5));
  }
}

TEST(Planet, ParametersReadBackExactly) {
  const Planet planet = {TerrainType::smooth, Preset::empty, 1234.5678901234567, 0.3, UINT64_MAX, 0.1, -0.7, 1.9, 0};
  Planet read;
  for (const PlanetParameter& parameter : planet_parameters()) parameter.set(read, "", parameter.get(planet));
  EXPECT_TRUE(read == planet);
  EXPECT_TRUE(fails_with("radius must be from 32", [] { validate(Planet{.radius = NAN}); }));
}

}  // namespace
}  // namespace terrella
