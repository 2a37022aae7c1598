// What every WorldStore must do.

#include "base/os/files.hpp"
#include "mesh/chunk_job.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "world/rollback.hpp"
#include "world/saved.hpp"

namespace terrella {
namespace {

namespace fs = std::filesystem;

class Stores : public EachKind {
 protected:
  Stores() {
    const std::string_view suite = testing::UnitTest::GetInstance()->current_test_info()->test_suite_name();
    if (suite.starts_with("Postgres")) database = std::make_unique<Postgres>();
  }
  Saved make(double radius = 425) const { return Saved(GetParam(), radius, database.get()); }

  std::unique_ptr<Postgres> database;
};

std::string kind_chosen(const testing::TestParamInfo<TerrainType>& chosen) {
  return std::string(name_of(chosen.param));
}
INSTANTIATE_TEST_SUITE_P(Sqlite, Stores, testing::Values(TerrainType::hex, TerrainType::smooth), kind_chosen);
INSTANTIATE_TEST_SUITE_P(Postgres, Stores, testing::Values(TerrainType::hex, TerrainType::smooth), kind_chosen);

TEST_P(Stores, UndoingAnySequenceRestoresTheFirstHashAndRedoingTheLastAcrossRestarts) {
  const Saved saved = make();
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
  EXPECT_EQ(std::distance(fs::directory_iterator(saved.folder.path()), {}), database ? 0 : 1);
}

TEST_P(Stores, SavedChunksLeaveMemoryAndComeBackNearAndFar) {
  const Saved saved = make(3400);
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

TEST_P(Stores, OneWriterAndManyReaders) {
  const Saved saved = make();
  auto writer = saved.open();
  writer->ground().apply(dig_at(*writer, {0, 0}));
  writer->autosave().save();
  EXPECT_TRUE(fails_with(database ? "in use by another program" : "another program has it open for writing",
                         [&] { saved.open(); }));
  if (!database) fs::create_symlink(saved.path, saved.folder / "link");
  EXPECT_TRUE(fails_with("in use", [&] { WorldState(database ? saved.path : saved.folder / "link", Access::share); }));

  const auto reader = saved.open(Access::read);
  const std::uint64_t seen = writer->content_hash();
  copy_world(saved.path, saved.folder / "copy");
  writer->ground().apply(dig_at(*writer, {0, 0}, 9));
  writer->autosave().save();
  EXPECT_TRUE(reader->check().faults.empty());
  EXPECT_EQ(reader->content_hash(), seen);
  EXPECT_EQ(WorldState(saved.folder / "copy", Access::write).content_hash(), seen);
  EXPECT_TRUE(fails_with("only to be read", [&] { reader->ground().apply(dig_at(*reader, {1, 1})); }));
  EXPECT_TRUE(fails_with("never overwritten", [&] { copy_world(saved.path, saved.folder / "copy"); }));
  writer.reset();
  EXPECT_EQ(saved.open()->ground().edit_count(), 2);
}

TEST_P(Stores, ADamagedOrMissingChunkIsReportedAndNeverOverwritten) {
  for (const auto& [sql, words] :
       {std::pair{"UPDATE chunks SET data = substr(data, 2) WHERE level = 0", "level 0 is damaged"},
        {"UPDATE chunks SET children = 0 WHERE level = 2", "level 2 is damaged"},
        {"DELETE FROM chunks WHERE level = 0", "level 0 is missing"}}) {
    const Saved saved = make();
    auto world = saved.open();
    const Brush brush = dig_at(*world, {5, 5});
    world->ground().apply(brush);
    world.reset();
    saved.tamper(sql);
    const std::vector<std::string> faults = saved.faults();
    const std::string bytes = database ? "" : read_file(saved.path, 1 << 24);
    EXPECT_NE(faults.at(0).find(words), std::string::npos);
    world = saved.open();
    EXPECT_TRUE(fails_with(words, [&] { world->ground().apply(brush); }));
    EXPECT_TRUE(fails_with(words, [&] { world->ground().undo(); }));
    EXPECT_EQ(world->ground().edit_count(), 1);
    world.reset();
    EXPECT_EQ(saved.faults(), faults);
    EXPECT_TRUE(database || read_file(saved.path, 1 << 24) == bytes);
  }
}

TEST_P(Stores, AWriteIsSavedButIsNoStrokeAndUndoLeavesIt) {
  const Saved saved = make();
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

TEST_P(Stores, ACheckFindsNoFaultWhileTheWorldIsBeingSaved) {
  const Saved saved = make();
  const auto world = saved.open();
  for (int i = 0; i < 20; ++i) {
    world->ground().apply(dig_at(*world, random_place(), 8));
    world->autosave().update(0);
    ASSERT_EQ(world->check().faults, std::vector<std::string>());
  }
}

TEST_P(Stores, APlayerComesBackWhereTheyLeft) {
  const Saved saved = make();
  const PlayerRecord player = {"'; DROP TABLE players; --", {1.5, 426.25, -3}, {1, 0, 0}, 0.25, 33, true, false};
  saved.open()->players().remember(player);
  EXPECT_TRUE(saved.open()->players().find(player.name) == player);
  EXPECT_FALSE(saved.open()->players().find("someone else"));
}

TEST_P(Stores, HistoryStopsAtItsBound) {
  const Saved saved = make();
  WorldState unsaved(scenes::ball(GetParam()));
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

TEST_P(Stores, ACopyToTheOtherKindOfStoreHasEveryLayerAndAllItsHistory) {
  const Saved saved = make();
  const LayerType type = {.name = "moss", .is_sound = [](std::span<const std::uint8_t>) { return true; }};
  const PlayerRecord player = {"Zoë \xff", {1, 426, 3}, {1, 0, 0}};
  auto world = saved.open();
  const std::uint64_t untouched = world->terrain().edit_hash();
  const ChunkKey key = world->lattice().cell_at(dig_at(*world, {0, 0}).centre).chunk();
  world->ground().apply(resolve(world->terrain(), dig_at(*world, {0, 0})), {.author = "ann"});
  world->ground().apply(dig_at(*world, {40, 40}));
  world->ground().undo();
  world->add_layer(type).put(key, {1, 2, 3});
  world->records().put("a/record", {0, 255});
  world->notes().put("sun", "12");
  world->players().remember(player);
  world->materials().define(Material(200), {.name = "cheese", .glow = 0.5F});
  world->autosave().save();

  const std::unique_ptr<Postgres> other = database ? nullptr : std::make_unique<Postgres>();
  const fs::path path = other ? fs::path(other->url()) : saved.folder / "copy";
  copy_world(saved.path, path);
  EXPECT_TRUE(fails_with("never overwritten", [&] { copy_world(saved.path, path); }));
  WorldState copy(path, Access::write);
  EXPECT_EQ(copy.check().faults, std::vector<std::string>());
  EXPECT_EQ(copy.content_hash(), world->content_hash());
  EXPECT_EQ(copy.add_layer(type).get(key).size(), 3U);
  EXPECT_EQ(copy.records().get("a/record"), Bytes({0, 255}));
  EXPECT_EQ(copy.notes().load(), world->notes().load());
  EXPECT_TRUE(copy.players().find(player.name) == player);
  EXPECT_TRUE(copy.terrain().palette()[Material(200)] == world->terrain().palette()[Material(200)]);
  EXPECT_TRUE(copy.ground().redo() && copy.ground().undo());
  copy.ground().apply(resolve(copy.terrain(), dig_at(copy, {-20, 0})), {.author = "ann"});
  EXPECT_TRUE(Rollback(copy, "ann", 0).advance(HUGE_VAL));
  EXPECT_EQ(copy.terrain().edit_hash(), untouched);
}

}  // namespace
}  // namespace terrella
