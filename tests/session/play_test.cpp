#include "session/bot.hpp"
#include "session/table.hpp"
#include "sim/dweller/dweller.hpp"
#include "support/relay.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Multiplayer);

JoinOptions through(const Relay& relay, const std::string& name) {
  return {"127.0.0.1:" + std::to_string(relay.port()), name};
}

TEST_P(Multiplayer, AtHighLatencyDiggingIsInstantAndNothingComesBack) {
  Table table(scenes::ball(GetParam(), 425));
  table.speed = 1;
  const Relay relay(table.server->port(), {});
  RemoteSession& ada = table.join(through(relay, "ada"));
  Terrain& shown = ada.state().terrain();
  std::vector<Cell> dug;
  table.each_tick = [&] {
    for (const Cell& cell : dug) ASSERT_EQ(shown.voxel(cell).material, Material::air);
  };
  for (int i = 0; i < 20; ++i) {
    Table::input(ada) = {.forward = 1, .turn = 0.1};
    table.run(4);
    const std::uint64_t before = shown.edit_hash();
    table.click(ada, &Input::dig, -25);
    ASSERT_NE(shown.edit_hash(), before);
    for (const ChunkKey& key : shown.edits().edited_chunks()) {
      const Chunk natural = shown.generator().generate_chunk(key);
      for (int index = 0; index < chunk_cells; ++index) {
        const Cell cell = {key.patch, key.index() * chunk_size + cell_local(index)};
        if (natural[index].material != shown.voxel(cell).material && std::ranges::count(dug, cell) == 0)
          dug.push_back(cell);
      }
    }
  }
  EXPECT_GE(dug.size(), 20U);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_EQ(ada.terrain().counts().accepted, 20U);
}

TEST_P(Multiplayer, BotsWhoseEditsCollideOnABadNetworkAllEndWithTheServersTerrain) {
  Table table(scenes::earthlike(GetParam(), 425));
  table.speed = 1;
  const Relay relay(table.server->port(), {});
  JoinOptions options = through(relay, "");
  options.folder = table.folder.path();
  std::deque<Bot> bots;
  bool working = true;
  table.each_tick = [&] {
    for (Bot& bot : bots) bot.advance(tick_seconds, working);
  };
  for (int i = 0; i < 5; ++i) bots.emplace_back(table.game, options, Bot::Habits{0, 10}, table.jobs);
  ASSERT_TRUE(table.until([&] { return table.world.edit_count() > 60; }));
  bots.emplace_back(table.game, options, Bot::Habits{0, 10}, table.jobs);
  ASSERT_TRUE(table.until([&] {
    return std::ranges::all_of(
        bots, [](Bot& bot) { return bot.session().has_played() && bot.session().terrain().counts().accepted > 5; });
  }));
  working = false;
  ASSERT_TRUE(table.until(
      [&] { return std::ranges::all_of(bots, [](Bot& bot) { return bot.session().terrain().is_settled(); }); }));
  std::optional<TerrainComparison> comparison;
  ASSERT_TRUE(table.until([&] { return (comparison = bots.back().session().compare_terrain()).has_value(); }));
  EXPECT_GT(comparison.value_or(TerrainComparison()).compared, 20U);
  for (Bot& bot : bots) {
    // The last changes may still be on their way.
    EXPECT_TRUE(table.until([&] { return table.agrees(bot.session()); }, 50));
    EXPECT_EQ(bot.session().terrain().counts().mismatched, 0U);
    EXPECT_EQ(bot.session().problem(), "");
  }
}

TEST_P(Multiplayer, MovesArePredictedExactlyAndOthersSeeThem) {
  Table table(scenes::earthlike(GetParam(), scenes::earth_radius));
  RemoteSession& ada = table.join({.name = "ada"});
  RemoteSession& bo = table.join({.name = "bo"});
  const Vec3 start = Table::position(ada);
  for (int i = 0; i < 12; ++i) {
    Table::input(ada) = {.forward = 1,
                         .jump = i == 2,
                         .dig = i % 4 == 1,
                         .turn = 0.2,
                         .tilt = -0.05,
                         .toggle_flight = i == 3 || i == 4,
                         .toggle_cells = i == 8};
    table.run(20);
  }
  Table::input(ada) = {};
  table.run(120);
  EXPECT_GT(glm::distance(Table::position(ada), start), 3);
  EXPECT_EQ(ada.prediction().corrections(), 0U);
  EXPECT_EQ(ada.registry().all_of<CellDweller>(ada.player()), GetParam() == TerrainType::hex);
  EXPECT_LT(glm::distance(table.registry().get<Pose>(ada.player()).position, Table::position(ada)), 0.01);
  EXPECT_LT(glm::distance(bo.registry().get<Pose>(ada.player()).position, Table::position(ada)), 0.01);
  EXPECT_EQ(bo.registry().get<Player>(ada.player()).name, "ada");

  // Out of sight, she is still on the list.
  table.server->command("teleport ADA -40,100");
  EXPECT_TRUE(table.until([&] { return !bo.registry().all_of<Pose>(ada.player()); }));
  EXPECT_NEAR(lat_lon_of(Table::position(ada)).longitude, 100, 0.001);
  EXPECT_EQ(bo.registry().view<Player>().size(), 2U);
}

