#include <terrella/terrain/geography.hpp>

#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(RiverWater);

Planet continents(TerrainType terrain, double radius = 3400) {
  return {.terrain = terrain, .preset = Preset::continents, .radius = radius, .seed = 7, .caves = 0, .vegetation = 0};
}

// A point on the surface of the largest river, where that is narrow, level, and well above the sea.
Vec3 calm_reach(World& world) {
  const WorldLiquids liquids(world);
  const Generator& generator = WorldState::of(world).terrain().generator();
  for (const River& river : world.rivers()) {
    for (const Vec3& place : river.course) {
      const Vec3 surface = liquids.surface_at(place).value_or(Vec3(0));
      const NaturalLiquid water = generator.liquid_over(surface - up_at(surface));
      const double speed = glm::length(generator.current_at(surface));
      if (water.level > 6 && water.edge < -2.5 && water.edge > -12 && speed > 0.2 && speed < 1.2) return surface;
    }
  }
  throw Error("it has no such river");
}

TEST_P(RiverWater, CostsNothingAndStaysInItsBanksEvenWhereTheyAreDisturbed) {
  World world(continents(GetParam()));
  world.set_rules({.flow = true});
  EXPECT_EQ(settle(world).ticks, 0);
  const WorldLiquids liquids(world);
  const std::vector<Vec3> course = world.rivers(1).at(0).course;
  for (std::size_t i = 0; i < course.size(); i += course.size() / 8) {
    const Vec3 surface = liquids.surface_at(course[i]).value_or(Vec3(0));
    const double before = liquids.count(surface, 24)[LiquidKind::water];
    ASSERT_GT(before, 10);
    // Taking a block away again wakes all the water around it.
    world.apply({Tool::build, Shape::sphere, surface, 7, Material::brick});
    world.undo();
    EXPECT_TRUE(settle(world, 30).is_settled) << i;
    EXPECT_NEAR(liquids.count(surface, 24)[LiquidKind::water], before, 0.03 * before + 5) << i;
  }
}

TEST_P(RiverWater, RunsDownstreamAndFillsAChannelToItsOwnLevelThatIsThereWhenReopened) {
  const ScratchFolder folder;
  Vec3 far_end;
  Vec3 surface;
  {
    World world = World::create(folder / "river.world", continents(GetParam()));
    world.set_rules({.flow = true});
    const WorldLiquids liquids(world);
    surface = calm_reach(world);
    const Vec3 up = up_at(surface);
    const LiquidSample stream = liquids.at(surface - up * 0.7);
    EXPECT_EQ(stream.kind, LiquidKind::water);
    ASSERT_GT(glm::length(stream.current), 0.1);
    const Vec3 aside = glm::normalize(glm::cross(stream.current, up));
    far_end = surface + aside * 24.0 - up;
    ASSERT_NE(world.material_at(far_end), Material::air);
    for (int metres = 0; metres <= 24; metres += 2)
      world.apply({Tool::dig, Shape::sphere, surface + aside * double(metres), 2.6});
    EXPECT_EQ(liquids.at(far_end).kind, LiquidKind::none);
    settle(world, 120);
    world.save();
  }
  World world = World::open(folder / "river.world");
  const LiquidSample led = WorldLiquids(world).at(far_end);
  EXPECT_EQ(led.kind, LiquidKind::water);
  EXPECT_NEAR(glm::length(far_end) + led.depth, glm::length(surface), 0.6);
}

TEST_P(RiverWater, IsKnownToAWorldThatWasSavedWithAGamesOwnGeography) {
  const ScratchFolder folder;
  Geography geography = geography_of(Preset::continents);
  for (Geography::Biome& biome : geography.biomes) biome.name = "own " + biome.name;
  const std::uint64_t hash =
      World::create(folder / "own.world", with_geography(continents(GetParam()), geography)).content_hash();
  World world = World::open(folder / "own.world");
  EXPECT_EQ(world.content_hash(), hash);
  EXPECT_NE(World(continents(GetParam())).content_hash(), hash);
  EXPECT_EQ(world.biome_at(calm_reach(world)), "own river");
}

}  // namespace
}  // namespace terrella
