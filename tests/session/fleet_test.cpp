#include <terrella/world/liquids.hpp>

#include "server/fleet/groups.hpp"
#include "session/fleet_table.hpp"
#include "support/errors.hpp"
#include "support/site.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Fleets);

struct FleetPurse {
  int coins = 0;
  void fields(auto& visit) { visit(coins); }
};
struct FleetCrate {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};
struct FleetScore {
  int starts = 0;
  int points = 0;
  void fields(auto& visit) { visit(starts, points); }
};

// `/pack` turns one of a player's coins into a crate, so their sum never changes.
Game game_of_crates() {
  Game game("crates");
  game.save<FleetPurse>("purse");
  game.replicate<FleetPurse>("purse");
  game.save<FleetCrate>("crate");
  game.share<FleetScore>("score");
  game.on_world_start(
      [](Simulation& simulation) { simulation.update_shared<FleetScore>([](FleetScore& score) { ++score.starts; }); });
  game.on_join(
      [](Simulation& simulation, entt::entity player) { simulation.registry().emplace<FleetPurse>(player, 100); });
  game.on_leave([](Simulation&, entt::entity) { throw Error("a fault in the game must not keep a player behind"); });
  game.add_command({"pack", "", "", [](Simulation& simulation, entt::entity by, const auto&) {
                      const int number = simulation.registry().get<FleetPurse>(by).coins--;
                      make_entity(simulation, FleetCrate{number}, simulation.registry().get<Pose>(by));
                      return "packed";
                    }});
  return game;
}

Planet wide_ball(TerrainType terrain = TerrainType::hex) { return scenes::ball(terrain, 6800); }

template <typename Component>
std::size_t count_in_fleet(FleetTable& table) {
  std::size_t count = 0;
  for (const FleetTable::Member& member : table.members) count += member.registry().view<Component>().size();
  return count;
}

TEST(Groups, JoinThoseWhoShareARegionThroughAnyChain) {
  const auto at = [](int x) { return ChunkKey::of(0, region_level, {x, 0, 0}); };
  const std::vector<std::vector<ChunkKey>> near = {{at(0), at(1)}, {at(5)}, {at(2), at(3)}, {at(1), at(2)}, {}};
  std::vector<std::vector<std::size_t>> groups =
      group_by_regions(std::vector<std::span<const ChunkKey>>(near.begin(), near.end()));
  std::ranges::sort(groups);
  EXPECT_EQ(groups, (std::vector<std::vector<std::size_t>>{{0, 2, 3}, {1}, {4}}));
}