TEST_P(Multiplayer, ARefusedEditLeavesNoGhost) {
  Table table(scenes::ball(GetParam(), 425));
  RemoteSession& ada = table.join({.name = "ada"});
  EXPECT_EQ(table.server->command("protect Home ada 20"), "protected home");
  table.click(ada, &Input::use);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_FALSE(ada.state().terrain().edits().edited_chunks().empty());
  EXPECT_EQ(ada.simulation().world().content_hash(), table.world.content_hash());
  EXPECT_EQ(table.world.edit_count(), 0);
  EXPECT_EQ(ada.take_notice(), "'home' is protected");
  table.server->command("operator ada");
  table.click(ada, &Input::use);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_EQ(table.world.edit_count(), 1);
}

TEST_P(Multiplayer, TwoPlayersWhoEditOneCellInOneTickSeeTheSameWinner) {
  Table table(scenes::ball(GetParam(), 425));
  RemoteSession& ada = table.join({.name = "ada"});
  RemoteSession& bo = table.join({.name = "bo"});
  table.run(30);
  for (RemoteSession* session : {&ada, &bo}) {
    session->registry().replace<Toolbox>(
        session->player(), Toolbox{Tool::paint, Shape::sphere, session == &ada ? Material::gold : Material::brick, 2});
    Table::aim(*session, &Input::use);
  }
  table.run(1);
  EXPECT_NE(ada.state().terrain().edit_hash(), bo.state().terrain().edit_hash());
  Table::input(ada) = Table::input(bo) = {};
  EXPECT_TRUE(table.agrees(ada) && table.agrees(bo));
  EXPECT_EQ(table.world.edit_count(), 2);
}

TEST_P(Multiplayer, APlayerInOrbitSeesACraterAppear) {
  Table table(scenes::ball(GetParam(), 3400));
  RemoteSession& ada = table.join({.name = "ada"});
  table.server->command("teleport ada 20,30,2000");
  table.run(30);
  const Vec3 place = direction_of({22, 33}) * 3400.0;
  table.world.apply({Tool::dig, Shape::sphere, place, 25});
  ChunkKey key = table.terrain().lattice().cell_at(place * 0.998).chunk();
  while (key.level < 6) key = key.parent();
  Terrain& shown = ada.state().terrain();
  ASSERT_TRUE(table.until([&] { return shown.edits().find(key) != nullptr && ada.terrain().is_settled(); }));
  EXPECT_TRUE(*shown.edits().find(key)->overlay == *table.terrain().edits().find(key)->overlay);
  EXPECT_TRUE(shown.edits().edited_chunks().empty());
  EXPECT_GT(glm::length(Table::position(ada)), 5399);
}

TEST_P(Multiplayer, UndoAndRollbackTakeBackOnePlayersEditsAlone) {
  Table table(scenes::ball(GetParam(), 425));
  RemoteSession& ada = table.join({.name = "ada"});
  RemoteSession& bo = table.join({.name = "bo"});
  Table::input(bo).turn = radians(180);
  table.click(bo, &Input::use, -15);
  ASSERT_TRUE(table.agrees(bo));
  const std::uint64_t only_bo = table.world.content_hash();
  table.click(ada, &Input::dig, -15);
  ASSERT_TRUE(table.agrees(ada));
  const std::uint64_t both = table.world.content_hash();
  ASSERT_NE(both, only_bo);
  for (const bool redo : {false, true}) {
    ada.undo(redo);
    EXPECT_TRUE(table.until([&] { return table.world.content_hash() == (redo ? both : only_bo); }));
  }
  table.click(ada, &Input::use, -20);
  ASSERT_TRUE(table.agrees(ada));

  table.clients.clear();
  table.restart();
  RemoteSession& back = table.join({.name = "bo"});
  EXPECT_TRUE(mentions(table.roll_back("ada 5"), "cells that ada had changed"));
  EXPECT_EQ(table.world.content_hash(), only_bo);
  EXPECT_TRUE(mentions(table.roll_back("ada"), "took back 0 cells"));
  EXPECT_TRUE(table.agrees(back));
}

