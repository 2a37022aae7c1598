#include <set>
#include <terrella/world/export.hpp>
#include <terrella/world/voxel_model.hpp>

#include "exchange/models/voxel_bricks.hpp"
#include "exchange/vox_files.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Models);

// `colour_at` gives 0 for no voxel. Colour i is (i, 10, 200).
template <typename ColourAt>
VoxelModel model_of(const Int3& size, ColourAt&& colour_at) {
  VoxelModel model = {size, {}, {}};
  for (std::size_t i = 0; i < model.palette.size(); ++i) model.palette[i] = {std::uint8_t(i), 10, 200};
  VoxelBricks::for_each_place(Int3(0), size - 1, [&](const Int3& at) {
    if (const int colour = colour_at(at); colour != 0)
      model.voxels.push_back({std::uint16_t(at.x), std::uint16_t(at.y), std::uint16_t(at.z), std::uint8_t(colour)});
  });
  return model;
}

TEST_P(Models, StandUprightUnmirroredAndInTheirColoursAnywhere) {
  // Four towers: south-west, south-east, north-west and north-east, each 4 higher than the last.
  const VoxelModel towers = model_of({12, 12, 16}, [](const Int3& at) {
    const int colour = 1 + at.x / 6 + at.y / 6 * 2;
    return at.z < 4 * colour ? colour : 0;
  });
  std::vector<LatLon> places = scenes::awkward_places();
  places.push_back({-33.9, 18.4});
  for (const double radius : {425.0, scenes::earth_radius}) {
    World world(scenes::ball(GetParam(), radius));
    const std::uint64_t untouched = world.content_hash();
    const double cell = world.cell_size();
    for (const LatLon place : places) {
      const Vec3 foot = direction_of(place) * radius;
      const LocalFrame frame = LocalFrame::at(foot);
      const double heading = radius < 1000 ? 0 : 120;
      place_model(world, towers, foot, heading);
      for (int i = 0; i < 4; ++i) {
        const Vec3 aside =
            frame.bearing(heading + 90) * (i % 2 * 6.0 - 3) + frame.bearing(heading) * (i < 2 ? -3.0 : 3.0);
        const Hit top = world.ground_at(foot + aside * cell).value_or(Hit());
        ASSERT_NEAR((glm::length(top.position) - radius) / cell, 4 * (i + 1), 0.6) << place.latitude << " " << i;
        ASSERT_EQ(world.material(top.material).colour, towers.palette[std::size_t(i) + 1]);
      }
      ASSERT_EQ(world.edit_count(), 1);
      world.undo();
      ASSERT_EQ(world.content_hash(), untouched);
    }
  }
}

TEST_P(Models, WallsOneVoxelThickHaveNoHolesAndLoneVoxelsSurvive) {
  const VoxelModel shell = model_of(Int3(14), [](const Int3& at) {
    return int(std::min({at.x, at.y, at.z}) == 0 || std::max({at.x, at.y, at.z}) == 13);
  });
  const VoxelModel specks = model_of(
      Int3(17), [](const Int3& at) { return at % 4 == Int3(0) ? 1 + at.x / 4 + at.y / 4 * 5 + at.z / 4 * 25 : 0; });
  World world(scenes::ball(GetParam(), 3400));
  for (int turn = 0; turn < 12; ++turn) {
    const Vec3 up = turn == 0 ? Vec3(0, 1, 0) : random_direction();
    place_model(world, shell, up * 3405.0, turn * 25);
    ASSERT_EQ(world.material_at(up * 3412.0), Material::air);
    for (int ray = 0; ray < 300; ++ray) {
      const std::optional<Hit> wall = world.cast_ray(up * 3412.0, random_direction(), 14);
      ASSERT_TRUE(wall && wall->material >= Material(Palette::first_own)) << turn;
    }
    world.undo();
    const Tally tally = place_model(world, specks, up * 3405.0, turn * 25);
    ASSERT_EQ(std::ranges::count_if(tally.added, [](std::int64_t cells) { return cells > 0; }), 125) << turn;
    world.undo();
  }
}

