#include <future>
#include <terrella/dweller/cells.hpp>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/site.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Entities);

struct Field {
  explicit Field(TerrainType terrain, const Game& game = Game())
      : world(scenes::ball(terrain, 425)), simulation(game, world) {}

  /// Facing north.
  entt::entity player_at(double east, double north) {
    const entt::entity player = simulation.add_player("ada");
    simulation.teleport(player, Pose::at(site(east, north, 0.1)));
    run_for(simulation, 0.5);
    return player;
  }
  entt::entity chaser(double east, double north, const Route& route) {
    return make_entity(simulation, Pose::at(site(east, north, 0.1)), Walker(), Input(), route);
  }
  void wall(double from_east, double to_east, double north, Tool tool = Tool::build) {
    for (int step = 0; step <= to_east - from_east; ++step)
      world.apply({tool, Shape::box, site(from_east + step, north, tool == Tool::dig ? 2.1 : 1.5), 2});
  }
  double distance(entt::entity entity, const Vec3& place) {
    return glm::distance(position_of(simulation, entity), place);
  }

  World world;
  Site site{world};
  Simulation simulation;
  entt::registry& registry = simulation.registry();
};

// A hosted server has a registry on one thread, and its host another.
TEST(Components, AreNumberedApartByThreadsThatMeetThemAtOnce) {
  struct First {};
  struct Second {};
  std::future first = std::async(std::launch::async, [] { return entt::type_id<First>().index(); });
  const entt::id_type second = entt::type_id<Second>().index();
  EXPECT_NE(first.get(), second);
}

TEST_P(Entities, AShapeStopsWalkersAndRaysAndIsUsed) {
  Game game;
  std::vector<entt::entity> used;
  game.on_use([&](Simulation&, entt::entity, const AimHit& hit) { used.push_back(hit.entity); });
  Field field(GetParam(), game);
  const entt::entity player = field.player_at(0, 0);
  const entt::entity gate = make_entity(field.simulation, Pose::at(field.site(0, 8)),
                                        EntityShape{.centre = {0, 0, 1.5}, .size = {3, 0.2, 1.5}}, UsePrompt{"Open"});
  const auto aim = field.simulation.aim_of(player);
  EXPECT_TRUE(aim && aim->entity == gate && std::abs(aim->distance - 7.8) < 0.1);
  field.registry.get<Input>(player) = {.forward = 1, .interact = true};
  run_for(field.simulation, 4);
  EXPECT_TRUE(used.empty());
  EXPECT_NEAR(field.distance(player, field.site(0, 8)), 0.2 + Walker::radius, 0.1);
  EXPECT_EQ(field.simulation.entities_within(field.site(0, 9), 3), (std::vector{gate, player}));

  field.registry.get<Input>(player).interact = true;
  run_for(field.simulation, 0.1);
  EXPECT_EQ(used, std::vector{gate});
  field.registry.get<EntityShape>(gate).is_solid = false;
  run_for(field.simulation, 1);
  EXPECT_LT(field.distance(player, field.site(0, 12)), 2);
}

TEST_P(Entities, AChildKeepsToItsParentHoweverThatLies) {
  Field field(GetParam());
  const entt::entity ship =
      make_entity(field.simulation, Pose::at(field.site(0, 0, 20), 30), PoseRotation::of(radians(90), 0));
  const entt::entity mast = make_entity(field.simulation, Pose(), AttachedTo{ship, {0, 4, 0}});
  const entt::entity flag = make_entity(field.simulation, Pose(), AttachedTo{mast, {0, 1, 0}});
  field.simulation.tick();
  EXPECT_LT(field.distance(flag, field.site(0, 0, 25)), 1e-6);

  const EntityAxes axes = EntityAxes::of(Pose::at(field.site(5, 5, 9), 200), PoseRotation::of(2.5, -1));
  field.simulation.set_axes(ship, axes);
  EXPECT_LT(glm::distance(field.simulation.axes_of(flag).up, axes.up), 1e-9);
  field.registry.destroy(ship);
  field.simulation.tick();
  EXPECT_FALSE(field.registry.all_of<AttachedTo>(mast));
}

