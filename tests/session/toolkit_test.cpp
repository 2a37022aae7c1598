// What a game's own things do over the network.

#include "session/table.hpp"
#include "support/errors.hpp"
#include "support/site.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(OverTheNetwork);

struct Tag {
  int number = 0;
  std::string text{};
  entt::entity about = entt::null;
  void fields(auto& visit) { visit(number, text, about); }
};

TEST_P(OverTheNetwork, AClientKnowsWhatItKnowsAndCanKeepAPlaceKnown) {
  Table table(scenes::ball(GetParam(), 3400));
  RemoteSession& client = table.join({.name = "ada"});
  const Vec3 own = Table::position(client);
  const Vec3 far = Site(table.world, lat_lon_of(own))(900, 0, -2);
  table.world.apply({.centre = far, .radius = 2});
  World& mirror = client.simulation().world();
  ASSERT_TRUE(table.until([&] { return mirror.is_known(own, 10); }));
  EXPECT_FALSE(mirror.is_known(far));
  client.simulation().keep_known("mine", far, 20);
  ASSERT_TRUE(table.until([&] { return mirror.is_known(far, 10); }));
  EXPECT_EQ(mirror.material_at(far), Material::air);
  table.world.undo();
  EXPECT_TRUE(table.until([&] { return mirror.material_at(far) != Material::air; }));
}

