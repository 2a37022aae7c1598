#include <terrella/dweller/cells.hpp>

#include "session/local_session.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Simulating);

struct Solo {
  Solo(const Planet& planet, int threads, const Game& game = Game())
      : world(planet), jobs(threads), session(game, world, jobs, "ada") {}

  template <typename Component>
  Component& own() {
    return session.registry().get<Component>(session.player());
  }
  void run(const Input& input, int ticks) {
    own<Input>() = input;
    for (int i = 0; i < ticks; ++i) session.advance(tick_seconds, {});
  }
  PlayerRecord record() { return session.state().avatar(session.player()).record(); }

  World world;
  JobPool jobs;
  LocalSession session;
};

TEST_P(Simulating, TheSameInputsGiveTheSameTicksAtAnyFrameRate) {
  std::vector<std::pair<PlayerRecord, std::uint64_t>> results;
  for (const int rate : {15, 60, 2000}) {
    Solo solo(scenes::earthlike(GetParam(), 425), rate == 60 ? 0 : 2);
    for (int frame = 0; frame < 4 * rate; ++frame) {
      solo.session.advance(1.0 / rate, [&] {
        const std::uint64_t tick = solo.session.simulation().ticks();
        solo.own<Input>() = {.forward = 1,
                             .jump = tick % 50 == 7,
                             .dig = tick % 60 > 30,
                             .use = tick % 60 < 5,
                             .turn = 0.01,
                             .tilt = -0.003};
      });
    }
    ASSERT_EQ(solo.session.simulation().ticks(), 4U * ticks_per_second);
    ASSERT_GT(solo.world.edit_count(), 2);
    results.emplace_back(solo.record(), solo.world.content_hash());
  }
  EXPECT_TRUE(results[0] == results[1]);
  EXPECT_TRUE(results[0] == results[2]);
}

TEST_P(Simulating, NobodyFallsThroughLandThatTheLoaderHasNotReached) {
  Planet planet = scenes::earthlike(GetParam(), scenes::earth_radius);
  planet.caves = 0;
  planet.land = 1;
  Solo solo(planet, 0);
  const PlanetParts& parts = WorldState::of(solo.world).parts();
  auto& pose = solo.own<Pose>();
  pose.move_to(scenes::ground_at(parts, lat_lon_of(-pose.position), 30));
  for (int frame = 0; frame < 300; ++frame) {
    solo.run({}, 1);
    ASSERT_GT(glm::length(pose.position), glm::length(scenes::ground_at(parts, lat_lon_of(pose.position))) - 1);
  }
  EXPECT_TRUE(solo.own<Walker>().grounded);
  EXPECT_GT(solo.jobs.waiting(), 0U);
}

TEST_P(Simulating, PlayersSpawnStandingOnDryLand) {
  for (const double radius : {32.0, 3400.0, scenes::earth_radius}) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
      Solo solo({.terrain = GetParam(), .radius = radius, .seed = seed, .land = seed == 3 ? -0.5 : 0}, 0);
      solo.run({}, 90);
      EXPECT_TRUE(solo.own<Walker>().grounded) << radius << " " << seed;
      EXPECT_GT(glm::length(solo.record().position), radius - 0.05) << radius << " " << seed;
    }
  }
}

TEST_P(Simulating, OnlyHexHasCellsToDwellInAndTheVoidIsFlown) {
  Solo solo(scenes::ball(GetParam()), 0);
  const Vec3 start = solo.record().position;
  solo.run({.toggle_cells = true}, 20);
  EXPECT_EQ(solo.record().dwelling, GetParam() == TerrainType::hex);
  EXPECT_TRUE(solo.session.simulation().set_dwelling(solo.session.player(), false));
  solo.run({}, 20);
  EXPECT_LT(glm::distance(solo.record().position, start), 1);
  EXPECT_TRUE(Solo({.terrain = GetParam(), .preset = Preset::empty}, 0).record().flying);
}