TEST_P(Models, ColoursBecomeMaterialsThatAreReusedSavedAndAtLastShared) {
  const ScratchFolder folder;
  const Vec3 foot(0, 430, 0);
  const auto strip = [](int colours) {
    return model_of({30, 20, 1}, [colours](const Int3& at) { return std::max(colours - at.x - 30 * at.y, 1); });
  };
  {
    World world = World::create(folder / "w", scenes::ball(GetParam(), 425));
    const Material paint = world.add_material({.name = "paint", .colour = {2, 10, 200}});
    const Tally first = place_model(world, strip(3), foot);
    EXPECT_GT(first.added[std::size_t(paint)], 0);
    EXPECT_EQ(world.material(Material(255)).name, "colour_010ac8");
    EXPECT_EQ(world.material(Material(254)).name, "colour_030ac8");
    EXPECT_EQ(place_model(world, strip(3), -foot).added[253], 0);
    EXPECT_EQ(world.add_material({.name = "later"}), Material(33));
    place_model(world, strip(255), Vec3(430, 0, 0));
  }
  World world = World::open(folder / "w", Access::read);
  std::set<int> reds;
  for (int i = Palette::first_own; i < Palette::size; ++i) reds.insert(world.material(Material(i)).colour[0]);
  EXPECT_EQ(reds.size(), 224U);
  // The strip starts, in the south-west, with colour 255. There was room up to 223.
  const Hit corner = world.ground_at({430, -9.5, 14.5}).value_or(Hit());
  EXPECT_EQ(world.material(corner.material).name, "colour_df0ac8");
}

TEST_P(Models, OneThatCannotBePlacedChangesNothing) {
  World world(scenes::ball(GetParam(), 40));
  const std::uint64_t untouched = world.content_hash();
  VoxelModel pole = model_of({1, 1, 300}, [](const Int3&) { return 1; });
  EXPECT_TRUE(fails_with("does not fit there", [&] { place_model(world, pole, {0, 40, 0}); }));
  EXPECT_TRUE(fails_with("distance from the centre", [&] { place_model(world, pole, Vec3(NAN)); }));
  pole.size.z = 5;
  EXPECT_TRUE(fails_with("outside its size", [&] { place_model(world, pole, {0, 40, 0}); }));
  EXPECT_EQ(world.content_hash(), untouched);
  EXPECT_EQ(world.edit_count(), 0);
  EXPECT_EQ(world.material(Material(255)).name, "stone");
}

TEST_P(Models, KeepTheirGlassAndWhatGlowsThroughAWorldAndAFile) {
  const auto finish = [](int colour, const vox::Attributes& values) {
    return vox::chunk("MATL", vox::numbers({colour}) + vox::dictionary(values));
  };
  const VoxelModel read = vox::parse(vox::file(
      vox::model({1, 1, 1}, {{0, 0, 0, 1}}) + finish(1, {{"_type", "_glass"}, {"_trans", "0.7"}}) +
      finish(2, {{"_type", "_emit"}, {"_weight", "0.9"}}) + finish(3, {{"_type", "_diffuse"}, {"_emit", "1"}})));
  VoxelModel model = model_of({18, 6, 6}, [](const Int3& at) { return 1 + at.x / 6; });
  std::tie(model.glow, model.clarity) = std::tie(read.glow, read.clarity);
  const ScratchFolder folder;
  write_vox(model, folder / "m.vox");
  World world(scenes::ball(GetParam(), 425));
  const Vec3 foot = direction_of({10, 20}) * 425.0;
  place_model(world, read_vox(folder / "m.vox"), foot, 0);
  const auto top = [&](double east) {
    const MaterialInfo& info =
        world.material(world.material_at(foot + up_at(foot) * 3.0 + LocalFrame::at(foot).east * east));
    return std::pair(info.glow, info.clarity);
  };
  EXPECT_EQ(top(-6), std::pair(0.0F, 0.7F));
  EXPECT_EQ(top(0), std::pair(0.9F, 0.0F));
  EXPECT_EQ(top(6), std::pair(0.0F, 0.0F));
  EXPECT_GT(world.light_at(foot + up_at(foot) * 8.0).glow.b, 0.1);
}

}  // namespace
}  // namespace terrella
