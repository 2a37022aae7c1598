#include "world/world_state.hpp"

#include <terrella/world/place.hpp>

#include "base/os/files.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "voxel/terrain/land_ahead.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/saved.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

TERRELLA_FOR_EACH_KIND(Worlds);

TEST_P(Worlds, ExpectedBrushesFindTheirLandLoadedAndDoWhatOthersDo) {
  const Planet planet = scenes::earthlike(GetParam(), 425);
  Terrain terrain(make_parts(planet));
  const Vec3 ground = scenes::ground_at(terrain.parts(), {12, 40});
  LandAhead ahead(terrain);
  while (terrain.loaded().find(terrain.lattice().cell_at(ground).chunk()) == nullptr) {
    ahead.expect(up_at(ground), std::nullopt, 2);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  const auto dig_trench = [&planet](bool expects) {
    World world(planet);
    const auto place = [](int i) { return Place{{12 + 0.1 * i, 40}, i % 7 == 0 ? std::optional(3.0) : std::nullopt}; };
    for (int i = 0; i < 200; ++i) {
      if (expects) expect_brush(world, place(i + i % 9), 2);
      world.apply({Tool::dig, Shape::sphere, locate_brush(world, place(i), Tool::dig), 2});
    }
    for (const double wild : {-1e7, 1e7, 1e300, double(NAN)}) {
      expect_brush(world, {{12, 40}, wild}, 2);
      expect_brush(world, {{wild, 40}, std::nullopt}, wild);
    }
    return world.content_hash();
  };
  EXPECT_EQ(dig_trench(true), dig_trench(false));
}

// These were written by the first release, and must open in every later one. tests/fixtures/README.md says how.
TEST_P(Worlds, FromFormatOneOpenWhole) {
  const bool hex = GetParam() == TerrainType::hex;
  const ScratchFolder folder;
  fs::copy_file(fs::path(TERRELLA_FIXTURES) / (hex ? "format-1-hex.world" : "format-1-smooth.world"),
                folder / "old.world");
  WorldState world(folder / "old.world", Access::write);
  const auto ground = [&world](LatLon place) {
    const RayHit hit = find_ground(world.terrain(), direction_of(place)).value_or(RayHit());
    return std::pair{std::lround((glm::length(hit.position) - 425) * 100), Palette()[hit.material].name};
  };
  using Found = std::pair<long, std::string>;
  EXPECT_EQ(world.content_hash(), hex ? 0xd562f414713fbe78U : 0x63283cb082ef76d9U);
  EXPECT_EQ(world.ground().edit_count(), 4);
  // Edited,
  EXPECT_EQ(ground({10, 0}), hex ? Found(-400, "slate") : Found(-350, "sand"));
  EXPECT_EQ(ground({90, 0}), hex ? Found(0, "brick") : Found(23, "brick"));
  // and untouched.
  EXPECT_EQ(ground({45, 0}), hex ? Found(3600, "snow") : Found(3546, "snow"));
  EXPECT_TRUE(world.check().faults.empty());
  EXPECT_TRUE(world.players().find("player").has_value());
  EXPECT_TRUE(world.ground().redo());
  while (world.ground().undo()) {
  }
  EXPECT_EQ(world.terrain().edit_hash(), 0U);
}

TEST(WorldState, BadFilesGetTheirCauseAndAreLeftAlone) {
  const Saved saved(TerrainType::hex);
  saved.open()->ground().apply({Tool::build, Shape::sphere, {0, 500, 0}, 1});
  const std::string good = read_file(saved.path, 1 << 24);
  const auto tampered = [&](const std::string& sql) {
    saved.folder.write(saved.path.filename(), good);
    saved.tamper(sql);
    return read_file(saved.path, 1 << 24);
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "is empty"},
      {"ply\nformat ascii 1.0\n", "is not a Terrella world"},
      {good.substr(0, 50), "is truncated"},
      {good.substr(0, good.size() / 2), "is truncated"},
      {good.substr(0, good.size() - 1), "is truncated"},
      {good.substr(0, 100) + std::string(good.size() - 100, '\xab'), "is corrupt"},
      {tampered("PRAGMA application_id = 7"), "some other program's database"},
      {tampered("PRAGMA user_version = 99"), "newer Terrella (format version 99"},
      {tampered("UPDATE planet SET value = 9 WHERE name = 'generator_version'"), "newer Terrella (generator version 9"},
      {tampered("UPDATE planet SET value = 'banana' WHERE name = 'generator_version'"), "are corrupt"},
      {tampered("UPDATE planet SET value = 2 WHERE name = 'generator_version'"), "fail their checksum"},
      {tampered("DELETE FROM planet WHERE name = 'generator_version'"), "are corrupt"},
      {tampered("UPDATE planet SET value = 8 WHERE name = 'seed'"), "fail their checksum"},
      {tampered("UPDATE state SET edits = 5"), "record of edits is damaged"},
      {tampered("DELETE FROM chunks WHERE level = 5"), "a chunk of level 5 is missing"},
      {tampered("INSERT INTO materials VALUES (200, 'cheese', 0)"), "cheese"},
      {tampered("DROP TABLE chunks"), "is corrupt"}};
  for (const auto& [bytes, words] : cases) {
    const ScratchFolder folder;
    const fs::path path = folder.write("bad.world", bytes);
    for (const Access access : {Access::read, Access::write})
      EXPECT_TRUE(fails_with(words, [&] { WorldState(path, access); }));
    EXPECT_TRUE(read_file(path, 1 << 24) == bytes) << words;
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1) << words;
  }
}

TEST(WorldState, ALogLeftByADeletedWorldIsNotReplayedIntoANewOne) {
  const Saved saved(TerrainType::hex);
  const fs::path fresh = saved.folder / "fresh.world";
  const auto world = saved.open();
  world->ground().apply(dig_at(*world, {0, 0}));
  world->autosave().save();
  fs::copy_file(fs::path(saved.path).concat("-wal"), fs::path(fresh).concat("-wal"));
  create_world_file(fresh, scenes::ball(TerrainType::smooth));
  EXPECT_EQ(WorldState(fresh, Access::read).ground().edit_count(), 0);
}

}  // namespace
}  // namespace terrella