TEST_P(Entities, ALargeBodyThatSlidesFastRestsOnItsRim) {
  Field field(GetParam());
  const Pose pose = Pose::at(field.site(0, 0, 1.05));
  const entt::entity ball = make_entity(field.simulation, pose, Body{pose.forward * 30.0, 1});
  run_for(field.simulation, 20);
  EXPECT_LT(glm::length(field.registry.get<Body>(ball).velocity), 0.3);
  EXPECT_NEAR(field.site.height_of(position_of(field.simulation, ball)), 1, 0.08);
}

TEST_P(Entities, ARouteGoesRoundAWallAndThroughANewGap) {
  Field field(GetParam());
  field.wall(-12, 12, 8);
  const Vec3 goal = field.site(0, 16);
  const WalkingPath round = find_walking_path(field.world, field.site(0, 0), goal);
  EXPECT_TRUE(round.arrives);
  EXPECT_GT(round.steps.size(), 25U);

  const entt::entity first = field.chaser(0, 0, Route::to(goal));
  run_for(field.simulation, 14);
  EXPECT_TRUE(field.registry.get<Route>(first).status == Route::Status::arrived);
  EXPECT_LT(field.distance(first, goal), 1.5);

  field.wall(0, 0, 7, Tool::dig);
  field.wall(0, 0, 9, Tool::dig);
  field.registry.get<Route>(first).place = field.site(0, 0);
  run_for(field.simulation, 5);
  EXPECT_TRUE(field.registry.get<Route>(first).status == Route::Status::arrived);
}

TEST_P(Entities, ChasersGatherApartUnderATowerAndClimbItOnceTheyCan) {
  Field field(GetParam());
  field.world.apply({Tool::build, Shape::cylinder, field.site(0, 0, 2), 2.4});
  const entt::entity player = field.player_at(0, 0);
  ASSERT_GT(field.site.height_of(position_of(field.simulation, player)), 3.5);
  std::vector<entt::entity> pack;
  pack.reserve(10);
  for (int i = 0; i < 10; ++i) pack.push_back(field.chaser(2 * i - 10, -15, Route::after(player, 1.5)));
  run_for(field.simulation, 12);
  for (const entt::entity chaser : pack) {
    const Route& route = field.registry.get<Route>(chaser);
    EXPECT_TRUE(route.status == Route::Status::no_path);
    EXPECT_LT(glm::distance(route.nearest.value_or(Vec3()), field.site(0, 0)), 4.5);
    EXPECT_LT(field.distance(chaser, field.site(0, 0)), 7);
    EXPECT_EQ(field.simulation.entities_within(position_of(field.simulation, chaser), 0.3).size(), 1U);
  }
  field.world.undo();
  run_for(field.simulation, 4);
  EXPECT_TRUE(std::ranges::any_of(
      pack, [&](entt::entity chaser) { return field.distance(chaser, position_of(field.simulation, player)) < 1.6; }));
}

TEST(DwellersRoute, IsAnsweredForAllWhileTheGroundIsDugWithoutPause) {
  Field field(TerrainType::hex);
  field.world.apply({Tool::build, Shape::cylinder, field.site(0, 0, 2), 2.4});
  const entt::entity player = field.player_at(0, 0);
  for (int i = 0; i < 20; ++i) field.simulation.set_dwelling(field.chaser(2 * i - 20, -25, Route::after(player)), true);
  for (int edit = 0; edit < 20; ++edit) {
    field.world.apply({.centre = field.site(2 * edit - 20, 12, -0.5)});
    run_for(field.simulation, 0.5);
  }
  for (const auto [entity, route] : field.registry.view<Route>().each())
    EXPECT_TRUE(route.status == Route::Status::no_path);
}

TEST(DwellersRoute, KeepsToTheRulesAndReactsToEdits) {
  Field field(TerrainType::hex);
  const HexCells cells(field.world);
  const HexCell start = cells.cell_at(field.site(0, 0, 0.5));
  const HexCell goal = cells.cell_at(field.site(0, 9, 0.5));
  const entt::entity sheep =
      make_entity(field.simulation, CellDweller{{start.column, 0}, start.layer}, Input(), Route{goal});
  run_for(field.simulation, 0.4);
  for (const Column column : cells.grid().ring(goal.column, 2)) {
    for (int up = 0; up < 2; ++up)
      field.world.apply({.tool = Tool::build, .centre = cells.centre({column, goal.layer + up})});
  }
  run_for(field.simulation, 4);
  EXPECT_TRUE(field.registry.get<Route>(sheep).status == Route::Status::no_path);
  field.world.undo();
  run_for(field.simulation, 15);
  EXPECT_TRUE(field.registry.get<Route>(sheep).status == Route::Status::arrived);
  EXPECT_TRUE(field.registry.get<CellDweller>(sheep).cell() == goal);
}