TEST_P(Fleets, HandAPlayerToTheirFriendWithWhatTheyCarryAndShowWhatWasBuiltFromAfar) {
  FleetTable table(scenes::ball(GetParam(), scenes::earth_radius), game_of_crates(), 2);
  EXPECT_EQ(table[0].server->fingerprint(), table[1].server->fingerprint());
  RemoteSession& ann = table.settle("ann", table[0], "10,10");
  RemoteSession& bo = table.settle("bo", table[1], "-30,80");
  ASSERT_TRUE(table.click(ann, &Input::use) && table.click(bo, &Input::dig));
  const Terrain& seen = bo.state().terrain();
  const ChunkKey built = seen.lattice().cell_at(Table::position(ann)).chunk();
  EXPECT_TRUE(
      table.until([&] { return seen.edits().peek(built.ancestor(seen.lattice().root_level())).record != nullptr; }));
  bo.say("/pack");
  ASSERT_TRUE(table.hears(bo, "packed"));
  bo.registry().get<Toolbox>(bo.player()).material = Material::gold;
  const Simulation* simulation = &bo.simulation();

  ann.take_chat();
  bo.say("/teleport ann");
  ASSERT_TRUE(table.until([&] { return FleetTable::is_on(bo, table[0]); }));
  EXPECT_TRUE(bo.registry().all_of<FleetPurse>(bo.player()));
  ASSERT_TRUE(table.until([&] { return bo.terrain().is_settled(); }));
  EXPECT_EQ(&bo.simulation(), simulation);
  EXPECT_EQ(bo.moves().pauses.size(), 1U);
  EXPECT_LT(glm::distance(Table::position(ann), Table::position(bo)), 3);
  EXPECT_EQ(table[0].registry().get<FleetPurse>(bo.player()).coins, 99);
  EXPECT_TRUE(bo.registry().get<Toolbox>(bo.player()).material == Material::gold);
  EXPECT_EQ(bo.registry().view<Player>().size(), 2U);
  EXPECT_EQ(bo.state().terrain().chunk(built).hash(), ann.state().terrain().chunk(built).hash());
  EXPECT_TRUE(ann.take_chat().empty());
  EXPECT_TRUE(table.until([&] { return table[1].fleet().territory().size() == 0; }));
  EXPECT_EQ(count_in_fleet<FleetCrate>(table), 0U);

  // What the second server left is found there by the first.
  ann.say("/teleport -30,80");
  EXPECT_TRUE(table.until([&] { return count_in_fleet<FleetCrate>(table) == 1; }));
  EXPECT_TRUE(table.click(ann, &Input::dig));
  for (FleetTable::Member& member : table.members) member.world.save();
  EXPECT_TRUE(table.until([&] { return table[0].world.content_hash() == table[1].world.content_hash(); }));
  EXPECT_EQ(World::open(table.database.url(), Access::read).content_hash(), table[0].world.content_hash());
  EXPECT_EQ(table.faults(), std::vector<std::string>());
}