TEST_P(Multiplayer, RollingBackEveryBotLeavesNothingOfTheirWork) {
  Table table(scenes::earthlike(GetParam(), 425));
  const std::uint64_t untouched = table.world.content_hash();
  const JoinOptions options = {.server = "127.0.0.1:" + std::to_string(table.server->port()),
                               .folder = table.folder.path()};
  std::deque<Bot> bots;
  table.each_tick = [&] {
    for (Bot& bot : bots) bot.advance(tick_seconds, true);
  };
  for (int i = 0; i < 4; ++i) bots.emplace_back(table.game, options, Bot::Habits{0, 20}, table.jobs);
  ASSERT_TRUE(table.until([&] { return table.world.edit_count() > 150; }));
  std::vector<std::string> names;
  for (const auto [entity, player] : table.registry().view<Player>().each()) names.push_back(player.name);
  bots.clear();
  ASSERT_TRUE(table.until([&] { return table.registry().view<Player>().empty(); }));
  for (const std::string& name : names) EXPECT_TRUE(mentions(table.roll_back(name), "took back"));
  EXPECT_EQ(table.world.content_hash(), untouched);
}

TEST_P(Multiplayer, AProtectedAreaHoldsAfterARestart) {
  Table table(scenes::ball(GetParam(), 425));
  table.join({.name = "ada"});
  table.server->command("protect home ada 20");
  table.clients.clear();
  table.restart();
  RemoteSession& ada = table.join({.name = "ada"});
  table.click(ada, &Input::dig);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_EQ(ada.take_notice(), "'home' is protected");
  EXPECT_EQ(table.world.edit_count(), 0);
}

TEST_P(Multiplayer, UndoIsRefusedOnlyForCellsThatAreProtected) {
  Table table(scenes::ball(GetParam(), 425));
  RemoteSession& ada = table.join({.name = "ada"});
  const auto undo = [&] {
    EXPECT_TRUE(table.agrees(ada));
    ada.take_notice();
    ada.undo(false);
    std::string notice;
    EXPECT_TRUE(table.until([&] { return !(notice = ada.take_notice()).empty(); }));
    return notice;
  };
  const auto paint = [&] {
    ada.registry().replace<Toolbox>(ada.player(), Toolbox{Tool::paint, Shape::sphere, Material::gold, 4});
    table.click(ada, &Input::use, -89);
    ASSERT_TRUE(table.until([&] { return table.terrain().edit_hash() != 0; }));
  };
  const Vec3 feet = Table::position(ada);
  const auto [latitude, longitude] = lat_lon_of(feet);
  table.server->command("protect near " + std::to_string(latitude + degrees(14.0 / 425)) + "," +
                        std::to_string(longitude) + " 5");
  paint();
  EXPECT_EQ(undo(), "Undone");
  EXPECT_EQ(table.terrain().edit_hash(), 0U);

  paint();
  table.server->command("protect home ada 2");
  EXPECT_EQ(undo(), "Undone in part: 'home' is protected");
  EXPECT_TRUE(table.world.material_at(feet - up_at(feet) * 0.6) == Material::gold);
  EXPECT_TRUE(table.world.material_at(feet - up_at(feet) * 3.0) != Material::gold);
}

struct Jump {
  entt::entity who{};
  void fields(auto& visit) { visit(who); }
};

TEST(Games, MayKickOrFailInAHandlerWhileTheOthersPlayOn) {
  Game game;
  Server* server = nullptr;
  std::vector<std::string> left;
  bool was_known = false;
  game.on_request<Jump>(
      "jump", [](Simulation& simulation, entt::entity, const Jump& jump) { simulation.teleport(jump.who, {}); });
  game.on_join([](Simulation& simulation, entt::entity player) { simulation.send(player, Jump{player}); });
  game.on_event<Jump>("hello", [&](Simulation& simulation, const Jump& jump) {
    was_known = simulation.registry().all_of<Player>(jump.who);
  });
  game.on_edit([&](Simulation& simulation, entt::entity author, const Brush& brush, const Tally&) {
    brush.tool == Tool::dig ? simulation.kick(author, "no digging") : void(server->command("kick bo"));
  });
  game.on_leave([&](Simulation& simulation, entt::entity player) {
    left.push_back(simulation.registry().get<Player>(player).name);
  });
  {
    Table table(scenes::ball(TerrainType::hex, 425), {}, std::move(game));
    server = table.server.get();
    for (const char* name : {"ada", "bo", "cy", "di"}) table.join({.name = name});
    table.click(*table.clients[0], &Input::dig);
    ASSERT_TRUE(table.until([&] { return bool(mentions(table.clients[0]->problem(), "kicked: no digging")); }));
    table.click(*table.clients[1], &Input::use, -15);
    ASSERT_TRUE(table.until([&] { return bool(mentions(table.clients[1]->problem(), "kicked")); }));
    table.clients[2]->simulation().request(Jump{entt::entity(999)});
    ASSERT_TRUE(table.until([&] { return bool(mentions(table.clients[2]->problem(), "a fault")); }));
    EXPECT_TRUE(table.agrees(*table.clients[3]));
    EXPECT_THROW(table.clients[3]->simulation().world().apply({}), UsageError);
  }
  EXPECT_TRUE(was_known);
  EXPECT_EQ(left, (std::vector<std::string>{"ada", "bo", "cy", "di"}));
}

