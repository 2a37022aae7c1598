#include "ui/snapshot.hpp"

#include "base/stopwatch.hpp"
#include "render/renderer.hpp"
#include "sim/walker.hpp"
#include "ui/play/cameras.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

struct Offscreen {
  Offscreen(const DeviceInfo& device, Quality quality) : gpu(device), arena(gpu), renderer(gpu, arena, quality) {}

  Gpu gpu;
  MeshArena arena;
  Renderer renderer;
};

Scene compose(Terrain& terrain, const SnapshotRequest& request) {
  const Generator& generator = terrain.generator();
  const ViewRequest& view = request.view;
  const Spawn spawn = view.place ? Spawn{view.place->lat_lon, 0} : generator.find_spawn();
  const Place place = view.place.value_or(Place{spawn.lat_lon, std::nullopt});
  const LocalFrame frame = LocalFrame::at(place.lat_lon);
  const Pose pose = {frame.up, frame.bearing(view.heading.value_or(request.from_orbit ? 0 : spawn.heading))};
  const double pitch = radians(view.pitch.value_or(request.from_orbit ? -90 : -4));

  Scene scene = {.palette = &terrain.palette()};
  if (place.height) {
    scene.camera = camera_at(locate(terrain, place), pose, pitch);
  } else if (request.from_orbit) {
    scene.camera = orbit_camera(generator, pose, double(view.width) / view.height);
    scene.camera.ahead = pose.gaze(pitch);
  } else {
    Vec3 feet = find_standing_room(terrain, locate(terrain, place));
    if (generator.is_sea(feet)) feet = frame.up * generator.radius();
    scene.camera = camera_at(feet + frame.up * Walker::eye_height, pose, pitch);
  }
  scene.parts = &terrain.parts();
  scene.sun_longitude = sun_longitude_at(place.lat_lon, view.hour.value_or(9.5));
  scene.open_sky = open_sky_at(terrain, scene.camera.position);
  scene.lamp = request.lamp;
  scene.mask = request.mask;
  return scene;
}

}  // namespace

Snapshot take_snapshot(World& world, const SnapshotRequest& request, JobPool& jobs) {
  Terrain& terrain = WorldState::of(world).terrain();
  Scene scene = compose(terrain, request);
  std::unique_ptr<Offscreen> graphics;
  open_first_device(list_devices(), request.view.device, [&](const DeviceInfo& device) {
    graphics = std::make_unique<Offscreen>(device, request.view.quality.value_or(Quality::medium));
  });
  auto& [gpu, arena, renderer] = *graphics;
  const Stopwatch clock;
  MeshScheduler meshes(terrain, jobs, arena);
  meshes.settle(renderer.detail_for(scene, request.view.height));
  const double load_seconds = clock.seconds();
  scene.meshes = &meshes;
  Picture picture = renderer.capture(scene, request.view.width, request.view.height);
  const auto [triangles, chunks, draw_calls] = renderer.statistics();
  return {std::move(picture),
          triangles,
          chunks,
          draw_calls,
          arena.bytes_in_use(),
          load_seconds,
          clock.seconds() - load_seconds,
          &gpu.properties().deviceName[0]};
}

}  // namespace terrella