TEST(Fleet, BringsTogetherThoseWhoFlyWithinSightAndSendsANewcomerToThoseAtTheSpawn) {
  FleetTable table(wide_ball(), Game(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40,20");
  RemoteSession& bo = table.settle("bo", table[1], "56,40,20");
  entt::registry& registry = table[1].registry();
  const entt::entity flier = registry.view<Player>().front();
  while (registry.valid(flier) && table[0].players() == 1) {
    Pose& pose = registry.get<Pose>(flier);
    ASSERT_GT(glm::distance(pose.position, Table::position(ann)), 400);
    pose.move_to(pose.position + up_at(Table::position(ann) - pose.position) * 3.0);
    table.step();
  }
  ASSERT_TRUE(table.until([&] { return FleetTable::is_on(bo, table[0]); }));
  EXPECT_TRUE(bo.registry().get<Walker>(bo.player()).flying);

  RemoteSession& cy = table.join("cy", table[1]);
  RemoteSession& di = table.join("di", table[0]);
  EXPECT_TRUE(FleetTable::is_on(cy, table[1]) && FleetTable::is_on(di, table[1]));
}

TEST(Fleet, NeitherDoublesNorLosesAPlayerWhenEitherServerDiesAtAnyStepOfAHandOver) {
  FleetTable table(wide_ball(), game_of_crates(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  RemoteSession& bo = table.settle("bo", table[1], "-40,-90");
  const auto server_of = [&](RemoteSession& session) -> FleetTable::Member& {
    return table[FleetTable::is_on(session, table[0]) ? 0 : 1];
  };
  const auto are_seated = [&] {
    return std::ranges::all_of(table.clients,
                               [&](RemoteSession& one) { return FleetTable::is_on(one, server_of(one)); });
  };
  int packed = 0;
  for (int step = 0; step < 20; ++step) {
    bo.say("/pack");
    ASSERT_TRUE(table.hears(bo, "packed"));
    for (const FleetTable::Member& member : table.members) member.server->command("save");
    ++packed;
    FleetTable::Member& victim = server_of(step % 2 == 0 ? bo : ann);
    bo.say("/teleport 40,40");
    for (int tick = 0; tick < step / 2; ++tick) table.step();
    const std::uint16_t port = victim.server->port();
    table.kill(victim);
    table.add(port);
    ASSERT_TRUE(table.until(are_seated)) << step;
    ASSERT_EQ(count_in_fleet<Player>(table), 2U) << step;
    ASSERT_EQ(server_of(bo).registry().get<FleetPurse>(bo.player()).coins, 100 - packed) << step;

    // He joins the server that she is not on.
    bo.say("/teleport -40,-90");
    ASSERT_TRUE(table.until([&] {
      return Table::position(bo).y < 0 && count_in_fleet<FleetCrate>(table) == std::size_t(packed) && are_seated();
    })) << step;
    if (&server_of(bo) != &server_of(ann)) continue;
    FleetTable::Member& crowded = server_of(bo);
    FleetTable::Member& other = table[&crowded == &table[0] ? 1 : 0];
    ServerState::of(*crowded.server)
        .lobby()
        .hand_over(*ServerState::of(*crowded.server).lobby().guests().at(1),
                   {"127.0.0.1:" + std::to_string(other.server->port())});
    ASSERT_TRUE(table.until([&] { return FleetTable::is_on(bo, other); })) << step;
  }
  EXPECT_TRUE(table.until([&] { return count_in_fleet<FleetCrate>(table) == std::size_t(packed); }));
  EXPECT_EQ(table.faults(), std::vector<std::string>());
}

TEST(Fleet, TakesBackFromItsClientsWhatAServerHadNotSavedWhenItDied) {
  FleetTable table(wide_ball(), Game(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  table[0].server->command("save");
  table[0].relay.is_stalled = true;
  ASSERT_TRUE(table.click(ann, &Input::dig));
  Terrain& terrain = ann.state().terrain();
  const auto is_untouched = [&terrain](const ChunkKey& key) {
    return terrain.chunk(key).hash() == terrain.generator().generate_chunk(key).hash();
  };
  ASSERT_FALSE(std::ranges::all_of(terrain.edits().edited_chunks(), is_untouched));
  table.kill(table[0]);
  EXPECT_TRUE(table.until([&] {
    return FleetTable::is_on(ann, table[0]) && std::ranges::all_of(terrain.edits().edited_chunks(), is_untouched);
  }));
  EXPECT_EQ(ann.moves().reconnects, 1U);
  EXPECT_EQ(ann.terrain().counts().mismatched, 0U);
}

TEST(Fleet, SharesTalkTimeAccountsAndProtection) {
  FleetTable table(wide_ball(), Game(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  RemoteSession& bo = table.settle("bo", table[1], "-40,-90");
  Server& first = *table[0].server;
  ann.say("hello {} %s");
  EXPECT_TRUE(table.hears(bo, "ann: hello {} %s"));
  EXPECT_TRUE(table.until([&] { return ann.fleet().names == std::vector<std::string>{"bo"}; }));
  EXPECT_TRUE(mentions(first.command("list"), "2 players\nann (operator)"));
  ann.say("/msg BO psst");
  EXPECT_TRUE(table.hears(bo, "ann to you: psst"));

  for (const int setter : {1, 0}) {
    table[setter].server->command(setter == 0 ? "time 3" : "time 15");
    const double set = ServerState::of(*table[setter].server).state().sun_longitude;
    EXPECT_TRUE(table.until([&] {
      return std::ranges::all_of(table.clients, [set](RemoteSession& one) {
        return std::abs(std::remainder(one.state().sun_longitude - set, 360)) < 20;
      });
    }));
  }

  first.command("protect den bo 20");
  first.command("demote bo");
  EXPECT_TRUE(table.until([&] { return !bo.state().avatar(bo.player()).abilities().change_time; }));
  EXPECT_FALSE(table.click(bo, &Input::dig));
  EXPECT_EQ(bo.take_notice(), "'den' is protected");
  first.command("teleport bo -41,-90");
  EXPECT_TRUE(table.until([&] { return lat_lon_of(Table::position(bo)).latitude < -40.9; }));
  first.command("kick bo for now");
  EXPECT_TRUE(table.until([&] { return mentions(bo.problem(), "you were kicked: for now"); }));
  RemoteSession& back = table.join("bo", table[1]);
  first.command("ban bo");
  EXPECT_TRUE(table.until([&] { return mentions(back.problem(), "banned"); }));
  EXPECT_TRUE(mentions(table.join("bo", table[1]).problem(), "banned"));

  // One key plays in one place.
  RemoteSession& twin = table.join("ann", table[1]);
  EXPECT_TRUE(FleetTable::is_seated(twin));
  EXPECT_TRUE(table.until([&] { return mentions(ann.problem(), "joined from somewhere else"); }));
  EXPECT_EQ(count_in_fleet<Player>(table), 1U);
}

TEST_P(Fleets, RollBackOnEveryServerAndWhereNoneIs) {
  FleetTable table(wide_ball(GetParam()), Game(), 2);
  table.settle("ann", table[0], "40,40");
  RemoteSession& bo = table.settle("bo", table[1], "-40,-90");
  ASSERT_TRUE(table.click(bo, &Input::dig));
  table[1].server->command("teleport bo -70,10");
  ASSERT_TRUE(table.until([&] {
    return lat_lon_of(Table::position(bo)).latitude < -69 &&
           WorldState::of(table[1].world).holds(Sphere{Table::position(bo), 20});
  }));
  ASSERT_TRUE(table.click(bo, &Input::use));
  table[1].world.save();
  table[0].server->command("rollback bo");
  EXPECT_TRUE(table.until([&] { return mentions(table[0].log, "took back"); }));
  for (FleetTable::Member& member : table.members) member.world.save();
  EXPECT_EQ(WorldState(table.database.url(), Access::read).terrain().edit_hash(), 0U);
  EXPECT_EQ(table.faults(), std::vector<std::string>());
}

TEST(Fleet, StartsAWorldOnceAndLosesNoUpdateOfASharedValue) {
  FleetTable table(wide_ball(), game_of_crates(), 3);
  std::multiset<int> turns;
  for (int round = 0; round < 20; ++round, table.step()) {
    for (const FleetTable::Member& member : table.members) {
      member.server->simulation().update_shared<FleetScore>(
          [](FleetScore& score) { ++score.points; },
          [&turns](Simulation&, const FleetScore& before) { turns.insert(before.points); });
      WorldState::of(member.server->simulation().world()).autosave().save_soon();
    }
  }
  ASSERT_TRUE(table.until([&] { return turns.size() == 60; }));
  EXPECT_EQ(std::set(turns.begin(), turns.end()).size(), 60U);
  RemoteSession& ann = table.join("ann", table.add());
  EXPECT_TRUE(table.until([&] { return ann.simulation().shared<FleetScore>().points == 60; }));
  EXPECT_EQ(ann.simulation().shared<FleetScore>().starts, 1);
  table.game.save<FleetScore>("more");
  EXPECT_TRUE(fails_with("sends or saves other things", [&] { table.add(); }));
}

TEST_P(Fleets, HandOverFlowingWaterFallingRockAndARiderWhenAServerDrains) {
  FleetTable table(wide_ball(GetParam()), game_of_crates(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  ann.say("/pack");
  ASSERT_TRUE(table.hears(ann, "packed"));
  table[0].server->command("rules flow=on falling=on");
  table[0].world.save();
  entt::registry& registry = table[0].registry();
  registry.emplace<AttachedTo>(registry.view<Player>().front(), registry.view<FleetCrate>().front(), Vec3(0, 0, 1));
  const Site site(table[0].world, {40, 40});
  table[0].world.apply({Tool::build, Shape::box, site(-20, 0, 60), 2, Material::brick});
  table[0].world.apply({Tool::dig, Shape::box, site(-20, 0, 58), 1});
  ASSERT_TRUE(table.until([&] { return table[0].world.material_at(site(-20, 0, 60.5)) == Material::air; }));

  WorldLiquids(table[0].world).pour({.centre = site(20, 0, 30), .radius = 2});
  table[0].fleet().is_draining = true;
  ASSERT_TRUE(table.until([&] { return table[0].fleet().has_drained() && FleetTable::is_on(ann, table[1]); }));
  EXPECT_EQ(count_in_fleet<FleetCrate>(table), 1U);
  entt::registry& there = table[1].registry();
  const auto* seat = there.try_get<AttachedTo>(there.view<Player>().front());
  EXPECT_TRUE(seat != nullptr && there.all_of<FleetCrate>(seat->parent));
  EXPECT_TRUE(table.until(
      [&] { return WorldLiquids(ann.simulation().world()).count(site(20, 0), 20).contains(LiquidKind::water); }));
  EXPECT_TRUE(table.until([&] { return table[1].world.count(site(-20, 0), 25)[std::size_t(Material::brick)] > 10; }));
  table[1].world.save();
  EXPECT_EQ(table.faults(), std::vector<std::string>());
}

// A tick that waited would never end.
TEST(Fleet, TicksOnWhileTheDatabaseIsSilentRefusesChangesAndThenGoesOn) {
  FleetTable table(wide_ball(), game_of_crates(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  for (FleetTable::Member& member : table.members) member.relay.is_stalled = true;
  EXPECT_TRUE(table.hears(ann, "cannot reach its database"));
  EXPECT_FALSE(table.click(ann, &Input::dig));
  EXPECT_TRUE(mentions(table.join("bo", table[0]).problem(), "cannot reach its database"));
  // Both leases have run out, and the first to be heard again must not expel the other.
  table.database.run("UPDATE writers SET expires = now() - interval '1 second', steady_since = '2000-01-01'");
  table[1].relay.is_stalled = false;
  EXPECT_TRUE(table.until([&] { return mentions(table[1].log, "database is back"); }));
  table[0].relay.is_stalled = false;
  EXPECT_TRUE(table.hears(ann, "database is back"));
  EXPECT_TRUE(table.click(ann, &Input::dig));
}

TEST(Fleet, WritesNothingOfAServerThatHasLostItsLease) {
  FleetTable table(wide_ball(), Game(), 2);
  RemoteSession& ann = table.settle("ann", table[0], "40,40");
  table[0].world.save();
  table.database.run("DELETE FROM writers WHERE id = (SELECT min(id) FROM writers)");
  table[0].world.apply({Tool::dig, Shape::sphere, Table::position(ann), 3});
  EXPECT_TRUE(fails_with("taken this one's place", [&] { table[0].world.save(); }));
  EXPECT_TRUE(fails_with("gone on without it", [&] { table.until([] { return false; }); }));
  table.members.pop_front();
  EXPECT_TRUE(table.until([&] { return FleetTable::is_on(ann, table[0]); }));
  EXPECT_EQ(World::open(table.database.url(), Access::read).edit_count(), 0);
}

TEST(Fleet, IsRefusedToAGameThatDoesNotAllowItWhichIsServedAlone) {
  const Postgres database;
  const ScratchFolder folder;
  const ServerOptions options = {.port = 0, .key_file = folder / "key"};
  create_world(database.url(), wide_ball());
  {
    World shared = World::open(database.url(), Access::share);
    EXPECT_TRUE(fails_with("does not allow a fleet", [&] { Server(Game(), shared, options); }));
  }
  JobPool jobs(1);
  for (std::int64_t visit = 0; visit < 2; ++visit) {
    World world = World::open(database.url());
    EXPECT_TRUE(fails_with("does not share it", [&] { World::open(database.url(), Access::share); }));
    Server server(Game(), world, options);
    RemoteSession ann(Game(),
                      {{.server = "127.0.0.1:" + std::to_string(server.port()),
                        .name = "ann",
                        .folder = folder / std::to_string(visit)},
                       Identity::load_or_create(folder / "ann")},
                      jobs);
    while (world.edit_count() == visit && ann.problem().empty()) {
      server.tick();
      ann.advance(tick_seconds, [&ann] { Table::aim(ann, &Input::dig, -80); });
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    EXPECT_EQ(world.edit_count(), visit + 1);
  }
  EXPECT_TRUE(World::open(database.url()).check().faults.empty());
}

}  // namespace
}  // namespace terrella
