// Building, markers and commands, for the one who plays alone and for a guest.

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "session/seated_player.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_SEAT(Sandbox);

TEST_P(Sandbox, ADraggedFloorIsOneStrokeThatAClientSeesAsItIs) {
  sit_down();
  const std::uint64_t untouched = world().content_hash();
  session().registry().get<Toolbox>(session().player()) = {.material = Material::planks,
                                                           .piece = Toolbox::Piece::floor};
  input() = {.use = true, .tilt = radians(-20)};
  run(3);
  input().turn = 1;
  input().tilt = radians(12);
  run(3);
  EXPECT_EQ(world().content_hash(), untouched);
  input() = {};
  settle();
  const Vec3 middle = session().registry().get<Toolbox>(session().player()).memory.joints.front().foot;
  EXPECT_EQ(world().ground_at(middle).value_or(Hit()).material, Material::planks);
  EXPECT_TRUE(table() == nullptr || table()->agrees(*table()->clients.front()));
  EXPECT_EQ(undo(), "Undone");
  EXPECT_EQ(world().content_hash(), untouched);
}

TEST_P(Sandbox, AnOpeningInSomethingHardNeedsADragAsLongAsDiggingWouldTake) {
  Game game;
  game.set_hardness(Material::grass, 0.5);
  sit_down(std::move(game));
  EXPECT_FALSE(abilities().map);
  session().registry().get<Toolbox>(session().player()).piece = Toolbox::Piece::wall;
  const std::uint64_t untouched = world().content_hash();
  EXPECT_EQ(press(&Input::dig, 5), untouched);
  EXPECT_NE(press(&Input::dig, 40), untouched);
}

TEST_P(Sandbox, ACopyIsNoLargerThanTheSidesOfItsBrush) {
  sit_down();
  const Brush brush = {.centre = position() * (424.0 / 425), .radius = 1e5, .sides = Vec3(2)};
  session().use_clipboard({false, {brush}});
  settle();
  EXPECT_EQ(session().take_notice(), "Copied");
}

TEST_P(Sandbox, MarkersAHomeAndTheToolAreKeptAndTravelIsForTheHostToAllow) {
  sit_down();
  const Vec3 home = position();
  EXPECT_TRUE(mentions(say("/home"), "no home yet"));
  EXPECT_TRUE(mentions(say("/sethome"), "marked home"));
  EXPECT_EQ(say("/mark Old {mine} at 16.156 s, 110.179 E"), "marked Old {mine} at 16.156° S  110.179° E");
  EXPECT_TRUE(mentions(say("/mark 10,20"), "cannot name a marker"));
  session().keep_tools({{1, 2, 3}});
  settle();
  come_back();
  EXPECT_EQ(session().kept_tools().bytes, (Bytes{1, 2, 3}));
  session().ask_for_map({});
  settle();
  ASSERT_EQ(session().map().markers.size(), 2U);
  EXPECT_EQ(session().map().markers[1].name, "Old {mine}");

  if (table() != nullptr) {
    EXPECT_TRUE(mentions(say("/travel old {MINE}"), "does not allow travel"));
    table()->options.travel = true;
    come_back();
  }
  say("/mark cellar at 5,5,-20");
  say("/travel cellar");
  EXPECT_TRUE(table() == nullptr || std::abs(glm::length(session().map().markers.back().position) - 425) < 0.3);
  say("/unmark cellar");
  say("/travel old {MINE}");
  EXPECT_LT(glm::distance(position(), direction_of({-16.156, 110.179}) * 425.0), 0.3);
  say("/home");
  EXPECT_LT(glm::distance(position(), home), 0.3);
  say("/unmark old {mine}");
  EXPECT_EQ(session().map().markers.size(), 1U);
}

TEST_P(Sandbox, TheMapShowsWhatHasBeenBuiltAndNotWhatWasUndone) {
  sit_down();
  const Vec3 far = direction_of({-50, 120}) * 425.5;
  world().apply({Tool::build, Shape::box, far, 0.9, Material::brick});
  world().apply({Tool::build, Shape::box, -far, 3, Material::brick});
  world().undo();
  const auto survey = [this] {
    for (int asked = 0; asked < 4; ++asked) {
      session().ask_for_map({true});
      settle();
    }
    return session().map().sites;
  };
  const std::vector<Vec3> sites = survey();
  ASSERT_EQ(sites.size(), 1U);
  EXPECT_LT(glm::distance(sites[0], far), 4);

  for (int i = 0; i < 400; ++i)
    world().write({Tool::dig, Shape::box, direction_of(spiral_place(i, 400, 1)) * 424.5, 0.9});
  const std::size_t many = survey().size();
  EXPECT_TRUE(many > 150 && many <= SiteSurvey::most_sites) << many;
}

