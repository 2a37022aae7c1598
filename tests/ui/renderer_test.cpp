#include "render/renderer.hpp"

#include "support/each_kind.hpp"
#include "ui/play/cameras.hpp"
#include "ui/play/explorer.hpp"
#include "ui/play/ghost.hpp"
#include "ui/play/models.hpp"
#include "voxel/light/open_sky.hpp"

// Mesa's software driver keeps a few blocks of its own until exit, and is unloaded before they can be named.
extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Rendering);

double share_that_differs(const Picture& a, const Picture& b, int by) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    count += std::size_t(std::abs(a.pixels[i][1] - b.pixels[i][1]) > by);
  return double(count) / double(a.pixels.size());
}

struct Studio {
  Studio(const Planet& planet, Quality quality) : terrain(make_parts(planet)), renderer(gpu, arena, quality) {}

  Scene looking_down(const Vec3& eye) {
    const LocalFrame frame = LocalFrame::at(eye);
    return {&terrain.parts(), nullptr, &meshes, camera_at(eye, {eye, frame.north}, radians(-90)),
            lat_lon_of(eye).longitude + 30};
  }
  Picture shoot(const Scene& scene) { return renderer.capture(scene, 160, 120); }

  int validating = setenv("TERRELLA_VALIDATE", "1", 1);
  Terrain terrain;
  std::unique_ptr<Gpu> device = Gpu::open_best();
  Gpu& gpu = *device;
  MeshArena arena{gpu};
  Renderer renderer;
  JobPool jobs{1};
  MeshScheduler meshes{terrain, jobs, arena};
};

TEST_P(Rendering, EveryFrameOfADescentIsCoveredWhileLevelsFade) {
  Studio studio(scenes::earthlike(GetParam(), 850), Quality::low);
  const Vec3 ground = scenes::ground_at(studio.terrain.parts(), {10, 0});
  studio.meshes.settle({ground * 1.3, 16});
  int fading = 0;
  for (int frame = 0; frame < 40; ++frame) {
    Scene scene = studio.looking_down(ground + up_at(ground) * (20 + 220 * std::pow(0.85, frame)));
    scene.mask = true;
    studio.meshes.update({scene.camera.position, 16}, 0.1, HUGE_VAL);
    while (studio.jobs.run_one()) {
    }
    fading += int(studio.meshes.fade() > 0 && studio.meshes.fade() < 1);
    ASSERT_EQ(std::ranges::count(studio.shoot(scene).pixels, std::array<std::uint8_t, 3>{}), 0) << frame;
  }
  EXPECT_GT(fading, 3);
  EXPECT_LE(studio.renderer.statistics().draw_calls, 2U);
  EXPECT_EQ(studio.gpu.validation_messages(), 0);
}

// At Earth's radius, a float's step is half a metre: a tenth of this picture.
TEST_P(Rendering, MovingAMillimetreOnEarthMovesThePictureNoMore) {
  Studio studio(scenes::ball(GetParam(), scenes::earth_radius), Quality::low);
  const Vec3 ground = scenes::ground_at(studio.terrain.parts(), {37, -122});
  stamp(studio.terrain, {Tool::build, Shape::sphere, ground, 1.5, Material::brick});
  const LocalFrame frame = LocalFrame::at(ground);
  studio.meshes.settle({ground, 8});
  const auto from = [&](double east) {
    return studio.shoot(studio.looking_down(ground + frame.up * 5.0 + frame.east * east));
  };
  const Picture first = from(0);
  Picture last = first;
  for (int millimetres = 1; millimetres <= 12; ++millimetres) {
    const Picture next = from(millimetres * 0.001);
    ASSERT_LT(share_that_differs(std::exchange(last, next), next, 12), 0.004);
  }
  EXPECT_GT(share_that_differs(first, from(0.25), 12), 0.02);
}

