#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

constexpr NatureRules flow_only = {.flow = true};

TERRELLA_FOR_EACH_KIND(Water);

TEST_P(Water, SleepsLevelAndWholeAtPolesPentagonsSeamsAndDiagonals) {
  World world(scenes::ball(GetParam(), 425));
  for (const LatLon place :
       {LatLon{90, 0}, {scenes::pentagon_latitude, 0}, {0, 18}, {35.26, 135}, {-60, -36}, {3, -88}}) {
    const Yard yard(world, place, flow_only);
    world.apply({Tool::dig, Shape::cylinder, yard(0, 0), 12});
    const double poured = yard.pour({3, 0, -5}, {9, 9, 11});
    EXPECT_NEAR(poured, 891, 250);
    EXPECT_TRUE(settle(world, 60).is_settled) << place.latitude;
    EXPECT_EQ(yard.liquid_within(25), poured);
    EXPECT_NEAR(yard.level(0, 0), -12 + poured / 452, 0.7);
    for (int heading = 0; heading < 360; heading += 40)
      EXPECT_NEAR(yard.level(9 * std::sin(radians(heading)), 9 * std::cos(radians(heading))), yard.level(0, 0), 0.1)
          << place.latitude;
    EXPECT_EQ(WorldLiquids(world).at(yard(2, 2, -11)).current, Vec3(0));
  }
}

TEST_P(Water, RisesToOneLevelInBothArmsOfAUTubeOnAnEarth) {
  World world(scenes::ball(GetParam(), scenes::earth_radius));
  const Yard yard(world, {41, -67}, flow_only);
  for (const double east : {-12.0, 12.0}) yard.dig({east, 0, -12}, {east < 0 ? 7 : 4, 4, 26});
  yard.dig({0, 0, -23.5}, {24, 3, 3});
  const double poured = yard.pour({-12, 0, -11}, {7, 4, 22});
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_GT(yard.level(12, 0), -19);
  EXPECT_NEAR(yard.level(12, 0), yard.level(-12, 0), 0.1);
  EXPECT_EQ(yard.liquid_within(40), poured);
}

TEST_P(Water, IsHeldByAWallOfOneCellAtAnySlantUntilThatIsBreached) {
  World world(scenes::ball(GetParam(), 3400));
  for (const double turn : {0, 17, 45, 71}) {
    const Yard yard(world, {turn, 2 * turn}, flow_only);
    const Vec3 across(std::cos(radians(turn)), -std::sin(radians(turn)), 0);
    world.apply({Tool::dig, Shape::cylinder, yard(0, 0), 8});
    Brush wall = yard.box(Tool::build, {0, 0, -4}, {GetParam() == TerrainType::hex ? 1.2 : 1.05, 20, 10});
    wall.turn = turn;
    world.apply(wall);
    const double poured = yard.pour(across * 4.0 - Vec3(0, 0, 4), {4, 4, 8});
    EXPECT_TRUE(settle(world).is_settled);
    EXPECT_LT(yard.level(-4 * across.x, -4 * across.y), -100) << turn;
    yard.dig({0, 0, -6.5}, {4, 4, 3});
    EXPECT_TRUE(settle(world).is_settled);
    EXPECT_NEAR(yard.level(-4 * across.x, -4 * across.y), yard.level(4 * across.x, 4 * across.y), 0.1) << turn;
    EXPECT_EQ(yard.liquid_within(20), poured);
  }
}

TEST_P(Water, OverflowsALipAsAFallAndStopsThere) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {20, 50}, flow_only);
  yard.dig({-10, 0, -2}, {14, 14, 8});
  yard.dig({10, 0, -8}, {14, 14, 20});
  const double poured = yard.pour({-10, 0, -3.5}, {14, 14, 5});
  yard.dig({0, 0, -1}, {10, 4, 6});
  settle(world, 1.5);
  EXPECT_GT(yard.liquid_within(3.5, LiquidKind::water, {4, 0, -9}), 0.5);
  const Vec3 current = WorldLiquids(world).at(yard(2, 0, -3.8)).current;
  EXPECT_GT(glm::dot(current, yard(1, 0) - yard(0, 0)), 0.5);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_NEAR(yard.level(-10, 0), -4, 0.35);
  EXPECT_EQ(yard.liquid_within(35), poured);
}

TEST_P(Water, IsPushedAsideByWhatIsBuiltInIt) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {20, 50}, flow_only);
  yard.dig({0, 0, -4}, {12, 12, 12});
  const double poured = yard.pour({0, 0, -8}, {12, 12, 4});
  settle(world);
  const double before = yard.level(4, 4);
  yard.build({0, 0, -6}, {6, 6, 10});
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_NEAR(yard.level(4.5, 4.5), before + 4.0 / 3, 0.45);
  EXPECT_EQ(yard.liquid_within(20), poured);
}