TEST(DwellersRoute, IsFoundAgainIfItWasCutWhileItWasBeingFound) {
  Field field(TerrainType::hex);
  const HexCells cells(field.world);
  field.wall(-25, 25, 30);
  const HexCell start = cells.cell_at(field.site(0, 0, 0.5));
  const entt::entity sheep = make_entity(field.simulation, CellDweller{{start.column, 0}, start.layer}, Input(),
                                         Route{cells.cell_at(field.site(0, 40, 0.5))});
  field.simulation.tick();
  field.simulation.tick();
  field.wall(-9, 9, 8);
  run_for(field.simulation, 60);
  EXPECT_TRUE(field.registry.get<Route>(sheep).status == Route::Status::arrived);
}

TEST_P(Entities, DigAsSlowlyAsTheGroundIsHard) {
  Game game;
  for (int material = 2; material < 24; ++material) game.set_hardness(Material(material), 2);
  Tally foreseen;
  game.veto_effect([&](Simulation& simulation, entt::entity, const Brush& brush, const Tally& tally) {
    foreseen = tally;
    EXPECT_EQ(simulation.world().preview(brush).removed, tally.removed);
    return std::nullopt;
  });
  game.on_edit(
      [&](Simulation&, entt::entity, const Brush&, const Tally& tally) { EXPECT_EQ(tally.removed, foreseen.removed); });
  Field field(GetParam(), game);
  const entt::entity player = field.player_at(0, 0);
  auto& may = field.registry.get<Abilities>(player);
  may.max_hardness = 1;
  field.registry.get<Input>(player) = {.dig = true, .tilt = -0.5};
  run_for(field.simulation, 3);
  EXPECT_NE(field.registry.get<Toolbox>(player).too_hard, Material::air);
  may.max_hardness = 2;
  may.reach = 2;
  run_for(field.simulation, 3);
  EXPECT_EQ(field.world.edit_count(), 0);

  may.reach = 6;
  may.tool_speed = 2;
  run_for(field.simulation, 0.9);
  EXPECT_EQ(field.world.edit_count(), 0);
  run_for(field.simulation, 0.2);
  EXPECT_EQ(field.world.edit_count(), 1);
  EXPECT_NE(foreseen.removed, Tally().removed);
}

struct Greeting {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

TEST(BareSimulation, CarriesMessagesAndCommands) {
  Game game;
  std::vector<std::pair<entt::entity, int>> heard;
  game.on_request<Greeting>("ask", [](Simulation& simulation, entt::entity from, const Greeting& asked) {
    simulation.send(from, Greeting{asked.number + 1});
    simulation.broadcast(Greeting{0});
  });
  game.on_event<Greeting>("answer", [&](Simulation& simulation, const Greeting& answer) {
    heard.emplace_back(simulation.local_player(), answer.number);
  });
  game.add_command(
      {"echo", "WORD [MORE]", "Says it back", [](Simulation&, entt::entity, const auto& words) { return words[0]; }});
  Field field(TerrainType::hex, game);
  EXPECT_THROW(field.simulation.request(Greeting{1}), UsageError);
  const entt::entity player = field.player_at(0, 0);
  field.simulation.request(Greeting{1});
  run_for(field.simulation, 0.1);
  EXPECT_EQ(heard, (std::vector{std::pair(player, 2), std::pair(entt::entity(entt::null), 0)}));
  field.simulation.announce("{} %s");
  EXPECT_EQ(field.simulation.take_announcements(), std::vector<std::string>{"{} %s"});
  EXPECT_EQ(field.simulation.command("ECHO {}"), "{}");
  EXPECT_NE(field.simulation.command("echo").find("WORD [MORE]"), std::string::npos);
}

}  // namespace
}  // namespace terrella
