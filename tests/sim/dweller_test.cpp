#include <gtest/gtest.h>

#include "sim/paths/path_search.hpp"
#include "support/scenes.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {
namespace {

class Dwelling : public testing::Test {
 protected:
  CellDweller& dweller() { return own; }
  Cell here() const { return HexLattice::cell(own.heading.column, own.layer); }

  // So many steps straight ahead of the start, and so many layers up.
  Cell cell(int steps, int layers) const {
    Heading heading = start.heading;
    for (int i = 0; i < steps; ++i) heading = columns->grid().step(heading);
    return HexLattice::cell(heading.column, start.layer + layers);
  }

  void set(const Cell& at, Tool tool) {
    terrain.apply(resolve(terrain, {tool, Shape::sphere, columns->centre(at), 0}));
  }

  void run(const Input& input, int ticks) {
    for (int i = 0; i < ticks; ++i) {
      const std::optional<Brush> work = work_of(*columns, terrain, own, input, Material::brick);
      move_dweller(*columns, terrain, own, input, work.has_value());
      glide(*columns, own, pose);
      if (work) terrain.apply(resolve(terrain, *work));
    }
  }

  void wall_in(Column middle, int height) {
    for (const Column column : columns->grid().ring(middle, 2)) {
      for (int layer = 0; layer < height; ++layer) set(HexLattice::cell(column, start.layer + layer), Tool::build);
    }
  }

  void act(const Input& input) {
    run(input, 1);
    run({}, 60);
  }

  Terrain terrain{make_parts(scenes::ball(TerrainType::hex, 32))};
  const HexLattice* columns = terrain.lattice().columns();
  CellDweller start = {{columns->grid().column(0, 29, 9), 0}, columns->layer_count() / 4};
  CellDweller own = start;
  Pose pose = pose_of(*columns, start);
};

TEST_F(Dwelling, StepsAndTurnsOneCellAtATime) {
  act({.forward = 1});
  EXPECT_TRUE(here() == cell(1, 0));
  EXPECT_LT(glm::distance(pose.position, pose_of(*columns, dweller()).position), 0.01);
  act({.forward = -1});
  EXPECT_TRUE(dweller() == start);
  act({.right = -1});
  const Pose before = pose_of(*columns, start);
  EXPECT_NEAR(glm::dot(pose_of(*columns, dweller()).forward, before.right()), -0.87, 0.1);
  EXPECT_TRUE(dweller_at(*columns, pose_of(*columns, dweller())) == dweller());
}

TEST_F(Dwelling, ClimbsOneBlockButNotTwo) {
  set(cell(1, 0), Tool::build);
  for (const int layer : {0, 1, 2}) set(cell(2, layer), Tool::build);
  act({.forward = 1});
  EXPECT_TRUE(here() == cell(1, 1));
  act({.forward = 1});
  EXPECT_TRUE(here() == cell(1, 1));
}

TEST_F(Dwelling, FallsIntoAGapRatherThanSkippingIt) {
  for (const int layer : {-1, -2, -3}) set(cell(1, layer), Tool::dig);
  const CellDweller over_the_gap = try_step(*columns, terrain, start).value_or(start);
  EXPECT_TRUE(over_the_gap.cell() == HexCell({columns->column(cell(1, 0)), start.layer}));
  EXPECT_FALSE(try_step(*columns, terrain, over_the_gap));
  run({.forward = 1}, 300);
  EXPECT_TRUE(here() == cell(1, -3));
}

TEST_F(Dwelling, BurialLiftsADweller) {
  set(cell(0, 0), Tool::build);
  run({}, 60);
  EXPECT_TRUE(here() == cell(0, 1));
}

TEST_F(Dwelling, PlacesAndMinesTheBlockInFront) {
  act({.use = true});
  EXPECT_EQ(terrain.voxel(cell(1, 0)).material, Material::brick);
  act({.dig = true});
  EXPECT_EQ(terrain.edit_hash(), 0U);
}

TEST_F(Dwelling, CrossesSeamsPentagonsAndPoles) {
  dweller().heading = {columns->grid().column(0, 0, 5), 4};
  int pentagons = 0;
  for (int step = 0; step < 200; ++step) {
    const Heading expected = columns->grid().step(dweller().heading);
    run({.forward = 1}, 11);
    ASSERT_TRUE(dweller().heading == expected);
    ASSERT_EQ(dweller().layer, start.layer);
    pentagons += int(columns->grid().is_pentagon(expected.column));
  }
  EXPECT_GE(pentagons, 6);
}

TEST_F(Dwelling, PathsAreShortestOverSeamsPentagonsAndPoles) {
  const GeodesicGrid& grid = columns->grid();
  for (const Column middle :
       {Column(), grid.column(0, 0, grid.resolution()), grid.column(7, 0, 12), grid.column(11, 0, 0)}) {
    for (const Column from : grid.ring(middle, 1)) {
      for (const Column to : grid.ring(from, 7)) {
        const auto path = search_path(*columns, terrain, {from, start.layer}, {to, start.layer}, {});
        ASSERT_EQ(path.value_or(std::vector<HexCell>()).size(), 7U);
      }
    }
  }
}

TEST_F(Dwelling, APathKeepsToTheRulesAndTheLimits) {
  const HexCell goal = {columns->column(cell(8, 0)), start.layer};
  wall_in(goal.column, 2);
  EXPECT_FALSE(search_path(*columns, terrain, own.cell(), goal, {}));
  // One step against the far side of the wall lets it climb over, unless it fears the drop.
  set(cell(11, 0), Tool::build);
  EXPECT_FALSE(search_path(*columns, terrain, own.cell(), goal, {.drop = 1}));
  EXPECT_FALSE(search_path(*columns, terrain, own.cell(), goal, {.cells = 10}));
  EXPECT_GT(search_path(*columns, terrain, own.cell(), goal, {}).value_or(std::vector<HexCell>()).size(), 11U);
}

}  // namespace
}  // namespace terrella