TEST(Games, WithACrowdOfPropsStillShowEachAndKeepMoversSmooth) {
  Table table;
  RemoteSession& ada = table.join({.name = "ada"});
  const Pose start = Pose::at(Table::position(ada));
  entt::entity mover{};
  for (int i = 0; i <= 700; ++i) {
    table.registry().emplace<Replicated>(mover = table.registry().create());
    table.registry().emplace<Pose>(mover, start.position + start.forward * (0.1 * i), start.forward);
  }
  table.each_tick = [&] { table.registry().get<Pose>(mover).position += start.up() * 0.1; };
  ASSERT_TRUE(table.until([&] { return ada.registry().view<Pose>().size() == 702; }));
  for (int tick = 0; tick < 200; ++tick) {
    table.run(1);
    ASSERT_EQ(ada.registry().view<Pose>().size(), 702U);
    if (tick > 100) {
      ASSERT_LT(glm::distance(ada.registry().get<Pose>(mover).position, table.registry().get<Pose>(mover).position),
                2.5);
    }
  }
}

struct Score {
  int points = 0;
  void fields(auto& visit) { visit(points); }
};
struct Raise : Score {};
struct Cheer : Score {};

TEST(Games, ReplicateTheirOwnComponentsMessagesMaterialsShapesAndActions) {
  Game game("tally");
  std::vector<int> cheers;
  const Material ice = game.add_material({"ice", {200, 230, 255}});
  const Shape disc = game.add_shape(
      "disc", [](const Vec3& point) { return std::max(glm::length(point) - 1, std::abs(point.z) - 0.3); });
  const Action wave = game.add_action("wave", "Wave", "G");
  game.replicate<Score>("score");
  game.on_join([](Simulation& simulation, entt::entity player) { simulation.registry().emplace<Score>(player); });
  game.on_request<Raise>("raise", [](Simulation& simulation, entt::entity from, const Raise& raise) {
    simulation.registry().get<Score>(from).points += raise.points;
    simulation.broadcast(Cheer{raise});
  });
  game.on_event<Cheer>("cheer", [&cheers](Simulation&, const Cheer& cheer) { cheers.push_back(cheer.points); });
  game.add_system("waving", [wave](Simulation& simulation) {
    for (auto [entity, input] : simulation.registry().view<Input>().each()) {
      if (input.holds(wave)) simulation.registry().remove<Score>(entity);
    }
  });
  game.veto_join(
      [](Simulation&, const std::string& name) { return name == "eve" ? Game::Veto("not you") : std::nullopt; });
  game.veto_leave(
      [](Simulation& simulation, entt::entity player) { return simulation.registry().all_of<Score>(player); });

  Table table(scenes::ball(TerrainType::smooth, 425), {}, std::move(game));
  RemoteSession& ada = table.join({.name = "ada"});
  RemoteSession& bo = table.join({.name = "bo"});
  EXPECT_TRUE(mentions(table.join({.name = "eve"}).problem(), "not you"));
  ada.simulation().request(Raise{{7}});
  EXPECT_TRUE(
      table.until([&] { return bo.registry().get<Score>(ada.player()).points == 7 && cheers == std::vector{7, 7}; }));
  Table::input(ada).hold(wave);
  EXPECT_TRUE(table.until([&] { return !bo.registry().all_of<Score>(ada.player()); }));

  ada.registry().replace<Toolbox>(ada.player(), Toolbox{Tool::build, disc, ice, 5});
  table.click(ada, &Input::use, -10);
  EXPECT_TRUE(table.agrees(ada) && table.agrees(bo));
  EXPECT_EQ(table.world.edit_count(), 1);
  EXPECT_THROW(bo.simulation().edit({}), UsageError);

  const entt::entity stays = bo.player();
  table.clients.clear();
  EXPECT_TRUE(table.until([&] { return table.registry().view<Player>().size() == 1; }));
  EXPECT_TRUE(table.registry().valid(stays));
  const Game other("tally");
  EXPECT_TRUE(mentions(table.join({.name = "ada"}, &other).problem(), "another version of 'tally'"));
}

}  // namespace
}  // namespace terrella
