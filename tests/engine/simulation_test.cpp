#include "engine/simulation.hpp"

#include "support/each_kind.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Simulating);

TEST_P(Simulating, TheSameInputsGiveTheSameTicksAtAnyFrameRate) {
  std::vector<std::pair<PlayerRecord, std::uint64_t>> results;
  for (const int rate : {15, 60, 2000}) {
    OpenWorld world(scenes::earthlike(GetParam(), 425));
    JobPool jobs(rate == 60 ? 0 : 2);
    Simulation simulation(world, jobs);
    const entt::entity player = simulation.add_player(new_player(world.terrain(), std::nullopt));
    for (int frame = 0; frame < 4 * rate; ++frame) {
      simulation.advance(1.0 / rate, [&] {
        const std::uint64_t tick = simulation.ticks();
        simulation.registry().replace<WalkerInput>(
            player, WalkerInput{.forward = 1, .jump = tick % 50 == 7, .turn = 0.01, .tilt = -0.003});
        simulation.registry().replace<ToolInput>(player, tick % 60 > 30, tick % 60 < 5);
      });
    }
    ASSERT_EQ(simulation.ticks(), 4U * ticks_per_second);
    ASSERT_GT(world.edit_count(), 2);
    results.emplace_back(simulation.record_of(player), world.terrain().content_hash());
  }
  EXPECT_TRUE(results[0] == results[1]);
  EXPECT_TRUE(results[0] == results[2]);
}

TEST_P(Simulating, NobodyFallsThroughLandThatTheLoaderHasNotReached) {
  Planet planet = scenes::earthlike(GetParam(), scenes::earth_radius);
  planet.caves = 0;
  planet.land = 1;
  OpenWorld world(planet);
  JobPool stalled(0);
  Simulation simulation(world, stalled);
  const entt::entity player = simulation.add_player(new_player(world.terrain(), std::nullopt));
  auto& pose = simulation.registry().get<Pose>(player);
  pose.move_to(scenes::ground_at(world.kind(), lat_lon_of(-pose.position), 30));
  for (int frame = 0; frame < 300; ++frame) {
    simulation.advance(tick_seconds);
    ASSERT_GT(glm::length(pose.position), glm::length(scenes::ground_at(world.kind(), lat_lon_of(pose.position))) - 1);
  }
  EXPECT_TRUE(simulation.registry().get<Walker>(player).grounded);
  EXPECT_GT(stalled.waiting(), 0U);
}

TEST_P(Simulating, PlayersSpawnStandingOnDryLand) {
  for (const double radius : {32.0, 3400.0, scenes::earth_radius}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      OpenWorld world(Planet{.terrain = GetParam(), .radius = radius, .seed = seed, .land = seed == 3 ? -0.5 : 0});
      JobPool jobs(0);
      Simulation simulation(world, jobs);
      const entt::entity player = simulation.add_player(new_player(world.terrain(), std::nullopt));
      for (int tick = 0; tick < 90; ++tick) simulation.tick();
      EXPECT_TRUE(simulation.registry().get<Walker>(player).grounded) << radius << " " << seed;
      EXPECT_GT(glm::length(simulation.record_of(player).position), radius - 0.05) << radius << " " << seed;
    }
  }
}

TEST_P(Simulating, OnlyHexHasCellsToDwellInAndTheVoidIsFlown) {
  OpenWorld world(scenes::ball(GetParam()));
  JobPool jobs(0);
  Simulation simulation(world, jobs);
  const entt::entity player = simulation.add_player(new_player(world.terrain(), std::nullopt));
  const Vec3 start = simulation.record_of(player).position;
  EXPECT_EQ(simulation.set_dwelling(player, true), GetParam() == TerrainType::hex);
  simulation.advance(0.3);
  EXPECT_EQ(simulation.record_of(player).dwelling, GetParam() == TerrainType::hex);
  EXPECT_TRUE(simulation.set_dwelling(player, false));
  simulation.advance(0.3);
  EXPECT_LT(glm::distance(simulation.record_of(player).position, start), 1);

  OpenWorld empty(Planet{.terrain = GetParam(), .preset = Preset::empty});
  EXPECT_TRUE(new_player(empty.terrain(), std::nullopt).flying);
}

}  // namespace
}  // namespace terrella
