#include "world/world_state.hpp"

#include <terrella/world/place.hpp>

#include "base/os/files.hpp"
#include "mesh/chunk_job.hpp"
#include "store/sqlite/world_file.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "voxel/terrain/land_ahead.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

TERRELLA_FOR_EACH_KIND(Worlds);

struct Saved {
  explicit Saved(TerrainType terrain, double radius = 425) {
    create_world_file(path, scenes::earthlike(terrain, radius));
  }

  std::unique_ptr<WorldState> open(Access access = Access::write) const {
    return std::make_unique<WorldState>(path, access);
  }
  void tamper(const std::string& sql) const { Database(path, "", Database::Mode::open).run_script(sql); }
  std::vector<std::string> faults() const { return open(Access::read)->check().faults; }

  ScratchFolder folder;
  fs::path path = folder / "file:a b?c#d%20.world";
};

Brush dig_at(WorldState& world, LatLon place, double size = 4) {
  return {Tool::dig, Shape::sphere, scenes::ground_at(world.parts(), place), size};
}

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

TEST_P(Worlds, UndoingAnySequenceRestoresTheFirstHashAndRedoingTheLastAcrossRestarts) {
  const Saved saved(GetParam());
  auto world = saved.open();
  std::vector<std::uint64_t> hashes = {world->content_hash()};
  const std::vector<LatLon> places = scenes::awkward_places();
  for (int step = 0; step < 120; ++step) {
    const double choice = random(0, 1);
    const auto edits = std::size_t(world->ground().edit_count());
    if (choice < 0.55) {
      const Vec3 middle = scenes::ground_at(world->parts(), places[std::size_t(random(0, 3))]);
      for (int part = 0; part <= step % 3; ++part) {
        world->ground().apply(resolve(world->terrain(), random_brush(middle, 6)), {part == 0});
        if (step % 4 == 0) world->autosave().update(0);
      }
      hashes.resize(edits + 1);
      hashes.push_back(world->content_hash());
    } else if (choice < 0.75) {
      ASSERT_EQ(world->ground().undo(), edits > 0);
    } else if (choice < 0.9) {
      ASSERT_EQ(world->ground().redo(), edits + 1 < hashes.size());
    } else {
      world.reset();
      world = saved.open();
    }
    ASSERT_EQ(world->content_hash(), hashes.at(std::size_t(world->ground().edit_count())));
  }
  while (world->ground().undo()) {
  }
  EXPECT_EQ(world->content_hash(), hashes.front());
  world.reset();
  EXPECT_TRUE(saved.faults().empty());
  for (world = saved.open(); world->ground().redo();) {
  }
  EXPECT_EQ(world->content_hash(), hashes.back());
  world.reset();
  EXPECT_TRUE(saved.faults().empty());
  EXPECT_EQ(std::distance(fs::directory_iterator(saved.folder.path()), {}), 1);
}

TEST_P(Worlds, SavedChunksLeaveMemoryAndComeBackNearAndFar) {
  const Saved saved(GetParam(), 3400);
  WorldState unsaved(scenes::earthlike(GetParam(), 3400));
  auto world = saved.open();
  for (const LatLon place : scenes::awkward_places()) {
    for (WorldState* each : {world.get(), &unsaved}) each->ground().apply(dig_at(*each, place, 12));
    world->autosave().save();
    world->autosave().save();
    world->terrain().unload_if([](const ChunkKey&) { return true; });
    ASSERT_LE(world->terrain().edits().records_in_memory(), 12U);
  }
  for (int restart = 0; restart < 2; ++restart) {
    for (const LatLon place : scenes::awkward_places()) {
      ChunkKey key = world->lattice().cell_at(scenes::ground_at(world->parts(), place, -12)).chunk();
      ASSERT_EQ(world->terrain().chunk(key).hash(), unsaved.terrain().chunk(key).hash());
      for (; key.level < 5; key = key.parent())
        ASSERT_TRUE(ChunkJob(world->terrain(), key).run().mesh == ChunkJob(unsaved.terrain(), key).run().mesh);
    }
    world.reset();
    world = saved.open(Access::read);
    EXPECT_LE(world->terrain().edits().records_in_memory(), 12U);
  }
}

