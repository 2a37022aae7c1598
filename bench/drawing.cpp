// Whole frames, drawn offscreen as fast as the graphics device takes them.

#include <terrella/sim/components.hpp>

#include "bench.hpp"
#include "render/renderer.hpp"
#include "voxel/edits/brush.hpp"

namespace terrella::bench {

// The camera sprints across an Earth and looks all around, under a moving sun. The picture has `scale` times the
// pixels of 1280×720.
Figures drawing(const Setting& setting) {
  constexpr int warming_frames = 3;
  constexpr int frames = 10 * ticks_per_second;
  constexpr double longest = 6;
  const auto width = int(1280 * std::sqrt(setting.scale));
  const auto height = int(720 * std::sqrt(setting.scale));
  Terrain terrain(make_parts(scenes::earthlike(setting.terrain, scenes::earth_radius)));
  const Vec3 start = spawn_on(terrain.parts());
  const auto scene_at = [&](int frame) {
    const double seconds = frame * tick_seconds;
    const LatLon place = lat_lon_of(start + LocalFrame::at(start).east * (9 * seconds));
    const Pose pose = {scenes::ground_at(terrain.parts(), place, 3), LocalFrame::at(start).bearing(36 * seconds)};
    return Scene{.parts = &terrain.parts(),
                 .camera = {pose.position, pose.gaze(radians(-4)), pose.right()},
                 .sun_longitude = sun_longitude_at(place, 9.5 + seconds / 60),
                 .time = seconds};
  };

  const std::unique_ptr<Gpu> device = Gpu::open_best();
  const Gpu& gpu = *device;
  JobPool jobs(std::max(JobPool::hardware_threads() - 1, 1));
  Figures figures;
  for (const std::string_view quality : quality_names) {
    MeshArena arena(gpu);
    Renderer renderer(gpu, arena, parse_quality("the quality", quality));
    MeshScheduler meshes(terrain, jobs, arena);
    meshes.settle(renderer.detail_for(scene_at(0), height));
    double triangles = 0;
    const auto draw = [&](int frame) {
      Scene scene = scene_at(frame);
      scene.meshes = &meshes;
      meshes.update(renderer.detail_for(scene, height), tick_seconds);
      renderer.draw(scene, width, height);
      triangles = std::max(triangles, double(renderer.statistics().triangles));
    };
    for (int frame = 0; frame < warming_frames; ++frame) draw(0);
    gpu.wait_idle();

    std::vector<double> times;
    const Stopwatch clock;
    while (times.size() < frames && clock.seconds() < longest)
      times.push_back(best_seconds(1, [&] { draw(int(times.size())); }));
    gpu.wait_idle();
    const std::string name(quality);
    figures.insert({{name + "_seconds", clock.seconds() / double(times.size())},
                    {name + "_p99_seconds", percentile(times, 0.99)},
                    {name + "_triangles", triangles}});
  }
  return figures;
}

// A medium frame of level ground at night, with one lamp in view and with a thousand, drawn in turn.
Figures lamps(const Setting& setting) {
  const std::unique_ptr<Gpu> device = Gpu::open_best();
  MeshArena arena(*device);
  Renderer renderer(*device, arena, Quality::medium);
  JobPool jobs(1);
  Figures figures = {{"1_seconds", HUGE_VAL}, {"1000_seconds", HUGE_VAL}};
  for (const int count : {1, 1000, 1, 1000}) {
    Terrain terrain(make_parts(scenes::ball(setting.terrain, 3400)));
    const Vec3 middle = scenes::ground_at(terrain.parts(), {10, 20});
    const LocalFrame frame = LocalFrame::at(middle);
    for (int i = 0; i < count; ++i) {
      const Vec3 place = middle + frame.bearing(137.5 * i) * (2 * std::sqrt(i));
      terrain.apply(resolve(terrain, {Tool::paint, Shape::sphere, up_at(place) * 3399.5, 0.9, Material::lamp}));
    }
    const Pose pose = {middle + frame.up * 12.0 - frame.north * 40.0, frame.north};
    MeshScheduler meshes(terrain, jobs, arena);
    const Scene scene = {.parts = &terrain.parts(),
                         .meshes = &meshes,
                         .camera = {pose.position, pose.gaze(radians(-20)), pose.right()},
                         .sun_longitude = sun_longitude_at({10, 20}, 23)};
    meshes.settle(renderer.detail_for(scene, 720));
    double& best = figures[std::to_string(count) + "_seconds"];
    best = std::min(best, best_seconds(8, [&] {
                      renderer.draw(scene, 1280, 720);
                      device->wait_idle();
                    }));
  }
  return figures;
}

}  // namespace terrella::bench
