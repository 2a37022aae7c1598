#include <set>
#include <terrella/world/cells.hpp>

#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(CellLight);

// Gives the cell's centre.
Vec3 put_cell(World& world, const Vec3& point, Material material) {
  const WorldCells cells(world);
  const CellAddress cell = cells.cell_at(point).value_or(CellAddress());
  cells.set(cell, material);
  return cells.centre(cell);
}

// The cells that lie so many steps from one, through faces. They are the thinnest wall that there can be.
std::vector<CellContent> shell_around(World& world, const Vec3& point, int steps, Material material) {
  const WorldCells cells(world);
  std::set<CellAddress> seen = {cells.cell_at(point).value_or(CellAddress())};
  std::vector<CellContent> shell = {{*seen.begin()}};
  for (int step = 0; step < steps; ++step) {
    for (const CellContent& from : std::exchange(shell, {})) {
      for (const CellAddress& next : cells.neighbours(from.address)) {
        if (seen.insert(next).second) shell.push_back({next, material});
      }
    }
  }
  return shell;
}

TEST_P(CellLight, FadesWithDistanceAlikeAtEveryAwkwardPlace) {
  for (const double radius : {425.0, scenes::earth_radius}) {
    World world(scenes::ball(GetParam(), radius));
    for (const LatLon place : scenes::awkward_places()) {
      const Vec3 lamp = put_cell(world, Site(world, place)(0, 0, 4), Material::lamp);
      const LocalFrame frame = LocalFrame::at(lamp);
      for (int heading = 0; heading < 360; heading += 30) {
        const auto red_at = [&](double cells) {
          return world.light_at(lamp + frame.bearing(heading) * cells * world.cell_size()).glow.r;
        };
        ASSERT_GT(red_at(2), red_at(4)) << place.latitude << " " << heading;
        ASSERT_NEAR(red_at(7), 0.14, 0.09) << place.latitude << " " << heading;
        ASSERT_EQ(red_at(19), 0) << place.latitude << " " << heading;
      }
    }
  }
}

TEST_P(CellLight, IsStoppedByTheThinnestWallButNotByGlassOrIce) {
  World world(scenes::ball(GetParam(), 425));
  const WorldCells cells(world);
  for (const LatLon place : scenes::awkward_places()) {
    const Vec3 lamp = put_cell(world, Site(world, place)(0, 0, 8), Material::lamp);
    const auto brightest_outside = [&] {
      float brightest = 0;
      for (const CellContent& cell : shell_around(world, lamp, 4, Material::air))
        brightest = std::max(brightest, world.light_at(cells.centre(cell.address)).glow.r);
      return brightest;
    };
    const float in_the_open = brightest_outside();
    ASSERT_GT(in_the_open, 0.3);
    for (const Material wall : {Material::glass, Material::ice, Material::brick}) {
      cells.write(shell_around(world, lamp, 3, wall));
      ASSERT_NEAR(brightest_outside(), wall == Material::brick ? 0 : in_the_open, 1e-6) << place.latitude;
    }
    cells.set(shell_around(world, lamp, 3, Material::air).front().address, Material::air);
    ASSERT_GT(brightest_outside(), 0.2);
  }
}