TEST_P(Worlds, OneWriterAndManyReaders) {
  const Saved saved(GetParam());
  auto writer = saved.open();
  writer->ground().apply(dig_at(*writer, {0, 0}));
  writer->autosave().save();
  EXPECT_TRUE(fails_with("another program has it open for writing", [&] { saved.open(); }));
  fs::create_symlink(saved.path, saved.folder / "link");
  EXPECT_TRUE(fails_with("in use", [&] { WorldState(saved.folder / "link", Access::write); }));

  const auto reader = saved.open(Access::read);
  const std::uint64_t seen = writer->content_hash();
  backup_world_file(saved.path, saved.folder / "copy");
  writer->ground().apply(dig_at(*writer, {0, 0}, 9));
  writer->autosave().save();
  EXPECT_TRUE(reader->check().faults.empty());
  EXPECT_EQ(reader->content_hash(), seen);
  EXPECT_EQ(WorldState(saved.folder / "copy", Access::write).content_hash(), seen);
  EXPECT_TRUE(fails_with("only to be read", [&] { reader->ground().apply(dig_at(*reader, {1, 1})); }));
  EXPECT_TRUE(fails_with("never overwritten", [&] { backup_world_file(saved.path, saved.folder / "copy"); }));
  writer.reset();
  EXPECT_EQ(saved.open()->ground().edit_count(), 2);
}

TEST_P(Worlds, ADamagedOrMissingChunkIsReportedAndNeverOverwritten) {
  for (const auto& [sql, words] :
       {std::pair{"UPDATE chunks SET data = zeroblob(length(data)) WHERE level = 0", "level 0 is damaged"},
        {"UPDATE chunks SET children = 0 WHERE level = 2", "level 2 is damaged"},
        {"DELETE FROM chunks WHERE level = 0", "level 0 is missing"}}) {
    const Saved saved(GetParam());
    auto world = saved.open();
    const Brush brush = dig_at(*world, {5, 5});
    world->ground().apply(brush);
    world.reset();
    saved.tamper(sql);
    const std::string bytes = read_file(saved.path, 1 << 24);
    EXPECT_NE(saved.faults().at(0).find(words), std::string::npos);
    world = saved.open();
    EXPECT_TRUE(fails_with(words, [&] { world->ground().apply(brush); }));
    EXPECT_TRUE(fails_with(words, [&] { world->ground().undo(); }));
    EXPECT_EQ(world->ground().edit_count(), 1);
    world.reset();
    EXPECT_TRUE(read_file(saved.path, 1 << 24) == bytes);
  }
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

TEST_P(Worlds, AWriteIsSavedButIsNoStrokeAndUndoLeavesIt) {
  const Saved saved(GetParam());
  const Vec3 sky(0, 600, 0);
  const Brush gilding = {Tool::paint, Shape::sphere, sky, 2, Material::gold};
  {
    World world = World::open(saved.path);
    world.apply({Tool::build, Shape::box, sky, 5});
    EXPECT_GT(world.write(gilding).added[std::size_t(Material::gold)], 0);
    EXPECT_EQ(world.edit_count(), 1);
  }
  World world = World::open(saved.path);
  const std::uint64_t gilded = world.content_hash();
  EXPECT_TRUE(world.undo() && !world.undo());
  EXPECT_EQ(world.material_at(sky), Material::gold);
  EXPECT_EQ(world.material_at(sky + Vec3(0, 4, 0)), Material::air);
  world.save();
  EXPECT_TRUE(world.check().faults.empty());
  EXPECT_TRUE(world.redo());
  EXPECT_EQ(world.content_hash(), gilded);
}

TEST_P(Worlds, ACheckFindsNoFaultWhileTheWorldIsBeingSaved) {
  const Saved saved(GetParam());
  const auto world = saved.open();
  for (int i = 0; i < 20; ++i) {
    world->ground().apply(dig_at(*world, random_place(), 8));
    world->autosave().update(0);
    ASSERT_EQ(world->check().faults, std::vector<std::string>());
  }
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

TEST(WorldState, APlayerComesBackWhereTheyLeft) {
  const Saved saved(TerrainType::smooth);
  const PlayerRecord player = {"'; DROP TABLE players; --", {1.5, 426.25, -3}, {1, 0, 0}, 0.25, 33, true, false};
  saved.open()->players().remember(player);
  EXPECT_TRUE(saved.open()->players().find(player.name) == player);
  EXPECT_FALSE(saved.open()->players().find("someone else"));
}

TEST(WorldState, HistoryStopsAtItsBound) {
  const Saved saved(TerrainType::hex);
  WorldState unsaved(scenes::ball(TerrainType::hex));
  auto world = saved.open();
  for (WorldState* each : {world.get(), &unsaved}) {
    for (int i = 0; i < history_strokes + 5; ++i) each->ground().apply(Edit());
    each->autosave().save();
    int undone = 0;
    while (each->ground().undo()) ++undone;
    EXPECT_EQ(undone, history_strokes);
    EXPECT_EQ(each->ground().edit_count(), 5);
  }
  const EditTotals huge = {0, 3, 2 * history_cells, 3};
  EXPECT_TRUE(huge.has_expired(1, 10));
  EXPECT_FALSE(huge.has_expired(2, 20));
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
