#include <gtest/gtest.h>

#include <entt/entity/registry.hpp>

#include "dweller/systems.hpp"
#include "support/scenes.hpp"
#include "terrain/terrain.hpp"

namespace terrella {
namespace {

class Dwelling : public testing::Test {
 protected:
  Dwelling() {
    registry.emplace<CellDweller>(entity, start);
    registry.emplace<Pose>(entity, pose_of(*kind, start));
    registry.emplace<Toolbox>(entity).material = Material::brick;
  }

  CellDweller& dweller() { return registry.get<CellDweller>(entity); }

  // So many steps straight ahead of the start, and so many layers up.
  Cell cell(int steps, int layers) const {
    Heading heading = start.heading;
    for (int i = 0; i < steps; ++i) heading = kind->grid().step(heading);
    return HexKind::cell(heading.column, start.layer + layers);
  }

  void set(const Cell& at, Tool tool) { terrain.apply(resolve(terrain, {tool, Shape::sphere, kind->centre(at), 0})); }

  void run(const DwellerInput& input, int ticks) {
    registry.emplace_or_replace<DwellerInput>(entity, input);
    for (int i = 0; i < ticks; ++i) {
      std::vector<BrushRequest> requests;
      control_dwellers(registry, *kind, terrain, requests);
      drop_dwellers(registry, terrain);
      pose_dwellers(registry, *kind);
      for (const BrushRequest& request : requests) terrain.apply(resolve(terrain, request.brush));
    }
  }

  void act(const DwellerInput& input) {
    run(input, 1);
    run({}, 60);
  }

  std::shared_ptr<const HexKind> kind = std::make_shared<HexKind>(scenes::ball(TerrainType::hex, 32));
  Terrain terrain{kind};
  CellDweller start = {{kind->grid().column(0, 29, 9), 0}, kind->layer_count() / 4};
  entt::registry registry;
  entt::entity entity = registry.create();
};

TEST_F(Dwelling, StepsAndTurnsOneCellAtATime) {
  act({.step = 1});
  EXPECT_TRUE(dweller().cell() == cell(1, 0));
  EXPECT_LT(glm::distance(registry.get<Pose>(entity).position, pose_of(*kind, dweller()).position), 0.01);
  act({.step = -1});
  EXPECT_TRUE(dweller() == start);
  act({.turn = 1});
  const Pose before = pose_of(*kind, start);
  EXPECT_NEAR(glm::dot(pose_of(*kind, dweller()).forward, before.right()), -0.87, 0.1);
  EXPECT_TRUE(dweller_at(*kind, pose_of(*kind, dweller())) == dweller());
}

TEST_F(Dwelling, ClimbsOneBlockButNotTwo) {
  set(cell(1, 0), Tool::build);
  for (const int layer : {0, 1, 2}) set(cell(2, layer), Tool::build);
  act({.step = 1});
  EXPECT_TRUE(dweller().cell() == cell(1, 1));
  act({.step = 1});
  EXPECT_TRUE(dweller().cell() == cell(1, 1));
}

TEST_F(Dwelling, FallsIntoAGapRatherThanSkippingIt) {
  for (const int layer : {-1, -2, -3}) set(cell(1, layer), Tool::dig);
  const CellDweller over_the_gap = try_step(*kind, terrain, start).value_or(start);
  EXPECT_TRUE(over_the_gap.cell() == cell(1, 0));
  EXPECT_FALSE(try_step(*kind, terrain, over_the_gap));
  run({.step = 1}, 300);
  EXPECT_TRUE(dweller().cell() == cell(1, -3));
}

TEST_F(Dwelling, GravityDropsEveryDwellerAndBurialLiftsThem) {
  const entt::entity idle = registry.create();
  registry.emplace<CellDweller>(idle, CellDweller{{}, start.layer + 6});
  set(cell(0, 0), Tool::build);
  run({}, 60);
  EXPECT_EQ(registry.get<CellDweller>(idle).layer, start.layer);
  EXPECT_TRUE(dweller().cell() == cell(0, 1));
}

TEST_F(Dwelling, PlacesAndMinesTheBlockInFront) {
  act({.place = true});
  EXPECT_EQ(terrain.voxel(cell(1, 0)).material, Material::brick);
  act({.mine = true});
  EXPECT_EQ(terrain.edit_hash(), 0U);
}

TEST_F(Dwelling, CrossesSeamsPentagonsAndPoles) {
  dweller().heading = {kind->grid().column(0, 0, 5), 4};
  int pentagons = 0;
  for (int step = 0; step < 200; ++step) {
    const Heading expected = kind->grid().step(dweller().heading);
    run({.step = 1}, 11);
    ASSERT_TRUE(dweller().heading == expected);
    ASSERT_EQ(dweller().layer, start.layer);
    pentagons += int(kind->grid().is_pentagon(expected.column));
  }
  EXPECT_GE(pentagons, 6);
}

}  // namespace
}  // namespace terrella
