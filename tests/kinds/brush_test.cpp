#include <numeric>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Brushes);

constexpr double ball_radius = scenes::small_radius;

double total(const std::array<std::int64_t, 256>& cells) {
  return double(std::accumulate(cells.begin(), cells.end(), std::int64_t{0}));
}

Tally tally_of(const Edit& edit) {
  Tally tally;
  edit.add_to(tally);
  return tally;
}

double height_at(Terrain& terrain, const Vec3& point) {
  return glm::length(find_ground(terrain, up_at(point)).value_or(RayHit()).position) - ball_radius;
}

TEST_P(Brushes, EachShapeTakesItsVolumeAnywhere) {
  const double cell_volume = GetParam() == TerrainType::hex ? std::numbers::sqrt3 / 2 : 1;
  for (const auto& [shape, volume] :
       {std::pair{Shape::sphere, 4 * std::numbers::pi / 3}, {Shape::box, 8}, {Shape::cylinder, 2 * std::numbers::pi}}) {
    Terrain terrain(make_parts(scenes::ball(GetParam())));
    for (const LatLon place : scenes::awkward_places()) {
      const Vec3 centre = direction_of(place) * (ball_radius + 12.2);
      const Tally built = tally_of(stamp(terrain, {Tool::build, shape, centre, 7.5, Material::brick}));
      ASSERT_NEAR(total(built.added) * cell_volume / (volume * std::pow(7.5, 3)), 1, 0.15);
      ASSERT_EQ(total(built.added), built.added[std::size_t(Material::brick)]);
      ASSERT_EQ(total(built.removed), 0);
      ASSERT_NEAR(height_at(terrain, centre), 19.7, 0.6);
      const Tally dug = tally_of(stamp(terrain, {Tool::dig, shape, centre, 7.5}));
      ASSERT_EQ(dug.removed, built.added);
    }
  }
}

TEST_P(Brushes, SidesAreFullLengthsAndATurnIsClockwise) {
  const double cell_volume = GetParam() == TerrainType::hex ? std::numbers::sqrt3 / 2 : 1;
  for (const auto& [shape, share] : {std::pair{Shape::sphere, std::numbers::pi / 6},
                                     {Shape::box, 1},
                                     {Shape::cylinder, std::numbers::pi / 4},
                                     {Shape::ramp, 0.5}}) {
    Terrain terrain(make_parts(scenes::ball(GetParam())));
    for (const LatLon place : scenes::awkward_places()) {
      const Vec3 centre = direction_of(place) * (ball_radius + 9);
      const Brush brush = {.tool = Tool::build, .shape = shape, .centre = centre, .sides = {9, 24, 12}, .turn = 30};
      ASSERT_NEAR(total(tally_of(stamp(terrain, brush)).added) * cell_volume / (share * 9 * 24 * 12), 1, 0.15);
      const LocalFrame frame = LocalFrame::at(centre);
      ASSERT_TRUE(is_inside(terrain, centre + frame.bearing(30) * 10.0));
      ASSERT_FALSE(is_inside(terrain, centre + frame.bearing(-30) * 10.0));
      ASSERT_EQ(is_inside(terrain, centre + frame.bearing(210) * 10.0), shape != Shape::ramp);
    }
  }
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  for (const Vec3& sides : {Vec3(1, 0, 1), Vec3(1, -1, 1), Vec3(1, 1, 300), Vec3(NAN)})
    EXPECT_TRUE(fails_with("a brush's side", [&] { resolve(terrain, {.sides = sides}); }));
}

TEST_P(Brushes, PaintChangesMaterialsAndNoShape) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const Vec3 centre = direction_of({20, 20}) * ball_radius;
  const Edit edit = stamp(terrain, {Tool::paint, Shape::sphere, centre, 4, Material::gold});
  for (const ChunkWrites& chunk : edit.chunks) {
    for (const CellWrite& write : chunk.cells) ASSERT_EQ(write.before.density, write.after.density);
  }
  const Tally tally = tally_of(edit);
  EXPECT_GT(tally.removed[std::size_t(Material::grass)], 30);
  EXPECT_EQ(total(tally.removed), tally.added[std::size_t(Material::gold)]);
  EXPECT_EQ(find_ground(terrain, up_at(centre)).value_or(RayHit()).material, Material::gold);
}

TEST_P(Brushes, FlattenLevelsHillsAndHollows) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const LocalFrame frame = LocalFrame::at(LatLon{-40, 100});
  const Vec3 centre = frame.up * ball_radius;
  stamp(terrain, {Tool::build, Shape::sphere, centre + frame.east * 4.0, 3});
  stamp(terrain, {Tool::dig, Shape::sphere, centre - frame.east * 4.0, 3});
  const Tally tally = tally_of(stamp(terrain, {Tool::flatten, Shape::cylinder, centre + frame.up, 9}));
  EXPECT_GT(total(tally.added), 100);
  EXPECT_GT(total(tally.removed), 10);
  for (int x = -7; x <= 7; ++x) EXPECT_NEAR(height_at(terrain, centre + frame.east * double(x)), 1, 0.1) << x;
}