TEST_P(Water, GivesOneHashWhetherOrNotTheRunIsSavedAndReopened) {
  const ScratchFolder folder;
  std::set<std::uint64_t> half_way;
  std::set<std::uint64_t> at_rest;
  for (const int stops : {1, 8}) {
    const std::filesystem::path path = folder / std::to_string(stops);
    {
      World world = World::create(path, scenes::ball(GetParam(), 3400));
      const Yard yard(world, {-30, 77}, flow_only);
      yard.dig({0, 0, -6}, {56, 24, 16});
      yard.pour({-16, 0, -7}, {24, 24, 14});
      yard.pour({24, 0, -12}, {5, 5, 4}, LiquidKind::lava);
    }
    for (int stop = 0; stop < stops; ++stop) {
      World world = World::open(path);
      EXPECT_FALSE(settle(world, 2.0 / stops).is_settled);
    }
    World world = World::open(path);
    half_way.insert(world.content_hash());
    // A game's ticks wait for terrain that `settle` makes at once.
    if (Simulation simulation(Game(), world); stops > 1) run_for(simulation, 1);
    EXPECT_TRUE(settle(world).is_settled);
    at_rest.insert(world.content_hash());
    world.save();
    EXPECT_EQ(world.check().faults, std::vector<std::string>());
  }
  EXPECT_EQ(half_way.size(), 1U);
  EXPECT_EQ(at_rest.size(), 1U);
}

TEST_P(Water, TurnsLavaToRockAndOutrunsIt) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {20, 50}, flow_only);
  const auto basalt = [&] { return yard.cells_within(30, Material::basalt); };
  yard.dig({0, 0, -2}, {40, 6, 8});
  const std::int64_t natural = basalt();
  yard.pour({-17, 0, -3}, {6, 6, 6});
  const double lava = yard.pour({17, 0, -3}, {6, 6, 6}, LiquidKind::lava);
  settle(world, 0.7);
  EXPECT_GT(yard.liquid_within(3, LiquidKind::water, {-6, 0, -6}), 1);
  EXPECT_EQ(yard.liquid_within(3, LiquidKind::lava, {6, 0, -6}), 0);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_GT(basalt(), natural + 3);
  EXPECT_LT(yard.liquid_within(30, LiquidKind::lava), lava);
}

TEST_P(Water, StandsStillUntilTheRulesAreOnAndInAGameThatSetsNone) {
  World world(scenes::ball(GetParam()));
  const std::uint64_t untouched = world.content_hash();
  const Yard yard(world, {20, 50}, {});
  yard.pour({0, 0, 6}, {3, 3, 3});
  EXPECT_EQ(settle(world).ticks, 0);
  world.set_rules(flow_only);
  {
    Simulation simulation(Game("duel"), world);
    run_for(simulation, 1);
    EXPECT_FALSE(world.rules().flow);
  }
  EXPECT_GT(yard.level(0, 0), 6);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_LT(yard.level(0, 0), 0.4);
  WorldLiquids(world).drain({.centre = yard(0, 0), .radius = 40});
  EXPECT_EQ(world.content_hash(), untouched);
}

// A place on low land, and one in the sea to the east of it.
std::pair<LatLon, double> find_shore(World& world) {
  const Generator& generator = WorldState::of(world).generator();
  for (int i = 0;; ++i) {
    const LatLon place = spiral_place(i % 20'000, 20'000, 0.6);
    const LocalFrame frame = LocalFrame::at(place);
    const auto height = [&](double east, double north = 0) {
      return generator.height_at(up_at(frame.up * generator.radius() + frame.east * east + frame.north * north));
    };
    if (std::min({height(0), height(9), height(-9), height(0, 9), height(0, -9)}) > 1.5 && height(0) < 5 &&
        height(40) < -2.5)
      return {place, height(0)};
  }
}

TEST_P(Water, FromTheSeaFillsAPitOnlyOnceACanalReachesItAndCanBeShutOutAndDrained) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.caves = planet.vegetation = 0;
  World world(planet);
  const Yard yard(world, find_shore(world).first, flow_only);
  const double sea = yard.height_of(up_at(yard(0, 0)) * planet.radius);
  yard.dig({0, 0, sea + 2}, {10, 10, 16});
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_LT(yard.level(0, 0), -100);
  yard.dig({22, 0, sea + 4}, {44, 4, 12});
  EXPECT_TRUE(settle(world, 120).is_settled);
  EXPECT_NEAR(yard.level(0, 0), sea, 0.1);
  EXPECT_NEAR(yard.level(42, 0), sea, 0.01);
  EXPECT_NEAR(WorldLiquids(world).at(yard(0, 0, sea - 4)).depth, 4, 0.1);

  yard.build({7, 0, sea}, {2.5, 9, 9});
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_GT(WorldLiquids(world).drain(yard.box(Tool::drain, {0, 0, sea - 2}, {13, 13, 12}))[LiquidKind::water], 400);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_LT(yard.level(0, 0), -100);
}