TEST_P(Sandbox, TheOwnerHasAnOperatorsCommandsAndTeleportTakesAnyPlace) {
  sit_down();
  if (table() != nullptr) table()->server->command("operator ada");
  EXPECT_TRUE(mentions(say("/help"), "teleport [PLAYER] PLACE"));
  EXPECT_EQ(say("/time 7"), "it is 07:00");
  say("/protect Town 40 N 20 W 10");
  say("/mark the peak at -5,6");
  for (const auto& [place, expected] : {std::pair("16.156° S  110.179° E", LatLon{-16.156, 110.179}),
                                        {"town", {40, -20}},
                                        {"ada the peak", {-5, 6}},
                                        {"ADA 1, 2", {1, 2}}}) {
    EXPECT_TRUE(mentions(say(std::string("/teleport ") + place), "moved ada"));
    EXPECT_LT(glm::distance(position(), direction_of(expected) * 425.0), 0.3) << place;
  }
  EXPECT_TRUE(mentions(say("/teleport the pit"), "'the pit' is no marker"));
  EXPECT_TRUE(mentions(say("/kick bo"), table() != nullptr ? "nobody called" : "being hosted"));
}

TEST(Teleport, PutsAPlayerOnTheSeaRatherThanUnderIt) {
  Table table(scenes::earthlike(TerrainType::smooth, 3400));
  table.join({.name = "ada"});
  World& world = table.server->simulation().world();
  LatLon sea;
  for (int i = 0; glm::length(locate(world, {sea})) > 3390; ++i) sea = spiral_place(i, 100, 1);
  const std::string place = fmt::format("{:.5f},{:.5f}", sea.latitude, sea.longitude);
  EXPECT_EQ(table.server->command("teleport ada " + place), "moved ada to " + place + ",0.0");
}

TEST(Guests, HaveHelpTheListAndPrivateMessagesAndSeeEachOtherOnlyWithAMap) {
  for (const bool is_sandbox : {true, false}) {
    Table table(scenes::ball(TerrainType::hex, 3400), {}, is_sandbox ? Game() : Game("duel"));
    RemoteSession& ada = table.join({.name = "ada"});
    RemoteSession& bo = table.join({.name = "bo"});
    RemoteSession& cy = table.join({.name = "cy"});
    table.server->command("teleport bo 80 S 0 E");
    std::map<RemoteSession*, std::string> heard;
    table.each_tick = [&] {
      for (RemoteSession* session : {&ada, &bo, &cy}) {
        for (const Chat& line : session->take_chat()) heard[session] += line.from + ":" + line.text + "\n";
      }
    };
    ada.ask_for_map({true});
    for (const char* line : {"/help", "/msg BO psst  %s", "/list", "/teleport bo"}) ada.say(line);
    ASSERT_TRUE(table.until([&] { return mentions(heard[&ada], "Only operators") && mentions(heard[&bo], "psst"); }));
    EXPECT_TRUE(mentions(heard[&bo], "ada to you:psst %s"));
    EXPECT_FALSE(mentions(heard[&cy] + table.last_logged, "psst"));
    EXPECT_TRUE(mentions(heard[&ada], ":3 players\n:ada\n:bo\n:cy\n"));
    EXPECT_TRUE(mentions(heard[&ada], "msg PLAYER TEXT"));
    EXPECT_FALSE(mentions(heard[&ada], "kick"));
    EXPECT_EQ(bool(mentions(heard[&ada], "sethome")), is_sandbox);
    ASSERT_EQ(ada.map().players.size(), is_sandbox ? 2U : 0U);
    EXPECT_TRUE(!is_sandbox || lat_lon_of(ada.map().players[1].position).latitude < -79);
  }
}

TEST(Guests, AnOperatorWhoIsNamedBeforeTheyJoinClaimsTheNameWithACode) {
  Table table(scenes::ball(TerrainType::hex, 425), {.allowed_only = true});
  const auto invite = [&table](const std::string& command) {
    const std::string answer = table.server->command(command);
    return answer.substr(answer.rfind(' ') + 1);
  };
  const std::string lost = invite("operator Ada");
  const std::string code = invite("operator ada");
  const std::string withdrawn = invite("allow bo");
  table.server->command("disallow bo");
  table.restart();
  const std::filesystem::path stranger = table.folder / "stranger";
  EXPECT_TRUE(mentions(table.join({.name = "ADA", .folder = stranger}).problem(), "is kept for someone"));
  EXPECT_TRUE(mentions(table.join({.name = "ada", .folder = stranger, .invitation = lost}).problem(), "is wrong"));
  EXPECT_TRUE(mentions(table.join({.name = "cy", .invitation = code}).problem(), "private"));
  EXPECT_TRUE(mentions(table.join({.name = "bo", .invitation = withdrawn}).problem(), "private"));
  EXPECT_EQ(table.join({.name = "ada", .invitation = " " + absl::AsciiStrToUpper(code)}).problem(), "");
  table.restart();
  EXPECT_NE(table.join({.name = "ada", .folder = stranger, .invitation = code}).problem(), "");
  EXPECT_EQ(table.join({.name = "ada"}).problem(), "");
  EXPECT_TRUE(mentions(table.server->command("list"), "ada (operator)"));
}

}  // namespace
}  // namespace terrella
