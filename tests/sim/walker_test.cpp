#include "sim/walker.hpp"

#include "base/hash.hpp"
#include "generate/classic/landscape.hpp"
#include "sim/person.hpp"
#include "support/simd_targets.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Walking);

constexpr double radius = scenes::small_radius;

TEST_P(Walking, StandsStillWalksAndJumps) {
  Person person(scenes::ball(GetParam()), {10, 10});
  EXPECT_TRUE(person.walker.grounded);
  EXPECT_NEAR(person.height(), 0, 0.03);
  person.run({}, 300);
  EXPECT_LT(glm::distance(person.pose.position, person.start), 1e-6);
  person.run({.forward = 1}, 120);
  EXPECT_NEAR(person.ahead(), 10, 0.5);
  person.run({.jump = true}, 1);
  person.run({}, 25);
  EXPECT_NEAR(person.height(), 1.4, 0.15);
  person.run({}, 60);
  EXPECT_TRUE(person.walker.grounded);
}

TEST_P(Walking, StepsUpALedgeButNotAWall) {
  const double ledge = GetParam() == TerrainType::hex ? 1 : 0.5;
  for (const LatLon place : scenes::awkward_places()) {
    Person climber(scenes::ball(GetParam()), place);
    climber.build_box(2, ledge);
    climber.run({.forward = 1}, 90);
    EXPECT_NEAR(climber.height(), ledge, 0.15) << place.latitude;
    EXPECT_GT(climber.ahead(), 5) << place.latitude;

    Person blocked(scenes::ball(GetParam()), place);
    blocked.build_box(2, 3);
    blocked.run({.forward = 1}, 70);
    EXPECT_LT(blocked.ahead(), 2.6) << place.latitude;
    EXPECT_LT(blocked.height(), 1) << place.latitude;
  }
}

TEST_P(Walking, AWallOneCellThickStopsAnySpeed) {
  for (const double speed : {10.0, 100.0, 1000.0}) {
    Person person(scenes::ball(GetParam(), 3400), {0, 0});
    const PlanetParts& parts = person.terrain.parts();
    for (int across = -16; across <= 16; ++across) {
      for (int up = 0; up < 9; ++up) {
        const Vec3 at =
            person.start + person.frame.north * 3.0 + person.frame.east * (across * 0.5) + person.frame.up * double(up);
        person.terrain.apply(
            resolve(person.terrain, {Tool::build, Shape::sphere, parts.lattice().centre(parts.lattice().cell_at(at)),
                                     parts.lattice().has_cell_faces() ? 0 : 0.5}));
      }
    }
    person.pose.position += person.frame.up * 2.0;
    person.walker = {.velocity = person.frame.north * speed};
    const auto contact =
        CapsuleSweeper(person.terrain).sweep(walker_capsule(person.pose.position), person.frame.north * speed);
    EXPECT_NEAR(contact.value_or(Touch()).fraction * speed, 2.2, 0.6);
    for (int tick = 0; tick < 60; ++tick) {
      person.run({}, 1);
      // One who slides along the wall may come round its end, but never through it.
      if (std::abs(glm::dot(person.pose.position - person.start, person.frame.east)) > 6 || person.height() > 7) break;
      ASSERT_LT(person.ahead(), 3) << speed;
    }
  }
}

TEST_P(Walking, AFallFromOrbitalSpeedEndsOnTheGround) {
  Person person(scenes::ball(GetParam(), scenes::earth_radius), {-90, 0});
  person.pose.position += person.frame.up * 5000.0;
  person.walker = {.velocity = person.frame.up * -8000.0};
  person.run({}, 60);
  EXPECT_NEAR(person.height(), 0, 0.05);
  EXPECT_LT(person.terrain.loaded().size(), 200U);
}

TEST_P(Walking, AGreatCircleOverBothPolesClosesWithNoJumpInHeading) {
  Person person(scenes::ball(GetParam(), 53), {0, 7});
  double nearest_pole = 1;
  double nearest_start = 1e9;
  for (int tick = 0; tick < 4100; ++tick) {
    const Vec3 before = person.pose.forward;
    person.run({.forward = 1}, 1);
    ASSERT_LT(glm::distance(before, person.pose.forward), 0.01);
    ASSERT_NEAR(person.height(), 0, 0.06);
    nearest_pole = std::min(nearest_pole, 1 + person.pose.up().y);
    if (tick > 2000) nearest_start = std::min(nearest_start, glm::distance(person.pose.position, person.start));
  }
  EXPECT_LT(nearest_pole, 1e-4);
  EXPECT_LT(nearest_start, 0.5);
  EXPECT_GT(glm::dot(person.pose.forward, LocalFrame::at(person.pose.position).north), 0.999);
}

TEST_P(Walking, OneWhoIsBuiltOverIsLiftedOut) {
  for (const double size : {0.7, 2.0, 9.0}) {
    Person person(scenes::ball(GetParam()), {45, 45});
    person.terrain.apply(resolve(person.terrain, {Tool::build, Shape::sphere, person.start + person.frame.up, size}));
    person.run({}, 2);
    const Capsule body = walker_capsule(person.pose.position);
    EXPECT_FALSE(is_inside(person.terrain, body.base) || is_inside(person.terrain, body.base + body.axis)) << size;
    EXPECT_EQ(CapsuleSweeper(person.terrain).push_out(body), Vec3(0)) << size;
  }
}