TEST_P(Rendering, CavesAreDarkUntilTheLampIsLitAndGhostsAndFiguresShow) {
  Studio studio(scenes::ball(GetParam()), Quality::medium);
  const Vec3 cave = scenes::ground_at(studio.terrain.parts(), {10, 0}, -15);
  stamp(studio.terrain, {Tool::dig, Shape::sphere, cave, 5});
  studio.meshes.settle({cave, 32});
  Scene scene = studio.looking_down(cave);
  scene.open_sky = open_sky_at(studio.terrain, cave);
  const Picture black = {160, 120, std::vector<std::array<std::uint8_t, 3>>(std::size_t{160} * 120)};
  EXPECT_EQ(share_that_differs(studio.shoot(scene), black, 36), 0);
  scene.lamp = true;
  const Picture lit = studio.shoot(scene);
  EXPECT_GT(share_that_differs(lit, black, 40), 0.9);
  // What would be built shows only in the open.
  for (const double depth : {5.0, 9.0}) {
    scene.ghosts.clear();
    Ghost().show(scene, studio.terrain, {Tool::build, Shape::sphere, cave - up_at(cave) * depth, 2, Material::snow});
    EXPECT_EQ(share_that_differs(studio.shoot(scene), lit, 15) > 0.1, depth == 5);
  }
  scene.ghosts.clear();
  scene.figures.push_back({explorer_model(""), EntityAxes::of(Pose::at(cave - up_at(cave) * 3.0))});
  EXPECT_GT(share_that_differs(studio.shoot(scene), lit, 30), 0.01);
  EXPECT_EQ(studio.gpu.validation_messages(), 0);
}

// Of the middle ninth of a picture.
glm::dvec3 middle_colour(const Picture& picture) {
  glm::dvec3 sum(0);
  for (std::size_t y = 40; y < 80; ++y) {
    for (std::size_t x = 60; x < 100; ++x)
      sum += glm::dvec3(picture.pixels[160 * y + x][0], picture.pixels[160 * y + x][1], picture.pixels[160 * y + x][2]);
  }
  return sum / 1600.0;
}

TEST_P(Rendering, ACaveIsLitByItsOwnCellsAndCarriedLightsButNotThroughAWall) {
  Studio studio(scenes::ball(GetParam()), Quality::medium);
  const Vec3 cave = scenes::ground_at(studio.terrain.parts(), {10, 0}, -15);
  const LocalFrame frame = LocalFrame::at(cave);
  Scene scene = studio.looking_down(cave);
  scene.open_sky = 0;
  const auto after = [&](const Brush& brush) {
    stamp(studio.terrain, brush);
    studio.meshes.settle({cave, 32});
    return middle_colour(studio.shoot(scene));
  };
  const glm::dvec3 dark = after({Tool::dig, Shape::sphere, cave, 4});
  after({Tool::dig, Shape::sphere, cave + frame.east * 8.5, 2.5});
  EXPECT_EQ(after({Tool::build, Shape::sphere, cave + frame.east * 8.5, 1, Material::crystal}), dark);
  const glm::dvec3 blue = after({Tool::dig, Shape::sphere, cave + frame.east * 5.0, 2.2});
  EXPECT_GT(blue.b, std::max(dark.b, blue.r) + 6);
  after({Tool::dig, Shape::sphere, cave + frame.east * 8.5, 2.5});
  for (const double way : {1.0, -1.0}) {
    scene.lights = {{cave, {2, 0, 0}, 12, frame.up * way, 0.6}};
    EXPECT_EQ(middle_colour(studio.shoot(scene)).r > dark.r + 40, way < 0);
  }
  EXPECT_EQ(studio.gpu.validation_messages(), 0);
}

TEST_P(Rendering, GroundShowsThroughGlassInItsOwnImagesAndUnshaded) {
  Studio studio(scenes::ball(GetParam()), Quality::medium);
  const Vec3 ground = scenes::ground_at(studio.terrain.parts(), {10, 0});
  stamp(studio.terrain, {Tool::paint, Shape::sphere, ground, 9, Material::brick});
  studio.meshes.settle({ground, 32});
  Scene scene = studio.looking_down(ground + up_at(ground) * 12.0);
  scene.clouds = false;
  const glm::dvec3 brick = middle_colour(studio.shoot(scene));
  EXPECT_GT(brick.r, brick.b + 20);
  scene.textures =
      std::make_shared<OwnTextures>(OwnTextures{{Material::brick, {.colour = {1, 1, {{20, 20, 230, 255}}}}}});
  const glm::dvec3 bare = middle_colour(studio.shoot(scene));
  EXPECT_GT(bare.b, bare.r + 80);
  stamp(studio.terrain, {.tool = Tool::build,
                         .shape = Shape::box,
                         .centre = ground + up_at(ground) * 4.0,
                         .material = Material::glass,
                         .sides = {24, 24, 2}});
  studio.meshes.settle({ground, 32});
  const glm::dvec3 glazed = middle_colour(studio.shoot(scene));
  EXPECT_NE(glazed, bare);
  EXPECT_NEAR(glazed.b, bare.b, 25);
  EXPECT_GT(glazed.b, glazed.r + 50);
  EXPECT_EQ(studio.gpu.validation_messages(), 0);
}

}  // namespace
}  // namespace terrella
