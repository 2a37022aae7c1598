#include "world/user_worlds.hpp"

#include "support/errors.hpp"
#include "support/scenes.hpp"
#include "support/scratch_folder.hpp"
#include "world/place.hpp"

namespace terrella {
namespace {

TEST(UserWorlds, AnyNameStaysInTheFolderAndReplacesNothing) {
  const ScratchFolder folder;
  setenv("XDG_DATA_HOME", folder.path().c_str(), 1);
  for (const char* name : {"../../escape", "", "twice", "twice", "%s\n"})
    EXPECT_EQ(create_user_world("terrella", name, {}).parent_path(), worlds_folder("terrella"));
  EXPECT_EQ(list_worlds("terrella").size(), 5U);
}

TEST(UserWorlds, AreRenamedCopiedDeletedAndBroughtBackWithWhatACrashLeftInTheirLog) {
  const ScratchFolder folder;
  setenv("XDG_DATA_HOME", folder.path().c_str(), 1);
  const std::filesystem::path taken = create_user_world("terrella", "Two", scenes::ball(TerrainType::hex));
  const std::filesystem::path crashed = worlds_folder("terrella") / "One.world";
  World world = World::open(taken);
  world.apply({.centre = {0, 0, scenes::small_radius}, .radius = 3});
  world.save();
  std::filesystem::copy(taken, crashed);
  std::filesystem::copy(taken.string() + "-wal", crashed.string() + "-wal");
  EXPECT_TRUE(fails_with("in use", [&] { delete_world("terrella", taken); }));
  EXPECT_TRUE(fails_with("needs a name", [&] { rename_world(crashed, " . "); }));

  const std::filesystem::path renamed = rename_world(crashed, "Two");
  EXPECT_EQ(renamed.filename(), "Two 2.world");
  const std::filesystem::path deleted = delete_world("terrella", renamed);
  EXPECT_EQ(list_worlds("terrella"), std::vector{taken});
  EXPECT_EQ(list_deleted_worlds("terrella"), std::vector{deleted});
  EXPECT_EQ(restore_world("terrella", deleted), renamed);
  const std::filesystem::path copy = copy_world(renamed);
  EXPECT_LT(last_played(copy), last_played(renamed));
  for (const auto& path : {renamed, copy}) EXPECT_EQ(World::open(path).content_hash(), world.content_hash());
  erase_world(copy);
  EXPECT_EQ(list_worlds("terrella").size(), 2U);
}

TEST(UserWorlds, AnyWordIsASeed) {
  EXPECT_EQ(seed_from_text(" 18446744073709551615 "), UINT64_MAX);
  EXPECT_EQ(seed_from_text("Glacier "), seed_from_text("glacier"));
  EXPECT_NE(seed_from_text("glacier"), seed_from_text("glaciers"));
  EXPECT_NE(seed_from_text("7 seas"), 7U);
}

TEST(Places, AreReadAsTheHudPrintsThem) {
  for (const char* text :
       {"16.156 S 110.179 E", "16.156° S  110.179° E", "16.156s,110.179e", "\u221216.156, 110.179"}) {
    const Place place = parse_place("", text);
    EXPECT_TRUE(place.lat_lon.latitude == -16.156 && place.lat_lon.longitude == 110.179 && !place.height) << text;
  }
  EXPECT_EQ(parse_place("", "1 N 2 W  -3.5 m").height, -3.5);
  EXPECT_EQ(parse_place("", "1 N 2 W  12 km").height, 12'000);
  EXPECT_EQ(parse_place("", lat_lon_text(direction_of({1.25, -2.5}), 1e6) + "  " + length_text(7)).lat_lon.longitude,
            -2.5);
  for (const char* text : {"-1 S 2 E", "1 E 2 N", "1 N", "1 N 2", "N E", "1 N 2 E 3 miles", "nan,nan", "1 N 2 E m"})
    EXPECT_TRUE(fails_with("is not a place", [&] { parse_place("", text); })) << text;
  EXPECT_TRUE(fails_with("latitude", [] { parse_place("", "91 N 0 E"); }));
}

}  // namespace
}  // namespace terrella
