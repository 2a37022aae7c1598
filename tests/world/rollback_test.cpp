#include "world/rollback.hpp"

#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Rollbacks);

struct Site {
  explicit Site(TerrainType terrain) : world(World::create(folder / "w", scenes::ball(terrain))) {}

  static Vec3 at(double longitude, double height = 0) {
    return direction_of({0, longitude}) * (scenes::small_radius + height);
  }
  WorldState& state() { return WorldState::of(world); }
  void edit(const std::string& author, const Brush& brush) {
    state().ground().apply(resolve(state().terrain(), brush), {.author = author});
  }
  void roll_back(const std::string& author) { EXPECT_TRUE(Rollback(state(), author, 0).advance(HUGE_VAL)); }
  void reopen() {
    world = World(world.planet());
    world = World::open(folder / "w");
  }

  ScratchFolder folder;
  World world;
};

TEST_P(Rollbacks, OfEveryoneInAnyOrderGiveTheLandThatWasThere) {
  std::array<std::string, 3> authors = {"ann", "bo", "cy"};
  do {
    Site site(GetParam());
    site.edit("", {Tool::build, Shape::box, Site::at(0), 2, Material::gold});
    const std::uint64_t before = site.world.content_hash();
    for (int i = 0; i < 60; ++i) {
      site.edit(authors[std::size_t(random(0, 3))], random_brush(Site::at(0), 4));
      if (i % 20 == 0) site.world.save();
    }
    for (const std::string& author : authors) {
      ASSERT_NE(site.world.content_hash(), before);
      site.roll_back(author);
      site.reopen();
    }
    ASSERT_EQ(site.world.content_hash(), before);
    EXPECT_TRUE(site.state().check().faults.empty());
  } while (std::ranges::next_permutation(authors).found);
}

TEST_P(Rollbacks, SpareWhatOthersAndTheGameHaveDoneSince) {
  Site site(GetParam());
  for (const double longitude : {0, 60, 120}) site.edit("ann", {Tool::dig, Shape::sphere, Site::at(longitude), 3});
  site.edit("bo", {Tool::build, Shape::sphere, Site::at(0), 3, Material::gold});
  site.edit("", {Tool::build, Shape::sphere, Site::at(60), 3, Material::brick});
  // This leaves cells just as Ann did, but they are Cy's work.
  site.edit("bo", {Tool::build, Shape::sphere, Site::at(120), 3});
  site.edit("cy", {Tool::dig, Shape::sphere, Site::at(120), 3});
  site.roll_back("ann");
  EXPECT_TRUE(site.world.material_at(Site::at(0, -1)) == Material::gold);
  EXPECT_TRUE(site.world.material_at(Site::at(60, -1)) == Material::brick);
  EXPECT_TRUE(site.world.material_at(Site::at(120, -1)) == Material::air);
}

TEST_P(Rollbacks, GoOnInSlicesWhileOthersEditAndMayBeCutShort) {
  Site site(GetParam());
  for (int longitude = 0; longitude < 360; longitude += 9)
    site.edit("ann", {Tool::dig, Shape::sphere, Site::at(longitude), 14});
  {
    Rollback rollback(site.state(), "ann", 0);
    while (rollback.cells() == 0) ASSERT_FALSE(rollback.advance(0));
  }
  site.reopen();
  Rollback rollback(site.state(), "ann", 0);
  int slices = 0;
  while (!rollback.advance(0)) site.edit("bo", random_brush(Site::at(++slices * 50, -10), 4));
  EXPECT_GT(rollback.cells(), 0);
  site.roll_back("bo");
  EXPECT_EQ(site.state().terrain().edit_hash(), 0U);
}

TEST_P(Rollbacks, LeaveWhatIsOlderThanTheirTime) {
  Site site(GetParam());
  site.edit("ann", {Tool::dig, Shape::sphere, Site::at(0), 3});
  Rollback rollback(site.state(), "ann", INT64_MAX);
  EXPECT_TRUE(rollback.advance(HUGE_VAL));
  EXPECT_EQ(rollback.cells(), 0);
}

}  // namespace
}  // namespace terrella
