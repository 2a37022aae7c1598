#include <terrella/sim/rigid_bodies.hpp>

#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// A gold block on a brick pillar, which is then cut.
void undercut_tower(const Yard& yard) {
  yard.build({0, 0, 5}, {2.2, 2.2, 12});
  yard.build({1, 0, 13}, {7, 5, 5}, Material::gold);
  yard.dig({0, 0, 3.5}, {6, 6, 4});
}

// Whether every solid cell in a sphere is joined to one that is outside it.
bool is_all_held(World& world, const Vec3& centre, double radius) {
  const WorldCells cells(world);
  std::set<CellAddress> loose;
  for (const CellContent& cell : cells.read({centre, Vec3(2 * radius)})) {
    if (cell.material != Material::air) loose.insert(cell.address);
  }
  std::vector<CellAddress> held;
  std::ranges::copy_if(loose, std::back_inserter(held),
                       [&](const CellAddress& cell) { return glm::distance(cells.centre(cell), centre) > radius - 2; });
  while (!held.empty()) {
    const CellAddress cell = held.back();
    held.pop_back();
    if (loose.erase(cell) != 0) std::ranges::copy(cells.neighbours(cell), std::back_inserter(held));
  }
  return loose.empty();
}

TERRELLA_FOR_EACH_KIND(Falling);

TEST_P(Falling, APieceLandsWithTheSameCellsAndUndoingTheCutMakesNoSecond) {
  for (const LatLon place : {LatLon{90, 0}, {35.26, 135}, {0, 18}}) {
    World world(scenes::ball(GetParam(), place.latitude == 0 ? scenes::earth_radius : 425));
    const Yard yard(world, place);
    undercut_tower(yard);
    const auto before = world.count(yard(0, 0), 32);
    const SettleReport report = settle(world, 60);
    EXPECT_TRUE(report.is_settled);
    EXPECT_EQ(report.pieces, 1);
    EXPECT_EQ(world.count(yard(0, 0), 32), before);
    EXPECT_EQ(yard.cells_within(2, Material::gold, {1, 0, 15}), 0);
    EXPECT_TRUE(is_all_held(world, yard(0, 0), 24));
    EXPECT_TRUE(world.undo());
    settle(world);
    EXPECT_EQ(yard.cells_within(32, Material::gold), before[std::size_t(Material::gold)]);
  }
}

TEST_P(Falling, WhatIsStillHeldOrWasBuiltInTheAirStays) {
  World world(scenes::ball(GetParam(), 425));
  const Yard yard(world);
  for (const double east : {-6.0, 6.0}) yard.build({east, 0, 3}, {2.2, 2.2, 8});
  yard.build({0, 0, 7}, {15, 3, 2.2});
  yard.build({0, 20, 9}, {3, 3, 3});
  yard.dig({-6, 0, 3}, {5, 5, 2.5});
  const std::uint64_t cut = world.content_hash();
  EXPECT_EQ(settle(world).pieces, 0);
  EXPECT_EQ(world.content_hash(), cut);
  yard.dig({6, 0, 3}, {5, 5, 2.5});
  EXPECT_EQ(settle(world).pieces, 1);
}

TEST_P(Falling, ATreeTopplesWhenItsTrunkIsCutAndItsNeighboursStand) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.vegetation = 1;
  World world(planet);
  world.set_rules({.falling = true});
  int felled = 0;
  for (int i = 0; felled < 6; ++i) {
    const Vec3 foot = world.ground_at(direction_of(spiral_place(i, 3000, 0.7))).value_or(Hit()).position;
    const std::vector<CellContent> layer = WorldCells(world).read({foot + up_at(foot) * 2.5, {14, 14, 1}});
    const auto trunk = std::ranges::find(layer, Material::trunk, &CellContent::material);
    if (trunk == layer.end()) continue;
    const Vec3 cut = world.ground_at(trunk->centre).value_or(Hit()).position + up_at(foot) * 2.0;
    world.apply({.shape = Shape::cylinder, .centre = cut, .sides = {5.5, 5.5, 1.6}});
    const auto before = world.count(cut, 70);
    const auto trunk_above = [&] { return world.count(cut + up_at(cut) * 4.0, 1.7)[std::size_t(Material::trunk)]; };
    const std::int64_t standing = trunk_above();
    const SettleReport report = settle(world, 90);
    EXPECT_TRUE(report.is_settled);
    EXPECT_TRUE(report.pieces >= 1 && report.pieces < 12) << report.pieces;
    EXPECT_LT(trunk_above(), std::max<std::int64_t>(standing, 1)) << i;
    EXPECT_EQ(world.count(cut, 70), before);
    ++felled;
  }
}

TEST_P(Falling, SandSlumpsToASlopeAndNoneIsLost) {
  World world(scenes::ball(GetParam(), 425));
  const Yard yard(world);
  yard.build({0, 0, 6}, {4, 4, 12}, Material::sand);
  const std::int64_t sand = yard.cells_within(20, Material::sand);
  EXPECT_TRUE(settle(world).is_settled);
  EXPECT_EQ(yard.cells_within(20, Material::sand), sand);
  const double peak = yard.height_of(world.ground_at(yard(0, 0)).value_or(Hit()).position);
  EXPECT_TRUE(peak > 3 && peak < 7.5) << peak;
  EXPECT_TRUE(is_all_held(world, yard(0, 0), 16));
}

