// A game's entities in their thousands: drawn, finding their way, and asleep.

#include <cstdlib>
#include <random>
#include <terrella/dweller/cells.hpp>

#include "bench.hpp"
#include "render/renderer.hpp"
#include "session/local_session.hpp"
#include "support/scratch_folder.hpp"
#include "support/site.hpp"
#include "ui/play/visible_entities.hpp"

namespace terrella::bench {
namespace {

struct Keepsake {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

// The main thread's CPU time in each frame, with so many foxes in view that all move and blend two clips.
std::vector<double> frames_with_foxes(const Setting& setting, const AnimatedModel& fox, int count) {
  Game game;
  const Model model = game.add_animated_model("fox", fox);
  game.add_system("trot", [](Simulation& simulation) {
    for (auto [entity, pose, animation] : simulation.registry().view<Pose, ModelAnimation>().each())
      pose.move_to(pose.position + pose.forward * 0.02);
  });
  World world(scenes::ball(setting.terrain, 3400));
  JobPool jobs(1);
  LocalSession session(game, world, jobs, "pilot");
  const Site site(world);
  for (int i = 0; i < count; ++i) {
    make_entity(session.simulation(), Pose::at(site(i % 32 - 16, 40 + i / 32.0)), Appearance{model, 0.012F},
                ModelAnimation{.clip = "Walk", .second_clip = "Run", .blend = float(i % 10) / 10});
  }
  const std::unique_ptr<Gpu> device = Gpu::open_best();
  MeshArena arena(*device);
  Renderer renderer(*device, arena, Quality::low);
  MeshScheduler meshes(session.state().terrain(), jobs, arena);
  const Pose eye = Pose::at(site(0, 0, 6));
  std::vector<double> times;
  for (int frame = 0; frame < 220; ++frame) {
    const double start = thread_seconds();
    session.advance(tick_seconds, {});
    Scene scene = {.parts = &session.state().terrain().parts(),
                   .meshes = &meshes,
                   .camera = {eye.position, eye.forward, eye.right()}};
    std::vector<WorldText> labels;
    show_entities(session, tick_seconds, false, scene, labels);
    renderer.draw(scene, 160, 90);
    if (frame >= 20) times.push_back(thread_seconds() - start);
    if (renderer.statistics().figure_triangles != fox.triangles() * std::size_t(count))
      throw Error("not every fox was drawn");
  }
  device->wait_idle();
  return times;
}

}  // namespace

Figures creatures(const Setting& setting) {
  const char* data = std::getenv("TERRELLA_TEST_DATA");
  if (data == nullptr) throw UsageError("this needs TERRELLA_TEST_DATA");
  const AnimatedModel fox = AnimatedModel::read(std::filesystem::path(data) / "gltf/Fox.glb");
  const std::vector<double> times = frames_with_foxes(setting, fox, int(1000 * setting.scale));
  return {{"median_seconds", percentile(times, 0.5)},
          {"p99_seconds", percentile(times, 0.99)},
          {"empty_seconds", percentile(frames_with_foxes(setting, fox, 0), 0.5)}};
}

// They start all around a tower, and twice a second there is an edit: by turns among them, and far away.
Figures chasers(const Setting& setting, bool dwell) {
  World world(setting.planet());
  Simulation simulation(Game(), world);
  const entt::entity player = simulation.add_player("quarry");
  const Vec3 foot = position_of(simulation, player);
  const LocalFrame frame = LocalFrame::at(foot);
  const auto ground = [&](double heading, double distance) {
    return world.ground_at(foot + frame.bearing(heading) * distance).value_or(Hit()).position;
  };
  for (const double height : {1.0, 3.0}) world.apply({Tool::build, Shape::cylinder, foot + frame.up * height, 2});
  simulation.teleport(player, Pose::at(foot));
  std::vector<entt::entity> pack;
  for (int i = 0; i < 200 * setting.scale; ++i) {
    pack.push_back(make_entity(simulation, Pose::at(ground(137.5 * i, 15 + i % 20)), Walker(), Input()));
    simulation.set_dwelling(pack.back(), dwell);
  }
  run_for(simulation, 1);
  for (const entt::entity chaser : pack) simulation.registry().emplace<Route>(chaser, Route::after(player, 1.5));
  std::vector<double> times;
  for (int tick = 0; tick < 30 * ticks_per_second; ++tick) {
    if (tick % 30 == 29) world.apply({.centre = ground(tick * 7.0, tick % 60 == 29 ? 9 : 900), .radius = 1});
    const double start = thread_seconds();
    simulation.tick();
    times.push_back(thread_seconds() - start);
  }
  const auto near = std::ranges::count_if(
      pack, [&](entt::entity chaser) { return glm::distance(position_of(simulation, chaser), foot) < 14; });
  return {{"median_seconds", percentile(times, 0.5)},
          {"p99_seconds", percentile(times, 0.99)},
          {"worst_seconds", percentile(times, 1)},
          {"near", double(near)}};
}

// A hundred are by the spawn, and the rest are spread over an Earth.
Figures sleepers(const Setting& setting) {
  const ScratchFolder folder;
  Game game;
  game.save<Keepsake>("keepsake");
  const Stopwatch making;
  {
    World world = World::create(folder / "w", scenes::earthlike(setting.terrain, scenes::earth_radius));
    Simulation simulation(game, world);
    const Vec3 spawn = position_of(simulation, simulation.add_player("pilot"));
    std::mt19937_64 dice(1);
    std::normal_distribution normal;
    for (int i = 0; i < 1e6 * setting.scale; ++i) {
      const Vec3 way = glm::normalize(Vec3(normal(dice), normal(dice), normal(dice)));
      make_entity(simulation, Keepsake{i}, Pose::at(i < 100 ? spawn + way * 20.0 : way * scenes::earth_radius));
      while (i % 20'000 == 19'999 && simulation.registry().view<Keepsake>().size() > 1000) simulation.tick();
      if (i % 20'000 == 19'999) world.save();
    }
  }
  Figures figures = {{"making_seconds", making.seconds()},
                     {"file_bytes", double(std::filesystem::file_size(folder / "w"))}};
  const Stopwatch opening;
  World world = World::open(folder / "w");
  Simulation simulation(game, world);
  simulation.add_player("pilot");
  figures["opening_seconds"] = opening.seconds();
  figures["awake"] = double(simulation.registry().view<Keepsake>().size());
  figures["stored"] = double(world.info().entities);
  run_for(simulation, 1);
  figures["second_seconds"] = best_seconds(10, [&] {
    run_for(simulation, 1);
    world.save();
  });
  return figures;
}

}  // namespace terrella::bench
