// Liquids, falling pieces and rigid bodies, for the one who plays alone and across a network.

#include <terrella/sim/rigid_bodies.hpp>

#include "session/bot.hpp"
#include "session/seated_player.hpp"
#include "store/sqlite/sqlite_database.hpp"
#include "support/relay.hpp"
#include "support/yard.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

std::uint64_t liquid_hash(World& world) { return WorldState::of(world).liquids().store().hash(); }

TERRELLA_FOR_EACH_SEAT(Pouring);

TEST_P(Pouring, IsAToolThatNeedsTheRuleAndObeysProtection) {
  sit_down();
  if (table() != nullptr) table()->server->command("operator ada");
  session().registry().get<Toolbox>(session().player()) = {
      .tool = Tool::pour, .radius = 1.8, .liquid = LiquidKind::lava};
  const std::uint64_t untouched = world().content_hash();
  EXPECT_EQ(press(&Input::use), untouched);
  EXPECT_EQ(session().take_notice(), "You cannot pour or drain here");
  EXPECT_EQ(say("/rules Flow=ON"), "flow=on falling=off");
  EXPECT_TRUE(session().simulation().world().rules().flow);
  press(&Input::use);
  const double poured = WorldLiquids(world()).count(position(), 30)[LiquidKind::lava];
  EXPECT_GT(poured, 5);
  say("/rules flow=off");
  EXPECT_EQ(WorldLiquids(session().simulation().world()).count(position(), 30)[LiquidKind::lava], poured);
  come_back();
  EXPECT_EQ(liquid_hash(session().simulation().world()), liquid_hash(world()));
  EXPECT_EQ(WorldLiquids(world()).count(position(), 30)[LiquidKind::lava], poured);
  if (table() == nullptr) return;
  for (const char* line : {"rules flow=on", "protect home ada 40", "demote ada"}) table()->server->command(line);
  session().registry().get<Toolbox>(session().player()) = {.tool = Tool::drain, .radius = 7};
  press(&Input::use);
  EXPECT_EQ(session().take_notice(), "'home' is protected");
  EXPECT_EQ(WorldLiquids(world()).count(position(), 30)[LiquidKind::lava], poured);
}

TERRELLA_FOR_EACH_KIND(SharedNature);

TEST_P(SharedNature, GoesOnElsewhereWhenItMeetsADamagedChunk) {
  const ScratchFolder folder;
  std::optional<World> world = World::create(folder / "w", scenes::ball(GetParam(), 425));
  Yard(*world, {40, 40}).dig({0, 0, 0}, {6, 6, 6});
  Yard(*world, {40, 40}).pour({0, 0, 4}, {3, 3, 3});
  world->save();
  world.reset();
  SqliteDatabase(folder / "w", "", SqliteDatabase::Mode::open)
      .run_script("UPDATE chunks SET data = zeroblob(length(data)) WHERE level = 0");
  world = World::open(folder / "w");
  const Yard yard(*world, {-40, -100});
  yard.pour({0, 0, 9}, {3, 3, 3});
  JobPool jobs(0);
  const Game game;
  LocalSession session(game, *world, jobs, "ada", Place{{-40, -100}, std::nullopt});
  for (int tick = 0; tick < 300; ++tick) session.advance(tick_seconds, {});
  EXPECT_NE(session.take_notice().find("damaged"), std::string::npos);
  EXPECT_LT(yard.level(0, 0), 2);
}

TEST_P(SharedNature, AClientSeesAPieceTumbleAndALakeFromAfar) {
  Table table(scenes::ball(GetParam(), 3400));
  RemoteSession& ada = table.join({.name = "ada"});
  const Yard yard(table.world, lat_lon_of(Table::position(ada)));
  yard.dig({900, 0, -2}, {10, 10, 8});
  yard.pour({900, 0, -4}, {10, 10, 3});
  yard.build({20, 0, 6}, {2.2, 2.2, 14}, Material::gold);
  yard.build({24, 0, 12}, {10, 3, 3}, Material::gold);
  yard.dig({20, 0, 2}, {5, 5, 2.5});
  const auto pieces = ada.registry().view<FallingPiece, RigidBody, Pose>();
  ASSERT_TRUE(table.until([&] { return pieces.front() != entt::null; }));
  EXPECT_TRUE(PieceLook::read(pieces.get<FallingPiece>(pieces.front()).look, table.terrain().lattice()));
  const Vec3 upright = ada.shown_axes(pieces.front()).direction(up_at(yard(0, 0)));
  EXPECT_TRUE(table.until(
      [&] {
        return pieces.front() != entt::null &&
               glm::dot(ada.shown_axes(pieces.front()).direction(up_at(yard(0, 0))), upright) < 0.9;
      },
      600));
  EXPECT_TRUE(table.until([&] {
    return pieces.front() == entt::null && liquid_hash(ada.simulation().world()) == liquid_hash(table.world);
  }));
  const auto cells_near = [&](World& world) { return world.count(yard(20, 0), 20); };
  EXPECT_TRUE(table.until([&] { return cells_near(ada.simulation().world()) == cells_near(table.world); }));
  table.server->command("teleport ada 0,0,60000");
  EXPECT_TRUE(table.until([&] { return liquid_hash(ada.simulation().world()) == 0; }));
}

TEST_P(SharedNature, BotsThatPourAndCutOnABadLinkEndWithTheServersLiquidsAndCells) {
  Planet planet = scenes::earthlike(GetParam(), 425);
  planet.caves = 0;
  Table table(planet);
  table.speed = 1;
  table.world.set_rules({true, true});
  const Relay relay(table.server->port(), {});
  const JoinOptions options = {.server = "127.0.0.1:" + std::to_string(relay.port()), .folder = table.folder.path()};
  std::deque<Bot> bots;
  bool working = true;
  table.each_tick = [&] {
    for (Bot& bot : bots) bot.advance(tick_seconds, working);
  };
  for (int i = 0; i < 4; ++i) bots.emplace_back(table.game, options, Bot::Habits{0, 10}, table.jobs);
  ASSERT_TRUE(table.until([&] { return table.world.edit_count() > 80 && liquid_hash(table.world) != 0; }));
  working = false;
  table.run(ticks_per_second);
  // The rest of the flow would take long in real time.
  table.world.set_rules({false, true});
  WorldState& state = WorldState::of(table.world);
  ASSERT_TRUE(
      table.until([&] { return !state.loose_ground().is_awake() && state.loose_ground().flights().all().empty(); }));
  for (Bot& bot : bots) {
    EXPECT_TRUE(table.until([&] { return table.agrees(bot.session()); }, 50));
    EXPECT_TRUE(
        table.until([&] { return liquid_hash(bot.session().simulation().world()) == liquid_hash(table.world); }));
    EXPECT_EQ(bot.session().terrain().counts().mismatched, 0U);
    EXPECT_EQ(bot.session().problem(), "");
  }
}

}  // namespace
}  // namespace terrella
