#include "ui/snapshot.hpp"

#include "base/stopwatch.hpp"
#include "render/renderer.hpp"
#include "sim/walker.hpp"
#include "ui/play/cameras.hpp"
#include "ui/play/models.hpp"
#include "ui/play/surroundings.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

struct Offscreen {
  Offscreen(const DeviceInfo& device, Quality quality) : gpu(device), arena(gpu), renderer(gpu, arena, quality) {}

  Gpu gpu;
  MeshArena arena;
  Renderer renderer;
};

Scene compose(WorldState& world, const SnapshotRequest& request) {
  Terrain& terrain = world.terrain();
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
    feet += frame.up * world.liquids().at(feet).depth;
    if (generator.is_sea(feet) && !world.nature().rules().flow) feet = frame.up * generator.radius();
    scene.camera = camera_at(feet + frame.up * Walker::eye_height, pose, pitch);
  }
  scene.parts = &terrain.parts();
  scene.sun_longitude = sun_longitude_at(place.lat_lon, view.hour.value_or(9.5));
  scene.lamp = request.lamp;
  scene.mask = request.mask;
  scene.figures = request.figures;
  return scene;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The clock and the sun move on as they do in play, so shadows are drawn again as often.
void time_frames(Renderer& renderer, Scene scene, const SnapshotRequest& request, Snapshot& snapshot) {
  constexpr double day_seconds = 24 * 60;
  std::vector<double> frames;
  std::array<std::vector<double>, pass_names.size()> passes;
  for (int frame = 0; frame < request.frames; ++frame) {
    scene.time += tick_seconds;
    scene.sun_longitude -= 360 * tick_seconds / day_seconds;
    const Stopwatch clock;
    renderer.draw(scene, request.view.width, request.view.height);
    renderer.finish();
    frames.push_back(clock.seconds());
    for (std::size_t i = 0; i < passes.size(); ++i)
      passes[i].push_back(renderer.pass_seconds().value_or(PassSeconds())[i]);
  }
  snapshot.frame_seconds = median_of(frames);
  std::ranges::transform(passes, snapshot.pass_seconds.begin(), median_of);
}

}  // namespace

Picture draw_model(const AnimatedModel& model, std::optional<std::size_t> clip, double seconds,
                   const ViewRequest& view) {
  World world({.terrain = TerrainType::smooth, .preset = Preset::ball, .radius = 400});
  const auto [low, high] = model.bounds(clip, seconds);
  // It is made to fit a sphere 2 m across, a little above the ground, and is seen from its front and to one side.
  const LocalFrame frame = LocalFrame::at(LatLon());
  Figure figure = {ModelData::of(model), EntityAxes::of({frame.up, frame.bearing(60)}),
                   2 / std::max(glm::distance(low, high), 1e-30)};
  const Vec3 middle = frame.up * (world.planet().radius + 1.2);
  figure.axes.origin =
      middle - figure.axes.direction(glm::dmat3(figure.model->to_entity) * ((low + high) / 2.0)) * figure.scale;
  if (clip) figure.moments.push_back({*clip, float(seconds)});
  SnapshotRequest request = {.view = view, .figures = {figure}};
  request.view.place = Place{lat_lon_of(middle + frame.east * 1.9), 1.2 + 0.55};
  std::tie(request.view.heading, request.view.pitch, request.view.hour) = std::tuple(270, -16, 9);
  JobPool jobs(JobPool::hardware_threads() - 1);
  return take_snapshot(world, request, jobs).picture;
}

Snapshot take_snapshot(World& world, const SnapshotRequest& request, JobPool& jobs) {
  Terrain& terrain = WorldState::of(world).terrain();
  Scene scene = compose(WorldState::of(world), request);
  std::unique_ptr<Offscreen> graphics;
  open_first_device(list_devices(), request.view.device, [&](const DeviceInfo& device) {
    graphics = std::make_unique<Offscreen>(device, request.view.quality.value_or(Quality::medium));
  });
  auto& [gpu, arena, renderer] = *graphics;
  const Stopwatch clock;
  MeshScheduler meshes(terrain, jobs, arena);
  Surroundings surroundings(WorldState::of(world), meshes);
  surroundings.update_liquids(scene.camera.position, 0, HUGE_VAL);
  meshes.settle(renderer.detail_for(scene, request.view.height));
  surroundings.describe(scene, HUGE_VAL);
  for (const auto& [number, flight] : WorldState::of(world).loose_ground().flights().all()) {
    const EntityAxes axes = EntityAxes{flight.motion.position}.turned({flight.motion.turn});
    if (auto model = piece_model(terrain, flight.piece.look)) scene.figures.push_back({std::move(model), axes});
  }
  const double load_seconds = clock.seconds();
  scene.meshes = &meshes;
  Picture picture = renderer.capture(scene, request.view.width, request.view.height);
  const Renderer::Statistics drawn = renderer.statistics();
  Snapshot snapshot = {std::move(picture),
                       drawn.triangles,
                       drawn.chunks,
                       drawn.draw_calls,
                       arena.bytes_in_use(),
                       load_seconds,
                       clock.seconds() - load_seconds,
                       &gpu.properties().deviceName[0]};
  if (request.frames > 0) time_frames(renderer, scene, request, snapshot);
  return snapshot;
}

}  // namespace terrella