TEST_P(Walking, NeverEntersRoughGroundOrIsThrownAboutByIt) {
  Planet planet = scenes::earthlike(GetParam(), 425);
  planet.land = 1;
  planet.vegetation = planet.caves = 2;
  for (const LatLon place : scenes::awkward_places()) {
    Person person(planet, place);
    double travelled = 0;
    for (int burst = 0; burst < 20; ++burst) {
      const Input input = {.forward = 1,
                           .right = random(-1, 1),
                           .jump = random(0, 1) < 0.3,
                           .sprint = true,
                           .turn = random(-0.03, 0.03)};
      for (int tick = 0; tick < 30; ++tick) {
        const Vec3 before = person.pose.position;
        person.run(input, 1);
        travelled += glm::distance(before, person.pose.position);
        ASSERT_LT(glm::distance(before, person.pose.position), 1.3);
        ASSERT_FALSE(is_inside(person.terrain, walker_capsule(person.pose.position).base));
      }
    }
    EXPECT_GT(travelled, 25) << place.latitude;
  }
}

// A thread remembers the last walker's surroundings. Forgetting them is brought about by a step on another planet.
TEST_P(Walking, IsTheSameOnEveryTargetWhateverIsRememberedAndEdited) {
  Planet planet = scenes::earthlike(GetParam(), 425);
  planet.land = 1;
  Person stranger(scenes::ball(GetParam()), {0, 0});
  const auto wander = [&](bool forgets) {
    Person person(planet, {20, 30});
    std::vector<Vec3> places;
    for (int tick = 0; tick < 900; ++tick) {
      const double dice = unit_interval(mix(1, std::uint64_t(tick / 5)), 0);
      if (tick % 17 == 0) {
        const Vec3 ahead = person.pose.position + person.pose.forward * (2 * dice);
        person.terrain.apply(
            resolve(person.terrain, {tick % 3 == 0 ? Tool::build : Tool::dig, Shape::sphere, ahead, 1.5}));
      }
      if (forgets) stranger.run({}, 1);
      person.run({.forward = dice < 0.8 ? 1.0 : 0.0, .jump = dice < 0.1, .turn = 0.2 * dice - 0.1}, 1);
      places.push_back(person.pose.position);
    }
    return places;
  };
  const std::vector<Vec3> expected = wander(true);
  EXPECT_GT(glm::distance(expected.front(), expected.back()), 3);
  for_each_simd_target([&] { EXPECT_TRUE(wander(false) == expected); });
}

TEST_P(Walking, FloatsDivesAndClimbsAshore) {
  const Planet planet = scenes::earthlike(GetParam(), 3400);
  const Landscape landscape(planet);
  LatLon place = {5, 4};
  while (landscape.sample(direction_of(place)).height > -7) place.longitude += 0.5;
  while (landscape.sample(direction_of(place)).height < -6) place.longitude -= 0.05;
  Person person(planet, place);
  person.run({}, 900);
  EXPECT_TRUE(person.walker.swimming);
  EXPECT_NEAR(person.height(), -1.26, 0.1);
  person.run({.descend = true}, 60);
  EXPECT_LT(person.height(), -2.5);
  person.pose.forward = -person.frame.east;
  for (int second = 0; second < 120 && person.height() < 0.9; ++second) person.run({.forward = 1, .sprint = true}, 60);
  EXPECT_GE(person.height(), 0.9);
  EXPECT_FALSE(person.walker.swimming);
}

TEST_P(Walking, FliesToOrbitInSecondsAndLandsOnTheFarSide) {
  Person person({.terrain = GetParam(), .preset = Preset::desert, .radius = scenes::earth_radius}, {10, 0});
  person.run({.toggle_flight = true}, 1);
  int ticks = 0;
  for (; person.height() < 2 * scenes::earth_radius && ticks < 3000; ++ticks) person.run({.jump = true}, 1);
  EXPECT_LT(ticks, 25 * ticks_per_second);
  for (ticks = 0; glm::dot(person.pose.up(), person.frame.up) > -0.99 && ticks < 3000; ++ticks)
    person.run({.forward = 1}, 1);
  person.run({.descend = true}, 30 * ticks_per_second);
  EXPECT_LT(glm::dot(person.pose.up(), person.frame.up), -0.9);
  EXPECT_LT(
      cast_ray(person.terrain, {person.walker.eye(person.pose), -person.pose.up()}, 50).value_or(RayHit{99}).distance,
      20);
}

TEST_P(Walking, FlightSuitsThePlanetAndALandingIsQuickAndSteered) {
  for (const double size : {53.0, 3400.0, scenes::earth_radius}) {
    Person person(scenes::earthlike(GetParam(), size), {45, 0});
    person.run({.toggle_flight = true}, 1);
    person.run({.jump = true, .sprint = true}, 40 * ticks_per_second);
    // The planet is still over ten degrees wide.
    EXPECT_GT(person.height(), 2.5 * size);
    EXPECT_LT(person.height(), 10 * size);
    Vec3 before = person.pose.up();
    person.run({.right = 1}, ticks_per_second);
    EXPECT_NEAR(degrees(std::acos(glm::dot(before, person.pose.up()))), 12, 2.5);

    person.run({}, ticks_per_second);
    person.run({.toggle_flight = true}, 1);
    before = person.pose.up();
    const Vec3 ahead = person.pose.forward;
    person.run({.forward = 1}, ticks_per_second / 2);
    EXPECT_GT(glm::dot(person.pose.up() - before, ahead), radians(3));
    int ticks = 0;
    for (; !person.walker.grounded && !person.walker.swimming && ticks < 6000; ++ticks) person.run({}, 1);
    EXPECT_LT(ticks, (size < 1e4 ? 7 : 13) * ticks_per_second) << size;
    person.run({}, 1);
    EXPECT_FALSE(person.walker.landing);
    EXPECT_FALSE(is_inside(person.terrain, person.walker.eye(person.pose)));
  }
}

}  // namespace
}  // namespace terrella