TEST_P(Simulating, UndoReachesBackAcrossSessionsAndPastTheGamesOwnEdits) {
  const ScratchFolder folder;
  const Planet planet = scenes::ball(GetParam(), 425);
  const Brush by_tool = {Tool::dig, Shape::sphere, {0, -425, 0}, 3};
  const Brush by_game = {Tool::build, Shape::box, {0, 425, 0}, 2};
  World::create(folder / "w", planet).apply(by_tool);
  const auto play = [&](const std::function<void(World&, LocalSession&)>& act) {
    World world = World::open(folder / "w");
    JobPool jobs(0);
    LocalSession session(Game(), world, jobs, "ada");
    act(world, session);
    return world.content_hash();
  };
  const auto hash_of = [&planet](const std::vector<Brush>& brushes) {
    World world(planet);
    for (const Brush& brush : brushes) world.apply(brush);
    return world.content_hash();
  };
  const auto undo = [](World&, LocalSession& session) { session.undo(false); };
  const auto redo = [](World&, LocalSession& session) { session.undo(true); };

  EXPECT_EQ(play(undo), hash_of({}));
  EXPECT_EQ(World::open(folder / "w").edit_count(), 0);
  EXPECT_EQ(play(redo), hash_of({by_tool}));
  play([&](World& world, LocalSession& session) {
    session.registry().get<Input>(session.player()) = {.dig = true, .tilt = -0.5};
    session.advance(tick_seconds, {});
    ASSERT_EQ(world.edit_count(), 2);
    world.apply(by_game);
  });
  EXPECT_EQ(play(undo), hash_of({by_tool, by_game}));
  EXPECT_EQ(play(undo), hash_of({by_game}));
  play([](World&, LocalSession& session) {
    session.undo(false);
    EXPECT_EQ(session.take_notice(), "Nothing to undo");
  });
  // The world's own undo still takes back everything.
  World world = World::open(folder / "w");
  while (world.undo()) {
  }
  EXPECT_EQ(world.content_hash(), hash_of({}));
}

TEST_P(Simulating, AllThatIsUndoneFromUnderAGamesEditCanBeRedone) {
  World world(scenes::ball(GetParam(), 425));
  for (int i = 0; i < 50; ++i) world.apply({Tool::dig, Shape::sphere, direction_of({40, 1.0 * i}) * 425.0, 2});
  JobPool jobs(0);
  LocalSession session(Game(), world, jobs, "ada");
  world.apply({Tool::build, Shape::box, {0, 425, 0}, 2});
  const std::uint64_t whole = world.content_hash();
  for (int i = 0; i < 50; ++i) session.undo(false);
  EXPECT_NE(world.content_hash(), whole);
  for (int i = 0; i < 50; ++i) session.undo(true);
  EXPECT_EQ(world.content_hash(), whole);
}

TEST_P(Simulating, APlayersUndoGoesOnFromWhereTheWorldsOwnLeftOff) {
  Solo solo(scenes::ball(GetParam(), 425), 0);
  const std::uint64_t untouched = solo.world.content_hash();
  for (int i = 0; i < 2; ++i) {
    solo.run({.dig = true, .turn = 2, .tilt = -0.2}, 1);
    solo.run({}, 1);
  }
  const std::uint64_t dug = solo.world.content_hash();
  ASSERT_TRUE(solo.world.edit_count() == 2 && solo.world.undo());
  solo.session.undo(false);
  EXPECT_EQ(solo.world.content_hash(), untouched);
  for (int i = 0; i < 2; ++i) solo.session.undo(true);
  EXPECT_EQ(solo.world.content_hash(), dug);
}

TEST(Games, AreHeardByTheSinglePlayerAsTheyStart) {
  Game game;
  int round = 0;
  game.on_event<int>("round", [&round](Simulation&, const int& number) { round = number; });
  game.on_start([](Simulation& simulation) {
    simulation.announce("Find the gold");
    simulation.broadcast(3);
  });
  Solo solo(scenes::ball(TerrainType::hex), 0, game);
  solo.run({}, 1);
  EXPECT_EQ(round, 3);
  EXPECT_TRUE((solo.session.take_chat() == std::vector<Chat>{{"", "Find the gold"}}));
}

TEST_P(Simulating, AWalkOverStoredEditsIsTheSameWhateverIsInMemory) {
  const ScratchFolder folder;
  World kept = World::create(folder / "w", scenes::ball(GetParam(), 425));
  for (int i = 0; i < 40; ++i) kept.apply({Tool::dig, Shape::sphere, direction_of({i * 0.3, 0}) * 425.7, 1.6});
  kept.save();
  const auto walk = [](World& world) {
    JobPool idle(0);
    LocalSession session(Game(), world, idle, "ada", Place{{-0.5, 0}, std::nullopt});
    session.registry().get<Input>(session.player()) = {.forward = 1, .jump = true};
    for (int i = 0; i < 600; ++i) session.advance(tick_seconds, {});
    return session.registry().get<Pose>(session.player());
  };
  World cold = World::open(folder / "w", Access::read);
  World untouched(kept.planet());
  EXPECT_TRUE(walk(cold) == walk(kept));
  EXPECT_FALSE(walk(untouched) == walk(kept));
}

