#include <terrella/world/heightmap.hpp>
#include <terrella/world/voxel_model.hpp>

#include "base/os/files.hpp"
#include "store/sqlite/world_file.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"
#include "world/rollback.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(WorldFormats);

std::filesystem::path fixture_path(int version, TerrainType terrain) {
  return std::filesystem::path(TERRELLA_FIXTURES) /
         ("format-" + std::to_string(version) + "-" + std::string(name_of(terrain)) + ".world");
}

std::filesystem::path copy_fixture(int version, TerrainType terrain, const ScratchFolder& folder) {
  std::filesystem::copy_file(fixture_path(version, terrain), folder / "old.world");
  return folder / "old.world";
}

const MaterialInfo fixture_lava = {"lava", {250, 80, 10}, 0.25F, 1.5F, Material::basalt, false, true};

TEST_P(WorldFormats, OneIsUntouchedByAReaderAndUpgradedByAWriter) {
  const ScratchFolder folder;
  const std::filesystem::path path = copy_fixture(1, GetParam(), folder);
  const std::string bytes = read_file(path, 1 << 24);
  std::uint64_t hash = 0;
  {
    WorldState reader(path, Access::read);
    EXPECT_EQ(reader.store()->format_version(), 1);
    EXPECT_TRUE(reader.check().faults.empty());
    hash = reader.content_hash();
  }
  EXPECT_TRUE(read_file(path, 1 << 24) == bytes);

  const Material lava = World::open(path).add_material(fixture_lava);
  WorldState upgraded(path, Access::read);
  EXPECT_EQ(upgraded.store()->format_version(), 2);
  EXPECT_EQ(upgraded.content_hash(), hash);
  EXPECT_EQ(upgraded.ground().edit_count(), 4);
  EXPECT_TRUE(upgraded.terrain().palette()[lava] == fixture_lava);
  EXPECT_TRUE(upgraded.check().faults.empty());
}

// How the worlds of format 2 were made. It refuses to replace them.
TEST_P(WorldFormats, DISABLED_WriteTheFixturesOfTwo) {
  std::vector<float> samples(std::size_t{24} * 12);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = float(mix(2, i) % 100);
  const Planet planet =
      with_heightmap(scenes::earthlike(GetParam(), 425), samples, 24,
                     {.height_scale = 0.25, .height_offset = -8, .left_longitude = 10, .detail = 0.5});
  World world = World::create(fixture_path(2, GetParam()), planet);
  WorldState& state = WorldState::of(world);
  VoxelModel model = {{1, 1, 2}, {{0, 0, 0, 1}, {0, 0, 1, 1}}, {}};
  model.palette[1] = {1, 2, 3};
  place_model(world, model, {0, 460, 0});
  const Brush brush = {Tool::build, Shape::sphere, {0, 0, 460}, 2, world.add_material(fixture_lava)};
  state.ground().apply(resolve(state.terrain(), brush), {.author = "ann"});
  state.notes().put("sun", "30");
  state.players().remember({"ann", {0, 0, 470}, {1, 0, 0}});
  world.save();
}

// These were written by the release that brought format 2, and must open in every later one.
TEST_P(WorldFormats, TwoOpensWhole) {
  const bool hex = GetParam() == TerrainType::hex;
  const ScratchFolder folder;
  World world = World::open(copy_fixture(2, GetParam(), folder));
  WorldState& state = WorldState::of(world);
  using Found = std::pair<long, std::string>;
  const auto ground = [&world](LatLon place) {
    const Hit hit = world.ground_at(direction_of(place)).value_or(Hit());
    return Found(std::lround((glm::length(hit.position) - 425) * 100), world.material(hit.material).name);
  };
  EXPECT_EQ(world.content_hash(), hex ? 0x14fa6db3f9bd4d67U : 0x7e00cf6f5623f10fU);
  EXPECT_EQ(ground({90, 0}), Found(hex ? 3700 : 3652, "colour_010203"));
  EXPECT_EQ(ground({0, 0}), Found(hex ? 3700 : 3698, "lava"));
  EXPECT_EQ(ground({-20, 50}), Found(hex ? -200 : -257, "gravel"));
  EXPECT_TRUE(world.material(Material(32)) == fixture_lava);
  EXPECT_EQ(state.store()->load_notes().at("sun"), "30");
  EXPECT_TRUE(state.players().find("ann").has_value());
  EXPECT_TRUE(state.check().faults.empty());
  Rollback rollback(state, "ann", 0);
  EXPECT_TRUE(rollback.advance(HUGE_VAL));
  EXPECT_GT(rollback.cells(), 20);
  EXPECT_NE(ground({0, 0}).second, "lava");
  while (world.undo()) {
  }
  EXPECT_EQ(state.terrain().edit_hash(), 0U);
}

TEST(WorldFiles, HoldAHeightmapOfSeveralParts) {
  const ScratchFolder folder;
  std::vector<float> samples(std::size_t{1200} * 600);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = float(mix(3, i) % 65'536);
  const Planet planet = with_heightmap({}, samples, 1200);
  ASSERT_GT(record_of(planet).attachment->size(), 1U << 20);
  World::create(folder / "w", planet);
  EXPECT_TRUE(World::open(folder / "w").planet() == planet);
  EXPECT_TRUE(fails_with("do not make rows of 7", [&] { with_heightmap({}, samples, 7); }));
  EXPECT_TRUE(fails_with("the heightmap: has no samples", [] { with_heightmap({}, std::span<float>(), 7); }));
}

TEST(WorldFiles, WithALandscapeOpenOnlyWithIt) {
  const ScratchFolder folder;
  const auto slope = std::make_shared<const CustomLandscape>(
      CustomLandscape{.name = "slope", .surface = [](const Vec3& up) { return Surface{20 * up.y}; }});
  World::create(folder / "w", {.caves = 0, .landscape = slope}).apply({Tool::dig, Shape::box, {0, 3420, 0}, 3});
  const std::string bytes = read_file(folder / "w", 1 << 24);
  EXPECT_TRUE(fails_with("w: needs the landscape 'slope'", [&] { World::open(folder / "w"); }));
  EXPECT_TRUE(read_file(folder / "w", 1 << 24) == bytes);
  World world = World::open(folder / "w", Access::read, slope);
  EXPECT_NEAR(world.ground_at({0, 1, 0}).value_or(Hit()).position.y, 3417, 0.1);
}

}  // namespace
}  // namespace terrella