TEST_P(Water, ComesBackIntoAShaftInTheSeabedWhenItsCapIsUndone) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.caves = planet.vegetation = 0;
  World world(planet);
  const Yard yard(world, find_shore(world).first, flow_only);
  const double bed = yard.height_of(world.ground_at(yard(70, 0)).value_or(Hit()).position);
  yard.dig({70, 0, bed - 3}, {3, 3, 12});
  yard.dig({70, 0, bed - 9}, {5, 5, 4});
  EXPECT_TRUE(settle(world).is_settled);
  yard.build({70, 0, bed + 1}, {9, 9, 4});
  WorldLiquids liquids(world);
  liquids.drain(yard.box(Tool::drain, {70, 0, bed - 5}, {14, 14, 20}));
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_EQ(liquids.at(yard(70, 0, bed - 9)).kind, LiquidKind::none);
  world.undo();
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_EQ(liquids.at(yard(70, 0, bed - 9)).kind, LiquidKind::water);
}

TEST_P(Water, FillsWhatWasDugBeforeItFlowedButNoRoomThatIsSealedUnderTheSea) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.caves = planet.vegetation = 0;
  World world(planet);
  const Yard yard(world, find_shore(world).first, {});
  const double sea = yard.height_of(up_at(yard(0, 0)) * planet.radius);
  yard.dig({22, 0, sea + 4}, {44, 4, 12});
  const double bed = yard.height_of(world.ground_at(yard(42, 12)).value_or(Hit()).position);
  yard.dig({42, 12, bed - 9}, {5, 5, 5});
  const WorldLiquids liquids(world);
  EXPECT_EQ(liquids.at(yard(2, 0, sea - 1)).kind, LiquidKind::none);
  EXPECT_EQ(liquids.at(yard(42, 12, bed - 9)).kind, LiquidKind::water);
  world.set_rules(flow_only);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_EQ(liquids.at(yard(2, 0, sea - 1)).kind, LiquidKind::water);
  EXPECT_EQ(liquids.at(yard(42, 12, bed - 9)).kind, LiquidKind::none);
}

TEST_P(Water, ChangesNothingInAProtectedRegion) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {20, 50}, flow_only);
  yard.dig({0, 0, -2}, {24, 10, 8});
  WorldState::of(world).notes().protect("home", Sphere{yard(6, 0, -5), 4});
  const double poured = yard.pour({-7, 0, -3}, {9, 10, 6});
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_EQ(yard.liquid_within(4, LiquidKind::water, {6, 0, -5}), 0);
  EXPECT_EQ(yard.liquid_within(20), poured);
}

TEST_P(Water, FloatsAndCarriesWalkersAndAGameHearsOfItsOwn) {
  Game game("bog");
  game.set_nature(flow_only);
  const LiquidKind tar = game.add_liquid({.name = "tar", .viscosity = 4});
  std::vector<LiquidKind> entered;
  game.on_enter_liquid([&entered](Simulation&, entt::entity, LiquidKind kind) { entered.push_back(kind); });
  World world(scenes::ball(GetParam(), 3400));
  Simulation simulation(game, world);
  const Yard yard(world, {20, 50}, flow_only);
  EXPECT_EQ(WorldLiquids(world).parse("it", "Tar"), tar);
  yard.dig({0, 0, -2}, {10, 10, 12});
  yard.pour({0, 0, -5}, {10, 10, 6}, tar);
  const entt::entity swimmer = make_entity(simulation, Pose::at(yard(0, 0, 1)), Walker(), Input());
  run_for(simulation, 12);
  EXPECT_TRUE(simulation.registry().get<Walker>(swimmer).swimming);
  EXPECT_NEAR(yard.height_of(position_of(simulation, swimmer)), yard.level(0, 0) - 1.26, 0.3);
  EXPECT_EQ(entered, std::vector{tar});

  yard.dig({0, 60, -1}, {50, 4, 6});
  yard.dig({30, 60, -10}, {16, 16, 30});
  simulation.teleport(swimmer, Pose::at(yard(14, 60, -3.5)));
  for (int i = 0; i < 60; ++i) {
    yard.pour({6, 60, -2.5}, {5, 4, 3});
    run_for(simulation, 0.1);
  }
  EXPECT_GT(glm::distance(position_of(simulation, swimmer), yard(6, 60, -3.5)), 13);
}

TEST(Liquids, AreRefusedIfTheyAreOutOfRange) {
  World world(scenes::ball(TerrainType::hex));
  const WorldLiquids liquids(world);
  EXPECT_THROW(liquids.add({"water"}), UsageError);
  EXPECT_THROW(liquids.add({.name = "oil", .viscosity = 0}), UsageError);
  EXPECT_THROW(liquids.pour({.centre = {0, 220, 0}, .radius = 2, .liquid = LiquidKind(77)}), UsageError);
  EXPECT_THROW(liquids.count({0, 220, 0}, 1e4), UsageError);
  EXPECT_THROW(settle(world, -1), UsageError);
}

}  // namespace
}  // namespace terrella
