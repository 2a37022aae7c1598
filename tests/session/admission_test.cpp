#include <terrella/world/heightmap.hpp>

#include "server/hosted_server.hpp"
#include "session/table.hpp"

namespace terrella {
namespace {

const Planet plain = scenes::ball(TerrainType::hex, 425);

TEST(Admission, ANameBelongsToItsKeyAndComingBackRestoresThePlayer) {
  Table table;
  RemoteSession& first = table.join({.name = "Ada"});
  table.server->command("teleport ada 10,20,30");
  EXPECT_TRUE(mentions(table.join({.name = "ADA", .folder = table.folder / "other"}).problem(),
                       "belongs to another player's key"));
  RemoteSession& second = table.join({.name = "Ada"});
  EXPECT_TRUE(table.until([&] { return bool(mentions(first.problem(), "joined from somewhere else")); }));
  const Vec3 place = Table::position(second);
  EXPECT_NEAR(glm::length(place), 455, 0.1);

  table.restart();
  EXPECT_TRUE(table.until([&] { return bool(mentions(second.problem(), "the server closed the connection")); }));
  EXPECT_TRUE(mentions(table.join({.name = "ada", .folder = table.folder / "other"}).problem(), "belongs to another"));
  EXPECT_LT(glm::distance(Table::position(table.join({.name = "Ada"})), place), 1e-6);
  for (const char* name : {"two words", "../up", "\xff", "a\xe2\x80\x8b", "abcdefghijklmnopqrstuvwxyz"})
    EXPECT_THROW(table.join({.name = name}), UsageError) << name;
  for (const char* name : {"a\u00a0b", "a\u3164", "\ue000", "\u2800", "o\u2019neil"})
    EXPECT_THROW(table.join({.name = name}), UsageError) << name;
  for (const char* name : {"Зоя", "山田・太郎", "\U0001f30d", "Zoe\u0308"})
    EXPECT_EQ(table.join({.name = name}).problem(), "");
  EXPECT_TRUE(mentions(table.join({.name = "Server"}).problem(), "is kept for the server itself"));
}

TEST(Admission, AServerOnEveryAddressAnswersFromTheOneThatWasCalled) {
  Table table(plain, {.address = "0.0.0.0"});
  const std::string port = ":" + std::to_string(table.server->port());
  RemoteSession& ada = table.join({"127.0.1.1" + port, "ada"});
  RemoteSession& bo = table.join({"127.0.0.1" + port, "bo"});
  table.click(ada, &Input::dig);
  EXPECT_TRUE(table.agrees(ada) && table.agrees(bo));
  EXPECT_EQ(table.world.edit_count(), 1);
  World other(plain);
  ServerOptions taken = table.options;
  taken.address = "127.0.2.1";
  EXPECT_THROW(Server(table.game, other, taken), Error);
}

TEST(Admission, AChangedServerKeyIsRefusedUntilItIsAccepted) {
  Table table;
  EXPECT_EQ(table.join({.name = "ada"}).problem(), "");
  table.options.key_file = table.folder / "impostor.key";
  table.restart();
  EXPECT_TRUE(mentions(table.join({.name = "ada"}).problem(), "--accept-key " + table.server->fingerprint()));
  EXPECT_TRUE(mentions(table.server->command("list"), "0 players"));
  EXPECT_EQ(table.join({.name = "ada", .accept_key = table.server->fingerprint()}).problem(), "");
  EXPECT_EQ(table.join({.name = "bo"}).problem(), "");
}

TEST(Admission, PasswordsAreTriedAtALimitedRate) {
  Table table(plain, {.password = "sesame"});
  EXPECT_TRUE(mentions(table.join({.name = "ada"}).problem(), "needs a password"));
  for (int i = 0; i < 5; ++i)
    EXPECT_TRUE(mentions(table.join({.name = "ada", .password = "barley"}).problem(), "password is wrong"));
  EXPECT_TRUE(mentions(table.join({.name = "ada", .password = "sesame"}).problem(), "too many wrong passwords"));
  for (int tick = 0; tick < 21 * ticks_per_second; ++tick) table.server->tick();
  EXPECT_EQ(table.join({.name = "ada", .password = "sesame"}).problem(), "");
}

TEST(Admission, OperatorsKickBanAndAllow) {
  Table table(plain, {.allowed_only = true, .max_players = 1});
  const auto key_of = [&table](const char* name) {
    return Keyring(table.folder / "home").identity(name).fingerprint();
  };
  EXPECT_TRUE(mentions(table.join({.name = "ada"}).problem(), "allow " + key_of("ada")));
  for (const char* name : {"ada", "bo"}) table.server->command("ALLOW  " + key_of(name) + "\r");
  RemoteSession& ada = table.join({.name = "ada"});
  EXPECT_TRUE(mentions(table.join({.name = "bo"}).problem(), "full"));
  table.server->command("operator " + key_of("bo"));
  RemoteSession& bo = table.join({.name = "bo"});

  std::string heard;
  table.each_tick = [&] {
    for (const Chat& line : ada.take_chat()) heard += line.from + ":" + line.text + "\n";
  };
  ada.say("/ban bo");
  bo.say("{} %s \x1b[2J");
  EXPECT_TRUE(table.until([&] { return mentions(heard, ":Only operators") && mentions(heard, "bo:{} %s ?[2J"); }))
      << heard;
  bo.say("/kick\u00a0ada for a \u201cwhile\u201d");
  EXPECT_TRUE(table.until([&] { return bool(mentions(ada.problem(), "you were kicked: for a \u201cwhile\u201d")); }));
  table.server->command("ban ada");
  table.restart();
  EXPECT_TRUE(mentions(table.join({.name = "ada"}).problem(), "banned"));
  table.server->command("unban ada");
  EXPECT_EQ(table.join({.name = "ada"}).problem(), "");

  EXPECT_TRUE(mentions(table.server->command("kik ada"), "did you mean 'kick'"));
  EXPECT_TRUE(mentions(table.server->command("teleport ada"), "usage: teleport PLAYER PLACE"));
  EXPECT_TRUE(mentions(table.server->command("teleport ada 200,0"), "latitude"));
  EXPECT_TRUE(mentions(table.server->command("ban nobody"), "nobody called 'nobody'"));
}

TEST(Admission, OtherVersionsAreRefusedWithAMessage) {
  Table table;
  const auto refusal = [&table](const std::function<void(Hello&)>& change) {
    Cheat stranger(table);
    Hello hello = stranger.hello();
    change(hello);
    stranger.send(hello);
    return stranger.take<Refusal>().reason;
  };
  EXPECT_TRUE(mentions(refusal([](Hello& hello) { hello.protocol = 99; }), "protocol version 2 and you have 99"));
  EXPECT_TRUE(mentions(refusal([](Hello& hello) { hello.game = "chess"; }), "not 'chess'"));
  EXPECT_TRUE(mentions(refusal([](Hello& hello) { hello.name = "a\nb"; }), "cannot be a name"));
}

TEST(Admission, AMapIsDownloadedOnceAndALandscapeMustBeTheGamesOwn) {
  std::vector<float> heights(std::size_t{512} * 256);
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = float(unit_interval(mix(1, i), 0));
  Table table(with_heightmap({.radius = 3400, .seed = 1}, heights, 512, {.height_scale = 20, .height_offset = 5}));
  RemoteSession& first = table.join({.name = "ada"});
  EXPECT_EQ(first.simulation().world().planet().hash(), table.world.planet().hash());
  EXPECT_GT(first.bytes_received(), 200'000U);
  EXPECT_LT(table.join({.name = "bo"}).bytes_received(), 20'000U);
  // A damaged copy is only downloaded again.
  std::filesystem::resize_file(std::filesystem::directory_iterator(table.folder / "home/maps")->path(), 1000);
  RemoteSession& third = table.join({.name = "cy"});
  EXPECT_GT(third.bytes_received(), 200'000U);
  table.click(third, &Input::dig);
  EXPECT_TRUE(table.agrees(first));
  EXPECT_EQ(table.world.edit_count(), 1);

  Game game;
  const Planet hills =
      game.planet = {.landscape = std::make_shared<CustomLandscape>(CustomLandscape{
                         .name = "tilt", .surface = [](const Vec3& up) { return Surface{20 + 9 * up.y}; }})};
  Table custom(hills, {}, std::move(game));
  EXPECT_EQ(custom.join({.name = "ada"}).problem(), "");
  const Game without;
  EXPECT_TRUE(mentions(custom.join({.name = "bo"}, &without).problem(), "needs the landscape 'tilt'"));
}

TEST(Cheats, GainNothingFromAFastClockOrAStoppedOne) {
  Table table;
  RemoteSession& honest = table.join({.name = "ada"});
  Cheat cheat(table);
  const Spawned spawned = cheat.join("cheat");
  const auto distance = [&](entt::entity player) {
    return glm::distance(table.registry().get<Pose>(player).position, spawned.motion.pose.position);
  };
  Table::input(honest).forward = 1;
  cheat.send(Inputs{0, 0, std::vector(most_inputs_ahead, InputFrame{.forward = 127})});
  cheat.end.poll();
  table.run(90);
  EXPECT_GT(distance(spawned.player), 4);
  EXPECT_LT(distance(spawned.player), distance(honest.player()) * 1.2);

  table.run(120);
  table.server->simulation().teleport(spawned.player, Pose::at(spawned.motion.pose.position * 1.02));
  EXPECT_TRUE(cheat.until([&] { return distance(spawned.player) < 0.5; }));
  cheat.send(Inputs{most_inputs_ahead, 0, std::vector(most_inputs_ahead + 1, InputFrame())});
  EXPECT_TRUE(cheat.until([&] { return cheat.end.partings == std::vector{Parting::malformed}; }));
}

TEST(Cheats, AreHeldToReachSizeAndRate) {
  Table table(plain, {.edits_per_second = 10});
  Cheat cheat(table);
  const Vec3 feet = cheat.join("cheat").motion.pose.position;
  std::uint32_t sent = 0;
  const auto verdict = [&](const Brush& brush, std::size_t times = 1) {
    cheat.send(Inputs{sent, 0, std::vector(times, InputFrame{.command = WireBrush{brush}})});
    sent += std::uint32_t(times);
    TerrainUpdate total;
    while (total.accepted + total.refused < times && !testing::Test::HasFailure()) {
      const auto update = cheat.take<TerrainUpdate>();
      total = {{}, total.accepted + update.accepted, total.refused + update.refused, 0, total.notice + update.notice};
    }
    return total;
  };
  EXPECT_TRUE(mentions(verdict({.centre = feet * 1.2}).notice, "out of reach"));
  EXPECT_TRUE(mentions(verdict({.centre = Vec3(1e300)}).notice, "out of reach"));
  EXPECT_TRUE(mentions(verdict({.centre = feet, .radius = 9}).notice, "largest brush"));
  EXPECT_TRUE(mentions(verdict({.centre = feet, .radius = -1}).notice, "size"));
  EXPECT_TRUE(
      mentions(verdict({.tool = Tool::build, .centre = feet, .material = Material::bedrock}).notice, "material"));
  EXPECT_TRUE(mentions(verdict({.tool = Tool(9), .centre = feet}).notice, "known tool"));
  EXPECT_EQ(table.world.edit_count(), 0);
  const TerrainUpdate burst = verdict({.centre = feet, .radius = 1}, 60);
  EXPECT_TRUE(mentions(burst.notice, "too fast"));
  EXPECT_TRUE(burst.accepted >= 5 && burst.accepted <= 20) << burst.accepted;
}

TEST(Cheats, AreDroppedForNonsenseOrSilenceWhileOthersPlayOn) {
  Table table;
  RemoteSession& honest = table.join({.name = "ada"});
  const std::vector<ClientMessage> out_of_place = {Ready{}, Fetch{},      Inputs{},     Say{"hi"},
                                                   Undo{},  ChunkQuery{}, GameMessage{}};
  for (const ClientMessage& message : out_of_place) {
    Cheat cheat(table);
    cheat.send(message);
    EXPECT_TRUE(cheat.until([&] { return cheat.end.partings == std::vector{Parting::malformed}; })) << message.index();
  }
  int number = 0;
  for (const ClientMessage& message : std::vector<ClientMessage>{
           Hello{}, Say{std::string(2000, 'x')}, ChunkQuery{false, std::vector<WireKey>(99)}, GameMessage{5}}) {
    Cheat cheat(table);
    cheat.join("cheat" + std::to_string(++number));
    cheat.send(message);
    EXPECT_TRUE(cheat.until([&] { return cheat.end.partings == std::vector{Parting::malformed}; })) << number;
  }
  Cheat silent(table);
  EXPECT_TRUE(silent.until([&] { return silent.end.partings == std::vector{Parting::silent}; }));
  table.click(honest, &Input::dig);
  EXPECT_TRUE(table.agrees(honest));
  EXPECT_EQ(table.world.edit_count(), 1);
  EXPECT_EQ(table.registry().view<Player>().size(), 1U);
}

TEST(Hosting, RunsBesideItsHostWhoIsAnOperator) {
  const ScratchFolder folder;
  const Game game;
  World world(plain);
  HostedServer hosted(game, world, {.port = 0, .key_file = folder / "key"},
                      Keyring(folder.path()).identity("ada").fingerprint());
  Connection host(game, {.server = hosted.local_endpoint().text(), .name = "ada", .folder = folder.path()});
  EXPECT_THROW(host.simulation(), UsageError);
  const auto play_while = [&host](Connection::Status status) {
    for (int tick = 0; tick < 3000 && host.status() == status; ++tick) {
      host.update(tick_seconds);
      std::this_thread::sleep_for(std::chrono::duration<double>(tick_seconds));
    }
  };
  play_while(Connection::Status::joining);
  host.say("/stop");
  play_while(Connection::Status::playing);
  EXPECT_TRUE(mentions(host.problem(), "the server has stopped"));
}

}  // namespace
}  // namespace terrella