TEST_P(CellLight, AfterAnyEditsAndUndosIsWhatTheReopenedWorldGives) {
  const ScratchFolder folder;
  std::vector<std::pair<Vec3, glm::vec3>> readings;
  {
    World world = World::create(folder / "w", scenes::ball(GetParam(), 425));
    const Site site(world, {scenes::pentagon_latitude, 0});
    const auto somewhere = [&] { return site(random(-14, 14), random(-14, 14), random(-5, 7)); };
    const std::array materials = {Material::lamp, Material::crystal, Material::glass, Material::brick, Material::brick};
    for (int i = 0; i < 90; ++i) {
      const Material material = materials[std::size_t(i) % materials.size()];
      world.apply({i % 3 == 2 ? Tool::dig : Tool::build, Shape::sphere, somewhere(),
                   world.material(material).glow > 0 ? 1 : random(2, 4), material});
      if (i % 7 == 6) world.undo();
      for (int j = 0; j < 4; ++j) world.light_at(somewhere());
    }
    for (int i = 0; i < 500; ++i) {
      const Vec3 point = somewhere();
      readings.emplace_back(point, world.light_at(point).glow);
    }
  }
  EXPECT_GT(std::ranges::count_if(readings, [](const auto& reading) { return reading.second.b > 0.01; }), 150);
  World reopened = World::open(folder / "w");
  for (const auto& [point, glow] : readings) ASSERT_EQ(reopened.light_at(point).glow, glow);
}

TEST_P(CellLight, HasTheColourOfWhatGlowsEvenOfAWorldsOwnMaterial) {
  const ScratchFolder folder;
  const MaterialInfo fungus = {
      .name = "fungus", .colour = {20, 255, 20}, .glow = 0.6F, .clarity = 0.2F, .textured_like = Material::moss};
  const Material number = World::create(folder / "w", scenes::ball(GetParam(), 425)).add_material(fungus);
  World world = World::open(folder / "w");
  EXPECT_EQ(world.material(number), fungus);
  const Yard yard(world, {10, 20}, {.flow = true});
  const auto beside = [&](double east) { return world.light_at(yard(east, 3, 1.5)).glow; };
  put_cell(world, yard(0, 0, 1.5), Material::crystal);
  put_cell(world, yard(40, 0, 1.5), number);
  EXPECT_GT(beside(0).b, 2 * beside(0).r);
  EXPECT_GT(beside(40).g, 5 * beside(40).b);
  yard.dig({80, 0, -1}, {4, 4, 4});
  EXPECT_EQ(beside(80), glm::vec3(0));
  yard.pour({80, 0, -1.5}, {4, 4, 2}, LiquidKind::lava);
  EXPECT_GT(beside(80).r, 0.05F + 2 * beside(80).b);
  WorldLiquids(world).drain(yard.box(Tool::drain, {80, 0, 0}, {12, 12, 12}));
  EXPECT_EQ(beside(80), glm::vec3(0));
}

TEST_P(CellLight, TheSkyShowsThroughGlassAndNotThroughARoof) {
  World world(scenes::ball(GetParam(), 425));
  const Yard yard(world, {10, 20}, {});
  EXPECT_GT(world.light_at(yard(0, 0, 1.5)).sky, 0.9);
  for (const Material material : {Material::glass, Material::brick}) {
    yard.build({0, 0, 3}, {12, 12, 8}, material);
    yard.dig({0, 0, 2}, {8, 8, 4});
    EXPECT_NEAR(world.light_at(yard(0, 0, 1.5)).sky, material == Material::glass ? 1 : 0, 0.1);
    yard.dig({0, 0, 5}, {14, 14, 10});
  }
}

// Worlds and games had such materials before these names were built in.
TEST(OwnMaterials, MayHaveTheNameOfOneOfTheLastEightBuiltIn) {
  const ScratchFolder folder;
  const MaterialInfo own = {"crystal", {200, 20, 200}};
  const Material number = World::create(folder / "w", scenes::ball(TerrainType::hex)).add_material(own);
  World world = World::open(folder / "w");
  EXPECT_GE(int(number), 32);
  EXPECT_EQ(world.add_material(own), number);
  EXPECT_EQ(world.material(number), own);
  EXPECT_EQ(world.parse_material("it", "Crystal"), number);
  EXPECT_EQ(world.parse_material("it", "lamp"), Material::lamp);
  EXPECT_THROW(world.add_material({"brick", {1, 2, 3}}), UsageError);
  EXPECT_THROW(world.add_material({.name = "sun", .colour = {1, 2, 3}, .glow = 2}), UsageError);
}

}  // namespace
}  // namespace terrella