TEST(GamesMessages, ManyRequestsInAFrameAreQueuedAndEventsFollowTheirEntities) {
  Game game;
  std::vector<int> asked;
  int found = -1;
  game.replicate<Tag>("tag");
  game.on_request<Tag>("ask", [&](Simulation&, entt::entity, const Tag& tag) { asked.push_back(tag.number); });
  game.on_event<Tag>("tell",
                     [&](Simulation& mirror, const Tag&) { found = int(mirror.registry().view<Tag>().size()); });
  Table table(scenes::ball(TerrainType::hex, 425), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  for (int i = 0; i < 120; ++i) client.simulation().request(Tag{i});
  for (int i = 0; i < 100; ++i) make_entity(table.server->simulation(), Tag{i, std::string(2000, 'x')}, Replicated());
  table.server->simulation().broadcast(Tag());
  ASSERT_TRUE(table.until([&] { return asked.size() == 120 && found >= 0; }, 6000));
  EXPECT_TRUE(std::ranges::is_sorted(asked));
  EXPECT_EQ(found, 100);
  EXPECT_TRUE(fails_with("waiting", [&] {
    for (int i = 0; i < 1100; ++i) client.simulation().request(Tag{i});
  }));
  EXPECT_EQ(client.problem(), "");
}

struct Cart {
  double speed = 0;
  void fields(auto& visit) { visit(speed); }
};

TEST_P(OverTheNetwork, ARiderMovesEvenlyWhetherDrivingCarriedOrPushed) {
  Game game;
  game.add_vehicle<Cart>("cart", [](Simulation& simulation, entt::entity cart, Cart& state, const Input& input) {
    auto& pose = simulation.registry().get<Pose>(cart);
    state.speed = input.forward > 0 ? 20 : state.speed;
    pose.move_to(up_at(pose.position + pose.forward * (state.speed * tick_seconds)) * glm::length(pose.position));
  });
  game.add_system("wind", [](Simulation& simulation) {
    for (auto [entity, tag, pose] : simulation.registry().view<Tag, Pose>().each())
      pose.move_to(pose.position + pose.forward * (20 * tick_seconds));
  });
  Table table(scenes::ball(GetParam(), 3400), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  const entt::entity player = client.player();
  const auto expect_even_steps = [&](const char* how) {
    table.run(90);
    int even = 0;
    for (int tick = 0; tick < 60; ++tick) {
      const Vec3 before = Table::position(client);
      table.run(1);
      even += int{std::abs(glm::distance(before, Table::position(client)) - 20 * tick_seconds) < 0.05};
    }
    EXPECT_GE(even, 54) << how;
  };
  const entt::entity cart =
      make_entity(table.server->simulation(), table.registry().get<Pose>(player), Cart(), Replicated());
  table.registry().emplace<AttachedTo>(player, cart, Vec3(0, 0, 1), 0.0, true);
  Table::input(client).forward = 1;
  expect_even_steps("driving");
  Table::input(client).forward = 0;
  table.registry().get<AttachedTo>(player).steers = false;
  expect_even_steps("carried");
  table.registry().destroy(cart);
  table.run(60);
  table.registry().emplace<Tag>(player);
  expect_even_steps("pushed");
}

TEST_P(OverTheNetwork, HardGroundAndAVetoOfTheEffectArePredicted) {
  Game game;
  for (int material = 2; material < 24; ++material) game.set_hardness(Material(material), 0.5);
  game.veto_effect([](Simulation&, entt::entity, const Brush&, const Tally& tally) -> Game::Veto {
    return tally.added != Tally().added ? Game::Veto("Nothing to build with") : std::nullopt;
  });
  Table table(scenes::ball(GetParam(), 425), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  ASSERT_TRUE(table.agrees(client));
  const Terrain& shown = client.state().terrain();
  std::vector<std::uint64_t> states = {shown.edit_hash()};
  table.each_tick = [&] {
    if (shown.edit_hash() != states.back()) states.push_back(shown.edit_hash());
  };
  table.click(client, &Input::use);
  Table::aim(client, &Input::dig);
  table.run(25);
  EXPECT_EQ(states.size(), 1U);
  table.run(15);
  Table::input(client) = {};
  EXPECT_TRUE(table.agrees(client));
  EXPECT_EQ(states.size(), 2U);
  EXPECT_EQ(table.world.edit_count(), 1);
}

TEST_P(OverTheNetwork, ARollbackBringsBackAChestAndAPlayerKeepsTheirOwn) {
  Game game;
  game.save<Tag>("tag");
  game.replicate<Tag>("tag");
  Table table(scenes::ball(GetParam(), 425), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  Table::aim(client, &Input::descend);
  table.run(30);
  Simulation& decided = table.server->simulation();
  const AimHit aim = decided.aim_of(client.player()).value_or(AimHit());
  const CellAddress cell = aim.cell.value_or(CellAddress());
  table.registry().emplace<Tag>(decided.cell_entity(cell), 5);
  table.registry().emplace<Tag>(client.player(), 6);
  const auto is_there = [&cell](RemoteSession& session) {
    return session.simulation().find_cell_entity(cell) != entt::null;
  };
  ASSERT_TRUE(table.until([&] { return is_there(client); }));
  Table::aim(client, &Input::dig);
  ASSERT_TRUE(table.until([&] { return !is_there(client); }));

  table.leave(client);
  table.restart();
  table.roll_back("ada 60");
  RemoteSession& again = table.join({.name = "ada"});
  ASSERT_TRUE(table.until([&] { return is_there(again); }));
  EXPECT_EQ(again.registry().get<Tag>(again.simulation().find_cell_entity(cell)).number, 5);
  EXPECT_EQ(again.registry().get<Tag>(again.player()).number, 6);
  EXPECT_EQ(table.registry().view<Tag>().size(), 2U);
}

TEST(SavedPlayers, TakeOverWhatNamedTheEntityThatWasKeptForThem) {
  Game game;
  game.save<Tag>("tag");
  game.veto_leave([](Simulation&, entt::entity) { return true; });
  Table table(scenes::ball(TerrainType::hex, 425), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  const entt::entity kept = client.player();
  table.registry().emplace<Tag>(kept, 6);
  const entt::entity deed = make_entity(table.server->simulation(), Tag{1, "", kept});
  table.leave(client);
  table.run(30);
  const entt::entity player = table.join({.name = "ada"}).player();
  EXPECT_TRUE(table.registry().get<Tag>(deed).about == player);
  EXPECT_EQ(table.registry().get<Tag>(player).number, 6);
  EXPECT_FALSE(table.registry().all_of<Tag>(kept));
}

TEST(GamesCommands, AreForOperatorsUnlessTheyAreForEveryone) {
  Game game;
  std::vector<std::string> run;
  for (const bool is_open : {true, false}) {
    const std::string name = is_open ? "wave" : "smite";
    game.add_command({name, "", "",
                      [&run, name](Simulation&, entt::entity, const auto&) { return run.emplace_back(name); },
                      is_open});
  }
  Table table(scenes::ball(TerrainType::hex, 425), {}, std::move(game));
  RemoteSession& client = table.join({.name = "ada"});
  client.say("/smite");
  client.say("/wave");
  ASSERT_TRUE(table.until([&] { return !run.empty(); }));
  table.server->command("operator ada");
  client.say("/smite");
  ASSERT_TRUE(table.until([&] { return run.size() == 2; }));
  EXPECT_EQ(table.server->command("smite"), "smite");
  EXPECT_EQ(run, (std::vector<std::string>{"wave", "smite", "smite"}));
  EXPECT_TRUE(mentions(table.server->command("help"), "smite"));
}

TEST(Effects, ReachThoseWhoAreNear) {
  const MaterialInfo fungus = {
      .name = "fungus", .colour = {20, 255, 20}, .glow = 0.8F, .textured_like = Material::moss};
  Table table(scenes::ball(TerrainType::hex, 3400));
  RemoteSession& client = table.join({.name = "ada"});
  Simulation& server = table.server->simulation();
  const Vec3 near = Table::position(client) * (1 + 4 / 3400.0);
  const CarriedLight torch = {.colour = {1, 2, 3}, .cone = 0.5F};
  make_entity(server, Pose::at(near), Replicated(), torch);
  table.world.apply({Tool::build, Shape::sphere, near, 1, table.world.add_material(fungus)});
  server.show_particles({.place = -near, .count = 3});
  server.show_particles({.form = ParticleBurst::Form::sparks, .place = near, .count = 7});
  ASSERT_TRUE(table.agrees(client));
  const std::vector<Cue> cues = client.state().take_cues();
  ASSERT_EQ(cues.size(), 1U);
  EXPECT_EQ(cues[0].burst.value_or(ParticleBurst()).count, 7);
  const auto lights = client.registry().view<CarriedLight>();
  ASSERT_EQ(lights.size(), 1U);
  EXPECT_EQ(lights.get<CarriedLight>(lights.front()), torch);
  const Vec3 below = near * (1 - 3 / 3400.0);
  EXPECT_GT(table.world.light_at(below).glow.g, 0.2);
  EXPECT_EQ(client.simulation().world().light_at(below).glow, table.world.light_at(below).glow);
}

}  // namespace
}  // namespace terrella
