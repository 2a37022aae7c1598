// All that it takes to add a layer.

#include "session/table.hpp"
#include "store/sqlite/sqlite_database.hpp"
#include "support/errors.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(OwnLayer);

// A line of text for any chunk.
LayerType sign_type(int version = 1) {
  return {"signs", version,
          [](std::span<const std::uint8_t> piece) { return from_bytes<std::string>(piece).has_value(); }};
}

PieceLayer& signs_of(World& world) { return WorldState::of(world).add_layer(sign_type()); }
ChunkKey chunk_at(World& world, const Vec3& point) { return WorldState::of(world).lattice().cell_at(point).chunk(); }
void put_sign(World& world, const Vec3& point, const std::string& text) {
  signs_of(world).put(chunk_at(world, point), text.empty() ? Bytes() : to_bytes(text));
}
std::string sign_at(World& world, const Vec3& point) {
  return from_bytes<std::string>(signs_of(world).get(chunk_at(world, point))).value_or("");
}

TEST_P(OwnLayer, IsSavedHashedAndBackedUpAndSurvivesAProgramThatLacksIt) {
  const ScratchFolder folder;
  std::vector<Vec3> places;
  for (const LatLon place : scenes::awkward_places()) places.push_back(direction_of(place) * scenes::earth_radius);
  const Brush hole = {Tool::dig, Shape::sphere, places[0], 3};
  std::uint64_t signed_hash = 0;
  {
    World world = World::create(folder / "w", scenes::ball(GetParam(), scenes::earth_radius));
    const std::uint64_t bare = world.content_hash();
    put_sign(world, places[0], "soon gone");
    world.save();
    put_sign(world, places[0], "");
    EXPECT_EQ(world.content_hash(), bare);
    for (std::size_t i = 0; i < places.size(); ++i) put_sign(world, places[i], std::to_string(i));
    signed_hash = world.content_hash();
    EXPECT_NE(signed_hash, bare);
    EXPECT_FALSE(world.undo());
  }
  {
    World unaware = World::open(folder / "w");
    EXPECT_EQ(unaware.content_hash(), signed_hash);
    unaware.apply(hole);
    unaware.save();
    EXPECT_TRUE(unaware.check().faults.empty());
    World::backup(folder / "w", folder / "copy");
  }
  for (const char* name : {"w", "copy"}) {
    World world = World::open(folder / name);
    for (std::size_t i = 0; i < places.size(); ++i) EXPECT_EQ(sign_at(world, places[i]), std::to_string(i));
    EXPECT_TRUE(world.check().faults.empty());
    EXPECT_TRUE(world.undo());
    EXPECT_EQ(world.content_hash(), signed_hash);
  }
}

TEST_P(OwnLayer, IsCheckedAndRefusesWhatItCannotHold) {
  const Vec3 pole(0, scenes::small_radius, 0);
  const ScratchFolder folder;
  {
    World world = World::create(folder / "w", scenes::ball(GetParam()));
    WorldState::of(world).add_layer(sign_type(2)).put(chunk_at(world, pole), to_bytes(std::string("north")));
  }
  World reader = World::open(folder / "w", Access::read);
  EXPECT_TRUE(fails_with("'signs' is newer than this program's", [&] { signs_of(reader); }));
  PieceLayer& signs = WorldState::of(reader).add_layer(sign_type(3));
  EXPECT_FALSE(signs.get(chunk_at(reader, pole)).empty());
  EXPECT_TRUE(fails_with("only to be read", [&] { signs.put(chunk_at(reader, pole), {}); }));

  World unsaved(scenes::ball(GetParam()));
  EXPECT_TRUE(fails_with("cannot hold", [&] { signs_of(unsaved).put(chunk_at(unsaved, pole), {9, 9}); }));
  EXPECT_TRUE(fails_with("cannot hold", [&] { put_sign(unsaved, pole, std::string(LayerType().largest_piece, 'x')); }));
  EXPECT_TRUE(fails_with("cannot hold", [&] { put_sign(unsaved, pole * 100.0, "beyond the cells"); }));

  const std::vector<std::pair<const char*, const char*>> damages = {
      {"UPDATE pieces SET data = x'0161'", "the layer 'signs' of the chunk at"},
      {"DELETE FROM pieces", "a piece of its layer 'signs' is missing"},
      {"DELETE FROM layers", "a layer is missing"}};
  for (const auto& [sql, words] : damages) {
    const ScratchFolder copy;
    World::backup(folder / "w", copy / "w");
    SqliteDatabase(copy / "w", "w", SqliteDatabase::Mode::open).run_script(sql);
    const std::vector<std::string> faults = World::open(copy / "w", Access::read).check().faults;
    ASSERT_EQ(faults.size(), 1U) << sql;
    EXPECT_TRUE(mentions(faults[0], words));
  }
}

TEST_P(OwnLayer, ReachesThePlayersWhoAreNearIt) {
  Game game;
  Rules::of(game).layers.push_back(sign_type());
  Table table(scenes::ball(GetParam(), 425), {}, std::move(game));
  const Vec3 here = direction_of({0, 0}) * 425.0;
  const Vec3 far = -here;
  put_sign(table.world, here, "before the restart");
  put_sign(table.world, far, "far away");
  table.restart();

  RemoteSession& ada = table.join({.name = "ada"});
  World& mirror = ada.simulation().world();
  const auto sees = [&](const Vec3& point, const std::string& text) {
    return table.until([&] { return sign_at(mirror, point) == text; });
  };
  EXPECT_TRUE(sees(here, "before the restart"));
  const std::string long_text(200'000, 'x');
  for (const std::string& text : {std::string("changed"), long_text, std::string(), std::string("back")}) {
    put_sign(table.world, here, text);
    EXPECT_TRUE(sees(here, text));
  }
  // A piece that fills every update holds no other back.
  table.each_tick = [&] {
    put_sign(table.world, here, std::to_string(table.server->simulation().ticks()) + long_text);
  };
  for (const Vec3& aside : {Vec3(0, 20, 0), Vec3(0, -40, 0)}) {
    put_sign(table.world, here + aside, "quiet");
    EXPECT_TRUE(sees(here + aside, "quiet"));
  }
  table.each_tick = {};
  EXPECT_EQ(sign_at(mirror, far), "");
  EXPECT_TRUE(fails_with("a client cannot", [&] { put_sign(mirror, here, "mine"); }));

  table.server->simulation().teleport(ada.player(), Pose::at(far));
  EXPECT_TRUE(sees(far, "far away") && sees(here, ""));
  const Game without;
  EXPECT_TRUE(mentions(table.join({.name = "bo"}, &without).problem(), "another version"));
}

}  // namespace

}  // namespace terrella
