#include "render/renderer.hpp"

#include "support/each_kind.hpp"
#include "ui/play/cameras.hpp"
#include "ui/play/models.hpp"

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

TEST_P(Rendering, CavesAreDarkUntilTheLampIsLitAndTheHighlightShows) {
  Studio studio(scenes::ball(GetParam()), Quality::medium);
  const Vec3 cave = scenes::ground_at(studio.terrain.parts(), {10, 0}, -15);
  stamp(studio.terrain, {Tool::dig, Shape::sphere, cave, 5});
  studio.meshes.settle({cave, 32});
  Scene scene = studio.looking_down(cave);
  scene.open_sky = open_sky_at(studio.terrain, cave);
  const Picture black = {160, 120, std::vector<std::array<std::uint8_t, 3>>(std::size_t{160} * 120)};
  EXPECT_EQ(share_that_differs(studio.shoot(scene), black, 12), 0);
  scene.lamp = true;
  const Picture lit = studio.shoot(scene);
  EXPECT_GT(share_that_differs(lit, black, 40), 0.9);
  scene.highlight = Brush{.centre = cave - up_at(cave) * 5.0, .radius = 2};
  add_explorer(scene, {scene.highlight->centre, LocalFrame::at(cave).north}, 1, 0, "");
  EXPECT_GT(share_that_differs(studio.shoot(scene), lit, 30), 0.02);
  EXPECT_EQ(studio.gpu.validation_messages(), 0);
}

}  // namespace
}  // namespace terrella