TEST_P(Brushes, SmoothWearsDownASpikeAndLeavesAPlain) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const Vec3 up = direction_of({10, -70});
  const Tally plain = tally_of(resolve(terrain, {Tool::smooth, Shape::sphere, up * ball_radius, 6}));
  EXPECT_LT(total(plain.added) + total(plain.removed), 5);
  for (int i = 0; i < 5; ++i) stamp(terrain, {Tool::build, Shape::sphere, up * (ball_radius + i), 1});
  ASSERT_GT(height_at(terrain, up), 3.5);
  for (int i = 0; i < 4; ++i) stamp(terrain, {Tool::smooth, Shape::sphere, up * (ball_radius + 2), 6});
  EXPECT_LT(height_at(terrain, up), 2);
}

TEST_P(Brushes, GiveTheSameEditWhetherOrNotChunksAreLoaded) {
  const auto parts = make_parts(scenes::earthlike(GetParam(), 3400));
  Terrain kept(parts);
  Terrain dropped(parts);
  for (const LatLon place : scenes::awkward_places()) {
    for (int i = 0; i < 5; ++i) {
      const Brush brush = random_brush(scenes::ground_at(*parts, place), 4);
      dropped.unload_if([](const ChunkKey&) { return true; });
      ASSERT_TRUE(stamp(kept, brush) == stamp(dropped, brush));
    }
  }
  EXPECT_EQ(kept.edit_hash(), dropped.edit_hash());
}

TEST_P(Brushes, AMergedStrokeUndoesToUntouchedAtEveryLevel) {
  Terrain terrain(make_parts(scenes::earthlike(GetParam(), 3400)));
  const Vec3 middle = scenes::ground_at(terrain.parts(), {90, 0});
  Edit stroke;
  for (int i = 0; i < 20; ++i) stroke.append(stamp(terrain, random_brush(middle, 8)));
  const std::uint64_t edited = terrain.edit_hash();
  ASSERT_NE(edited, 0U);
  terrain.apply(stroke.inverse());
  EXPECT_EQ(terrain.edit_hash(), 0U);
  for (const ChunkWrites& chunk : stroke.chunks) {
    EXPECT_EQ(terrain.chunk(chunk.key).hash(), terrain.generator().generate_chunk(chunk.key).hash());
    for (ChunkKey key = chunk.key; key.level <= terrain.lattice().root_level(); key = key.parent()) {
      const auto& overlay = terrain.edits().find(key)->overlay;
      ASSERT_TRUE(!overlay || *overlay == Overlay());
    }
  }
  terrain.apply(stroke);
  EXPECT_EQ(terrain.edit_hash(), edited);
}

TEST_P(Brushes, BadOnesAreRefusedBeforeAnyWork) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  EXPECT_TRUE(fails_with("size must be from 0 to", [&] { resolve(terrain, {.radius = 1e6}); }));
  EXPECT_TRUE(fails_with("size", [&] { resolve(terrain, {.radius = NAN}); }));
  EXPECT_TRUE(fails_with("distance", [&] { resolve(terrain, {.centre = Vec3(NAN), .radius = 1}); }));
  EXPECT_TRUE(fails_with("material", [&] { resolve(terrain, {.radius = 1, .material = Material::air}); }));
  EXPECT_TRUE(resolve(terrain, {Tool::build, Shape::box, Vec3(0, 1e8, 0), 9}).empty());
  EXPECT_EQ(terrain.loaded().size(), 0U);
}

TEST_P(Brushes, OnlyHexHasBedrock) {
  Terrain terrain(make_parts(scenes::ball(GetParam(), 32)));
  stamp(terrain, {Tool::dig, Shape::sphere, Vec3(0), 60});
  const auto ground = find_ground(terrain, direction_of({1, 2}));
  EXPECT_EQ(ground ? ground->material : Material::air,
            GetParam() == TerrainType::hex ? Material::bedrock : Material::air);
}

TEST(HexBrush, OfNoSizeTakesExactlyOneBlock) {
  Terrain terrain(make_parts(scenes::ball(TerrainType::hex)));
  for (const LatLon place : scenes::awkward_places()) {
    EXPECT_EQ(resolve(terrain, {Tool::dig, Shape::sphere, direction_of(place) * (ball_radius - 0.01), 0}).cell_count(),
              1);
  }
}

TEST(Blocks, WhoseCentresAreExactlyAtABrushsRadiusAreInIt) {
  Terrain terrain(make_parts(scenes::ball(TerrainType::hex)));
  const PlanetParts& parts = terrain.parts();
  const Cell middle = parts.lattice().cell_at(direction_of({10, 20}) * (scenes::small_radius - 10));
  terrain.apply(
      resolve(terrain, {Tool::dig, Shape::sphere, parts.lattice().centre(middle), 2 * parts.lattice().cell_size()}));
  for (int layer = -3; layer <= 3; ++layer) {
    const Voxel voxel = terrain.voxel({middle.patch, middle.at + Int3(layer, 0, 0)});
    EXPECT_EQ(voxel.material == Material::air, std::abs(layer) <= 2) << layer;
  }
}

TEST_P(Brushes, LeaveASnapshotOfAnOverlayAsItWas) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const Vec3 centre = direction_of({5, 5}) * scenes::small_radius;
  const ChunkKey key = stamp(terrain, {Tool::dig, Shape::sphere, centre, 2}).chunks.front().key;
  const std::shared_ptr<const Overlay> snapshot = terrain.edits().find(key)->overlay;
  const Overlay before = *snapshot;
  stamp(terrain, {Tool::dig, Shape::sphere, centre, 4});
  EXPECT_TRUE(*snapshot == before);
  EXPECT_FALSE(*terrain.edits().find(key)->overlay == before);
}

}  // namespace
}  // namespace terrella
