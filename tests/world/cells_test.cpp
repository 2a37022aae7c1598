#include <set>
#include <terrella/terrain/pass.hpp>
#include <terrella/world/cells.hpp>
#include <terrella/world/export.hpp>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(CellsInBulk);

std::int64_t count_of(const std::vector<CellContent>& cells, Material material) {
  return std::ranges::count(cells, material, &CellContent::material);
}

TEST_P(CellsInBulk, AreReadOnceWrittenAsOneStepAndKnowTheirNeighbours) {
  World world(scenes::ball(GetParam()));
  const WorldCells cells(world);
  for (const LatLon place : scenes::awkward_places()) {
    std::vector<CellContent> box = cells.read({direction_of(place) * 212.5, {8, 6, 4}, 20});
    std::set<CellAddress> addresses;
    for (CellContent& cell : box) {
      addresses.insert(cell.address);
      ASSERT_EQ(cell.material, cells.material(cell.address));
      ASSERT_TRUE(cells.cell_at(cell.centre) == cell.address);
      for (const CellAddress& next : cells.neighbours(cell.address)) {
        ASSERT_LT(glm::distance(cells.centre(next), cell.centre), 1.4);
        ASSERT_EQ(std::ranges::count(cells.neighbours(next), cell.address), 1);
      }
      cell.material = Material::gold;
    }
    EXPECT_EQ(addresses.size(), box.size());
    EXPECT_NEAR(double(box.size()), 8 * 6 * 4, 100);
    const std::uint64_t before = world.content_hash();
    EXPECT_EQ(cells.write(box).added[std::size_t(Material::gold)], std::ssize(box));
    ASSERT_TRUE(world.undo());
    EXPECT_EQ(world.content_hash(), before);
  }
  EXPECT_THROW(cells.read({{}, {1, 1, 1e4}}), UsageError);
  EXPECT_THROW(cells.material({99, 0, 0, 0}), UsageError);
}

TEST_P(CellsInBulk, APieceIsTurnedPastedAndExported) {
  World world(scenes::ball(GetParam(), scenes::earth_radius));
  const WorldCells cells(world);
  const auto site = [](LatLon place, double east, double north) {
    const LocalFrame frame = LocalFrame::at(place);
    return frame.up * (scenes::earth_radius + 20) + frame.east * east + frame.north * north;
  };
  world.apply({Tool::build, Shape::sphere, site({5, 5}, 0, 0), 2.5, Material::brick});
  world.apply({Tool::build, Shape::sphere, site({5, 5}, 0, 7), 2.5, Material::gold});
  const UprightBox box = {site({5, 5}, 0, 0), {24, 24, 10}};
  const auto gold = double(count_of(cells.read(box), Material::gold));
  const TerrainPiece piece = cells.copy(box);

  const Tally pasted = cells.paste(piece.turned(120), site({5, 5.01}, 0, 0));
  EXPECT_NEAR(double(pasted.added[std::size_t(Material::gold)]), gold, GetParam() == TerrainType::hex ? 0 : gold / 5);
  EXPECT_EQ(world.material_at(site({5, 5.01}, 0, 0)), Material::brick);
  EXPECT_EQ(world.material_at(site({5, 5.01}, 6.06, -3.5)), Material::gold);
  EXPECT_EQ(world.material_at(site({5, 5.01}, 0, 7)), Material::air);

  const ScratchFolder folder;
  const VoxelModel model = piece.to_model(world);
  write_vox(model, folder / "piece.vox");
  const VoxelModel back = read_vox(folder / "piece.vox");
  EXPECT_EQ(back.voxels.size(), model.voxels.size());
  EXPECT_NEAR(double(back.voxels.size()), 2 * 65.4, 30);
}

TerrainPass floating_gold(const std::string& name) {
  return {
      name, 40, 0, [](const TerrainBatch& batch) {
        for (const ScatteredPoint& point : scatter_over_planet(batch.planet, 1, 50, batch.centre, batch.radius + 4)) {
          const Vec3 middle = up_at(point.position) * (batch.planet.radius + 30);
          for (TerrainSample& sample : batch.samples)
            sample.add(glm::distance(sample.position, middle) - 3, Material::gold);
        }
      }};
}

TEST_P(CellsInBulk, AGamesPassShapesTheLandAtAnySizeAndIsNeededAgain) {
  for (const double radius : {212.5, scenes::earth_radius}) {
    const ScratchFolder folder;
    const Planet planet = with_pass(scenes::ball(GetParam(), radius), floating_gold("gold-1"));
    const std::vector<ScatteredPoint> points = scatter_over_planet(planet, 1, 50, direction_of({40, 50}) * radius, 100);
    ASSERT_GT(points.size(), 5U);
    const Vec3 middle = up_at(points[0].position) * (radius + 30);
    {
      World world = World::create(folder / "w", planet);
      for (const ScatteredPoint& point : points)
        ASSERT_EQ(world.material_at(up_at(point.position) * (radius + 30)), Material::gold);
      EXPECT_NEAR(world.cast_ray(middle + up_at(middle) * 100.0, -up_at(middle), 200).value_or(Hit()).distance, 97, 1);
      world.apply({.centre = middle, .radius = 1.2});
    }
    EXPECT_TRUE(fails_with("gold-1", [&] { World::open(folder / "w"); }));
    EXPECT_TRUE(World::inspect(folder / "w").check().faults.empty());
    const Planet newer =
        with_pass(scenes::ball(GetParam()), {"none", 0, 0, [](const TerrainBatch&) {}}, {floating_gold("gold-1")});
    World world = World::open_for(newer, folder / "w");
    EXPECT_EQ(world.material_at(middle), Material::air);
    EXPECT_EQ(world.material_at(middle + up_at(middle) * 2.0), Material::gold);
  }
}

}  // namespace
}  // namespace terrella
