#include <terrella/client/app.hpp>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/memory_device.hpp"
#include "ui/play/debris.hpp"
#include "ui/play/explorer.hpp"
#include "ui/window/resolution_governor.hpp"

namespace terrella {
namespace {

// After ten seconds on a device that takes so long for a whole picture, and the times that it changed in the last five.
std::pair<double, int> govern(ResolutionGovernor& governor, double whole_seconds) {
  int changes = 0;
  for (int frame = 0; frame < 600; ++frame) {
    const double before = governor.resolution();
    const double hitch = frame % 50 == 0 ? 0.2 : 0;
    governor.note_frame(0.002 + whole_seconds * before * before + hitch, 1.0 / 60, 0.4, 1);
    changes += int(frame >= 300 && governor.resolution() != before);
  }
  return {governor.resolution(), changes};
}

TEST(Resolution, SettlesWhereTheFrameRateIsHeldAndComesBack) {
  ResolutionGovernor governor;
  for (const double whole : {0.02, 0.05, 0.03}) {
    const auto [resolution, changes] = govern(governor, whole);
    EXPECT_NEAR((0.002 + whole * resolution * resolution) * 60, 0.83, 0.14) << whole;
    EXPECT_EQ(changes, 0) << whole;
  }
  EXPECT_EQ(govern(governor, 1).first, 0.4);
  EXPECT_EQ(govern(governor, 0.005).first, 1);
}

TERRELLA_FOR_EACH_KIND(Specks);

struct SpeckStage {
  explicit SpeckStage(TerrainType kind) : terrain(make_parts(scenes::ball(kind, scenes::earth_radius))) {}

  std::vector<Speck> after(double seconds) {
    Scene scene = {.meshes = &meshes, .camera = {ground}};
    for (int frame = 0; frame < int(seconds * 60); ++frame) {
      scene.specks.clear();
      particles.show(terrain, 9.8, 1.0 / 60, scene);
    }
    return scene.specks;
  }

  Terrain terrain;
  MemoryDevice device{terrain.parts()};
  JobPool jobs{0};
  MeshScheduler meshes{terrain, jobs, device};
  Vec3 ground = scenes::ground_at(terrain.parts(), {37, -122});
  Particles particles;
};

TEST_P(Specks, FlyFromADigInItsColourLandAndAreGone) {
  SpeckStage stage(GetParam());
  const Edit edit = stamp(stage.terrain, {Tool::dig, Shape::sphere, stage.ground, 2});
  for (int i = 0; i < 200; ++i)
    stage.terrain.chunk(stage.terrain.lattice().cell_at(stage.ground + random_direction() * 8.0).chunk());
  SeenEdit seen = {.centre = stage.ground, .tally = edit.tally()};
  seen.tally.removed[std::size_t(Material::brick)] = 40;
  add_debris(seen, stage.terrain, stage.particles);
  int chips = 0;
  for (const Speck& speck : stage.after(0.8)) {
    if (speck.form != unsigned(ParticleBurst::Form::chips)) continue;
    ++chips;
    EXPECT_GT(speck.albedo.r, 2 * speck.albedo.b);
    EXPECT_GT(glm::dot(Vec3(speck.position), up_at(stage.ground)), -3);
  }
  EXPECT_GT(chips, 20);
  EXPECT_GT(stage.particles.size(), std::size_t(chips));
  EXPECT_TRUE(stage.after(1).empty());
}

TEST_P(Specks, KeepToTheirLimitsWhateverIsAskedFor) {
  SpeckStage stage(GetParam());
  stage.particles.add({.place = Vec3(NAN)});
  stage.particles.add({.form = ParticleBurst::Form(9), .place = stage.ground});
  EXPECT_EQ(stage.particles.size(), 0U);
  for (int i = 0; i < 9; ++i)
    stage.particles.add({.form = ParticleBurst::Form::dust,
                         .place = stage.ground,
                         .count = 1 << 30,
                         .size = NAN,
                         .speed = INFINITY,
                         .spread = -1,
                         .seconds = 1e9});
  const std::vector<Speck> specks = stage.after(0.1);
  EXPECT_EQ(specks.size(), Particles::most);
  EXPECT_TRUE(
      std::ranges::all_of(specks, [](const Speck& speck) { return glm::length(speck.position) + speck.size < 200; }));
}

TEST(Explorer, WalksSwimsAndSwingsAsItIsSeenTo) {
  const std::shared_ptr<const ModelData> model = explorer_model("ada");
  ExplorerGait gait;
  Vec3 place = {0, 0, 400};
  const auto clip_after = [&](const ExplorerGait::Doing& doing, double speed) {
    Figure figure;
    for (int frame = 0; frame < 90; ++frame) {
      place.x += speed / 60;
      figure = {model, EntityAxes::of(Pose::at(place))};
      gait.advance(doing, 1.0 / 60, figure);
    }
    return figure.moments.size() == 1 ? model->clips[figure.moments[0].clip].name : "";
  };
  EXPECT_EQ(clip_after({}, 0), "stand");
  EXPECT_EQ(clip_after({}, 4), "walk");
  EXPECT_EQ(clip_after({.works = true}, 4), "walk and swing");
  EXPECT_EQ(clip_after({.works = true}, 0), "swing");
  EXPECT_EQ(clip_after({.swims = true}, 2), "swim");
  EXPECT_EQ(clip_after({}, 0), "stand");
}

TEST(MaterialImages, AreRefusedWithTheCause) {
  App app;
  EXPECT_TRUE(fails_with("a material that the game has", [&] { app.set_images(Material(99), {}); }));
  EXPECT_TRUE(fails_with("1, 2 or 4", [&] { app.set_images(Material::brick, {.cells = 3}); }));
  EXPECT_TRUE(
      fails_with("a material's image", [&] { app.set_images(Material::brick, {.colour = {2, 2, {{1, 2, 3, 4}}}}); }));
}

}  // namespace
}  // namespace terrella
