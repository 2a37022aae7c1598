// Liquids, the check for support, and rigid bodies. Times are the thread's CPU time, on a world that is being saved.

#include <terrella/sim/rigid_bodies.hpp>

#include "bench.hpp"
#include "net/interest/liquid_feed.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella::bench {
namespace {

// Saves come twice in each simulated second, as they do in a game.
double timed_tick(Simulation& simulation) {
  const double start = thread_seconds();
  simulation.tick();
  WorldState::of(simulation.world()).autosave().update(simulation.ticks() % 30 == 0 ? 0 : HUGE_VAL);
  return thread_seconds() - start;
}

Figures spread_of(const std::vector<double>& times) {
  return {{"median_seconds", percentile(times, 0.5)},
          {"p99_seconds", percentile(times, 0.99)},
          {"worst_seconds", percentile(times, 1)}};
}

}  // namespace

// A block of water stands at one end of a dry basin that is three times as long, with a client watching from above it.
Figures dam(const Setting& setting) {
  const ScratchFolder folder;
  World world = World::create(folder / "w", scenes::ball(setting.terrain, 3400));
  const Yard yard(world, {25, 40}, {.flow = true});
  const Vec3 sides = Vec3(50, 50, 40) * std::cbrt(setting.scale);
  for (const double east : {-1.0, 0.0, 1.0}) yard.dig({east * sides.x, 0, -sides.z / 2}, sides + Vec3(4, 0, 0));
  const double cells = yard.pour({-sides.x, 0, -sides.z / 2}, sides);
  world.save();
  Simulation simulation(Game(), world);
  LiquidFeed feed(WorldState::of(world), 1e6);
  std::vector<double> times;
  std::vector<double> bytes;
  while (WorldState::of(world).liquids().is_awake() && times.size() < std::size_t{3600} * ticks_per_second) {
    times.push_back(timed_tick(simulation));
    const double now = double(times.size()) * tick_seconds;
    bytes.resize(std::size_t(now) + 1);
    const double start = thread_seconds();
    if (const auto update = feed.take_update(yard(0, 0, 2), now))
      bytes.back() += double(encode_from_server(*update).size());
    times.back() += thread_seconds() - start;
  }
  Figures figures = spread_of(times);
  figures.insert({{"cells", cells},
                  {"settling_seconds", double(times.size()) * tick_seconds},
                  {"most_bytes", std::ranges::max(bytes)},
                  {"unevenness", std::abs(yard.level(-1.3 * sides.x, 0) - yard.level(1.3 * sides.x, 0))}});

  World dry = World::create(folder / "dry", world.planet());
  dry.set_rules({.flow = true});
  Simulation idle(Game(), dry);
  for (const auto& [name, game] : {std::pair("resting_seconds", &simulation), {"dry_seconds", &idle}}) {
    game->teleport(game->add_player("bather"), Pose::at(yard(0, sides.y)));
    run_for(*game, 2);
    figures[name] = best_seconds(9, [timed = game] { run_for(*timed, 5); }) / (5 * ticks_per_second);
  }
  return figures;
}

// Digs of radius 3 m into the default planet, with the check that follows each timed apart from the stroke and its
// meshes.
Figures support(const Setting& setting) {
  World world(setting.planet());
  WorldState& state = WorldState::of(world);
  const Vec3 spawn = spawn_on(state.parts());
  const LocalFrame frame = LocalFrame::at(spawn);
  world.set_rules({.falling = true});
  const auto block = std::make_unique<Block>();
  double stroking = 0;
  double meshing = 0;
  double checking = 0;
  int strokes = 0;
  for (int i = 0; i < 600 * setting.scale; ++i) {
    const Vec3 centre = world.ground_at(spawn + frame.bearing(137.5 * i) * (2 * std::sqrt(i))).value_or(Hit()).position;
    // A player's surroundings are loaded already.
    world.count(centre, 24);
    const double start = thread_seconds();
    const Brush brush = {.centre = centre, .radius = 3};
    const Edit edit = resolve(state.terrain(), brush);
    state.ground().apply(edit);
    const double dug = thread_seconds();
    for (const ChunkWrites& writes : edit.chunks) {
      state.lattice().lay_out(state.lattice().mesh_region(writes.key), *block);
      state.terrain().gather(*block);
      keep(state.parts().mesher().mesh(writes.key, *block, nullptr));
    }
    const double meshed = thread_seconds();
    const std::uint64_t hash = world.content_hash();
    while (state.loose_ground().is_awake()) state.loose_ground().tick();
    const double checked = thread_seconds();
    const bool frees_nothing = world.content_hash() == hash;
    settle(world);
    if (!frees_nothing) continue;
    stroking += dug - start;
    meshing += meshed - dug;
    checking += checked - meshed;
    ++strokes;
  }
  return {{"brush_seconds", stroking / strokes},
          {"mesh_seconds", meshing / strokes},
          {"check_seconds", checking / strokes},
          {"strokes", strokes}};
}

// Metre boxes on the default planet, each tossed again before it can fall asleep.
Figures bodies(const Setting& setting) {
  World world(setting.planet());
  Simulation simulation(Game(), world);
  const Vec3 spawn = spawn_on(WorldState::of(world).parts());
  const LocalFrame frame = LocalFrame::at(spawn);
  for (int i = 0; i < 500 * setting.scale; ++i) {
    const Vec3 ground =
        world.ground_at(spawn + frame.bearing(137.5 * i) * (1.6 * std::sqrt(i))).value_or(Hit()).position;
    make_entity(simulation, Pose::at(ground + frame.up * 1.5), RigidBody(), RigidMotion());
  }
  std::vector<double> times;
  for (int tick = 0; tick < 20 * ticks_per_second; ++tick) {
    for (auto [entity, motion] : simulation.registry().view<RigidMotion>().each()) {
      if (motion.is_asleep) throw Error("a body fell asleep");
      if ((entt::to_entity(entity) + unsigned(tick)) % 100 != 0 || glm::length(motion.velocity) > 1) continue;
      motion.velocity = frame.up * 4.0 + frame.bearing(tick);
      motion.spin = frame.bearing(3 * tick) * 3.0;
    }
    if (const double seconds = timed_tick(simulation); tick >= ticks_per_second) times.push_back(seconds);
  }
  return spread_of(times);
}

}  // namespace terrella::bench