TEST_P(Falling, APieceThatIsSavedInMidFallIsInTheWorldOnce) {
  const ScratchFolder folder;
  std::optional<World> world = World::create(folder / "w", scenes::ball(GetParam(), 425));
  const Yard yard(*world);
  undercut_tower(yard);
  const auto before = world->count(yard(0, 0), 32);
  for (int stop = 0; stop < 3; ++stop) {
    EXPECT_FALSE(settle(*world, 0.25).is_settled);
    EXPECT_EQ(yard.cells_within(32, Material::gold), 0);
    world->save();
    // A copy is what a kill would leave.
    World::backup(folder / "w", folder / std::to_string(stop));
    World copy = World::open(folder / std::to_string(stop));
    EXPECT_TRUE(settle(copy).is_settled);
    EXPECT_EQ(copy.count(yard(0, 0), 32), before);
  }
}

TEST_P(Falling, APieceStopsAtTheBottomOfAShaftThroughThePlanet) {
  World world(scenes::ball(GetParam(), 53));
  const Yard yard(world);
  world.apply({.shape = Shape::cylinder, .centre = yard(0, 0, -50), .sides = {12, 12, 120}});
  yard.build({0, 0, 8}, {3, 3, 5}, Material::gold);
  yard.dig({0, 0, 10.5}, {5, 5, 2});
  const std::int64_t gold = world.count({}, 90)[std::size_t(Material::gold)];
  EXPECT_TRUE(settle(world, 120).is_settled);
  EXPECT_EQ(world.count({}, 45)[std::size_t(Material::gold)], gold);
}

TEST_P(Falling, APieceChangesNothingInAProtectedRegionAndBuriesNoOne) {
  World world(scenes::ball(GetParam(), 425));
  const Yard yard(world);
  Simulation simulation(Game(), world);
  const entt::entity walker = make_entity(simulation, Pose::at(yard(6, 0, 0.1)), Walker(), Input());
  WorldState::of(world).notes().protect("home", Sphere{yard(-30, 0), 4});
  const auto home = world.count(yard(-30, 0), 4);
  for (const double east : {6.0, -29.0}) {
    yard.build({east, 0, 12}, {6, 6, 6}, Material::gold);
    yard.dig({east, 0, 15}, {9, 9, 2});
  }
  const std::int64_t gold = yard.cells_within(70, Material::gold);
  run_for(simulation, 15);
  EXPECT_EQ(yard.cells_within(70, Material::gold), gold);
  EXPECT_EQ(world.count(yard(-30, 0), 4), home);
  EXPECT_EQ(world.material_at(position_of(simulation, walker) + up_at(yard(6, 0)) * 0.8), Material::air);
  EXPECT_GT(yard.height_of(position_of(simulation, walker)), 2);
}

TEST_P(Falling, ALongBeamFallsAtAnyCellSizeAndAVeryLongOneStays) {
  for (const auto& [cell, length, pieces] : {std::tuple(1.0, 200.0, 1), {1.0, 300.0, 0}, {20.0, 40.0, 1}}) {
    Planet planet = scenes::ball(GetParam(), 200'000);
    planet.cell_size = cell;
    World world(planet);
    const Yard yard(world, {31, 47});
    const double unit = world.cell_size();
    for (double east = 10 - length / 2; east < length / 2; east += 20)
      yard.build(Vec3(east, 0, 6) * unit, Vec3(21, 3, 3) * unit, Material::gold);
    yard.dig(Vec3(length / 2, 0, 6) * unit, Vec3(5) * unit);
    const SettleReport report = settle(world, 60);
    EXPECT_TRUE(report.is_settled);
    EXPECT_EQ(report.pieces, pieces) << length;
  }
}

TEST_P(Falling, ACheckpointTakesBackAPieceThatIsInTheAir) {
  Game game("quarry");
  game.set_nature({.falling = true});
  World world(scenes::ball(GetParam(), 425));
  Simulation simulation(game, world);
  const Yard yard(world);
  yard.build({0, 0, 9}, {3, 3, 20}, Material::gold);
  const std::uint64_t standing = world.content_hash();
  world.set_checkpoint();
  yard.dig({0, 0, 7}, {6, 6, 10});
  run_for(simulation, 0.3);
  EXPECT_EQ(simulation.registry().view<FallingPiece>().size(), 1U);
  world.restore_checkpoint();
  run_for(simulation, 5);
  EXPECT_EQ(simulation.registry().view<FallingPiece>().size(), 0U);
  EXPECT_EQ(world.content_hash(), standing);
}

TEST(Edits, AreUndoneNoFurtherThanAChangeThatCameBetweenThem) {
  const auto writing = [](Voxel before, Voxel after) { return Edit{{{ChunkKey(), {{7, before, after}}}}}; };
  Edit stroke = writing({255, Material::trunk}, {150, Material::trunk});
  stroke.append(writing({72, Material::air}, {30, Material::air}));
  EXPECT_EQ(stroke.chunks.at(0).cells.at(0).before, (Voxel{72, Material::air}));
}

TEST_P(Falling, AGameCanVetoAFallOrKeepThePiece) {
  for (const bool keeps : {false, true}) {
    Game game("quarry");
    game.set_nature({.falling = true});
    int gold = 0;
    game.veto_fall([&](Simulation&, const Vec3&, const FallingPiece& piece) {
      gold = piece.cells.at(Material::gold);
      return !keeps;
    });
    game.veto_landing([](Simulation&, entt::entity) { return true; });
    World world(scenes::ball(GetParam(), 425));
    Simulation simulation(game, world);
    const Yard yard(world);
    undercut_tower(yard);
    const std::int64_t built = yard.cells_within(32, Material::gold);
    run_for(simulation, 12);
    EXPECT_EQ(gold, built);
    EXPECT_EQ(yard.cells_within(32, Material::gold), keeps ? 0 : built);
    EXPECT_EQ(simulation.registry().view<RigidBody>().size(), keeps ? 1U : 0U);
    EXPECT_TRUE(WorldState::of(world).loose_ground().flights().all().empty());
  }
}

}  // namespace
}  // namespace terrella
