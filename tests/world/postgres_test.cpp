// The faults that only a store across a connection can have.

#include "store/postgres/postgres_schema.hpp"
#include "store/sql/planet_tables.hpp"
#include "support/database_relay.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "world/saved.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Connections);

bool saves(WorldState& world) {
  try {
    world.autosave().save();
    return true;
  } catch (const Error&) {
    return false;
  }
}

// The last cuts lose only the answer to the commit, so the writer cannot know that it has saved.
TEST_P(Connections, CutAnywhereInASaveLeaveTheOldWorldOrTheNewAndNothingIsSavedTwice) {
  const Postgres database;
  const Saved saved(GetParam(), 53, &database);
  for (const Access access : {Access::write, Access::share}) {
    DatabaseRelay relay(database.folder());
    WorldState world(relay.url(), access);
    world.store()->served()->open_doors("127.0.0.1:1");
    const auto toggle = [&](int turn) {
      const Brush brush = {turn % 2 == 0 ? Tool::build : Tool::dig, Shape::box, {0, 80, 0}, 1};
      world.ground().apply(resolve(world.terrain(), brush), {.author = "ann"});
    };
    std::int64_t size = 0;
    for (int turn = 0; turn < 2; ++turn) {
      size = relay.bytes_left;
      toggle(turn);
      ASSERT_TRUE(saves(world));
      size -= relay.bytes_left;
    }
    int turn = 0;
    int refused = 0;
    for (const std::int64_t cut : {std::int64_t{1}, size / 3, size * 2 / 3, size - 200, size - 60, size - 1}) {
      const std::uint64_t before = world.content_hash();
      const std::int64_t edits = saved.open(Access::read)->ground().edit_count();
      relay.bytes_left = cut;
      toggle(turn++);
      const bool is_acknowledged = saves(world);
      refused += int{!is_acknowledged};
      const std::uint64_t found = saved.open(Access::read)->content_hash();
      ASSERT_TRUE(found == world.content_hash() || (found == before && !is_acknowledged)) << cut;
      relay.bytes_left = INT64_MAX;
      while (!saves(world)) {
      }
      ASSERT_EQ(saved.open(Access::read)->content_hash(), world.content_hash());
      ASSERT_EQ(saved.open(Access::read)->ground().edit_count(), edits + 1);
      // This prepares the statements again, so that the next save is of the usual size.
      for (int i = 0; i < 2; ++i) toggle(turn++);
      ASSERT_TRUE(saves(world));
    }
    EXPECT_GT(refused, 2);
    EXPECT_EQ(saved.faults(), std::vector<std::string>());
  }
}

TEST(PostgresStore, KeepsWhatItAcknowledgedThroughACrashAndSavesTheRestWhenItIsBack) {
  const Postgres database;
  const Saved saved(TerrainType::hex, 53, &database);
  const auto world = saved.open();
  world->ground().apply(dig_at(*world, {0, 0}));
  world->autosave().save();
  database.control("crash");
  world->ground().apply(dig_at(*world, {0, 0}, 6));
  EXPECT_TRUE(fails_with("cannot reach the database", [&] { world->autosave().save(); }));
  database.control("start");
  while (world->ground().edit_count_at(world->autosave().status().saved_batch) < 2) std::this_thread::yield();
  EXPECT_EQ(saved.open(Access::read)->content_hash(), world->content_hash());
  EXPECT_EQ(saved.faults(), std::vector<std::string>());
}

TEST(PostgresStore, NeverLetsAWriterThatWasCutOffSaveOverItsSuccessor) {
  const Postgres database;
  const Saved saved(TerrainType::hex, 53, &database);
  DatabaseRelay relay(database.folder());
  WorldState first(relay.url(), Access::write);
  const Brush brush = dig_at(first, {0, 0});
  relay.bytes_left = 0;
  saved.open()->ground().apply({Tool::build, Shape::box, brush.centre, 3});
  const std::uint64_t hash = saved.open(Access::read)->content_hash();
  relay.bytes_left = INT64_MAX;
  first.ground().apply(brush);
  EXPECT_TRUE(fails_with("taken this one's place", [&] { first.autosave().save(); }));
  EXPECT_EQ(saved.open(Access::read)->content_hash(), hash);
}

TEST(PostgresStore, MigratesAnOlderSchemaWhenItIsWrittenAndRefusesANewer) {
  const Postgres database;
  const Planet planet = scenes::ball(TerrainType::hex, 53);
  create_postgres_world(database.url(), [&planet](Database& tables) { write_planet(tables, planet); }, 1);
  const auto version = [&database] { return schema_version_of(*connect_to_postgres_world(database.url())); };
  EXPECT_TRUE(WorldState(database.url(), Access::read).planet() == planet);
  EXPECT_EQ(version(), 1);
  WorldState(database.url(), Access::write).ground().apply({Tool::dig, Shape::box, {0, 53, 0}, 2});
  EXPECT_EQ(version(), postgres_schema_version);
  EXPECT_EQ(WorldState(database.url(), Access::read).ground().edit_count(), 1);
  database.run("UPDATE terrella SET schema_version = 99");
  EXPECT_TRUE(fails_with("newer Terrella (schema version 99", [&] { WorldState(database.url(), Access::read); }));
  EXPECT_TRUE(fails_with("holds no Terrella world", [&] { WorldState(database.url("other"), Access::read); }));
}

TEST(Urls, AreShownWithoutTheirPasswords) {
  for (const auto& [text, shown] : std::vector<std::pair<std::string, std::string>>{
           {"postgresql://ann:secret@host:5/db", "postgresql://ann@host:5/db"},
           {"POSTGRES://ann:se@cr/et@host/db", "POSTGRES://ann@host/db"},
           {"postgresql://host/db?user=ann&password=secret", "postgresql://host/db?user=ann&password=***"},
           {"postgresql://ann@host:5/db", "postgresql://ann@host:5/db"},
           {"host=here password=secret", "host=here password=***"},
           {"postgres:file@home.world", "postgres:file@home.world"}})
    EXPECT_EQ(without_passwords(text), shown);
}

}  // namespace
}  // namespace terrella