TEST_P(Simulating, BodiesArcAndComeToRestOnTheGround) {
  World world(scenes::ball(GetParam(), 3400));
  Simulation simulation(Game(), world);
  const Pose start = Pose::at(direction_of({10, 20}) * 3400.2);
  const entt::entity stone = simulation.registry().create();
  const auto& pose = simulation.registry().emplace<Pose>(stone, start);
  const auto& body = simulation.registry().emplace<Body>(stone, (start.forward + start.up()) * 15.0);
  while (!body.touching && simulation.ticks() < 600) simulation.tick();
  EXPECT_NEAR(glm::distance(pose.position, start.position), 2 * 15 * 15 / simulation.gravity(), 1);
  for (int i = 0; i < 300; ++i) simulation.tick();
  EXPECT_NEAR(glm::length(pose.position), 3400.1, 0.15);
  EXPECT_LT(glm::length(body.velocity), 0.5);
}

TEST_P(Simulating, ACheckpointIsRestoredAsOneEditAsOftenAsWanted) {
  World world(scenes::ball(GetParam()));
  EXPECT_TRUE(fails_with("no checkpoint", [&] { world.restore_checkpoint(); }));
  const Vec3 pole(0, scenes::small_radius, 0);
  world.apply({Tool::build, Shape::box, pole, 3});
  const std::uint64_t kept = world.content_hash();
  world.set_checkpoint();
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 5; ++i) world.apply({Tool::dig, Shape::sphere, pole + Vec3(4 * i, 0, round), 4});
    const std::uint64_t dug = world.content_hash();
    world.restore_checkpoint();
    EXPECT_EQ(world.content_hash(), kept);
    EXPECT_TRUE(world.undo() && world.content_hash() == dug && world.redo());
  }
}

TEST(Games, RunSystemsInTheStatedOrder) {
  Game game;
  std::string order;
  const auto add = [&](const std::string& name, const Order& where) {
    game.add_system(name, [&order, name](Simulation&) { order += name; }, where);
  };
  add("d", {});
  add("b", {.after = "movement"});
  add("a", {.before = "movement"});
  add("c", {.after = "b", .before = "d"});
  add("x", {});
  game.remove_system("x");
  EXPECT_TRUE(fails_with("no system called 'x'", [&] { add("e", {.after = "x"}); }));
  EXPECT_TRUE(fails_with("both after 'd' and before 'a'", [&] { add("e", {"d", "a"}); }));
  EXPECT_TRUE(fails_with("already a system called 'a'", [&] { add("a", {}); }));
  EXPECT_TRUE(fails_with("already a material", [&] { game.add_material({"stone", {}}); }));
  World world(scenes::ball(TerrainType::hex));
  Simulation simulation(game, world);
  simulation.tick();
  EXPECT_EQ(order, "abcd");
  EXPECT_TRUE(fails_with("no handler", [&] { simulation.broadcast(5); }));
}

TEST(Games, DropEveryDwellerAndSteerThoseWithRoutes) {
  World world(scenes::ball(TerrainType::hex));
  Simulation simulation(Game(), world);
  const HexCells cells(world);
  const HexCell pole = cells.surface(Column());
  const HexCell goal = cells.surface(cells.grid().ring(Column(), 5)[0]);
  const entt::entity idle = simulation.registry().create();
  const entt::entity sheep = simulation.registry().create();
  for (const entt::entity entity : {idle, sheep})
    simulation.registry().emplace<CellDweller>(entity, Heading(), pole.layer + 6);
  simulation.registry().emplace<Route>(sheep, goal);
  for (int i = 0; i < 200; ++i) simulation.tick();
  EXPECT_TRUE(simulation.registry().get<CellDweller>(idle).cell() == pole);
  EXPECT_TRUE(simulation.registry().get<CellDweller>(sheep).cell() == goal);
  World smooth(scenes::ball(TerrainType::smooth));
  EXPECT_TRUE(fails_with("only hex", [&] { HexCells{smooth}; }));
}

}  // namespace
}  // namespace terrella
