// What a player's machine does, in real time.

#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <random>

#include "stage.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella::bench {
namespace {

// Picks places evenly over a disc, the same in every run.
class Scatter {
 public:
  explicit Scatter(std::uint64_t seed) : engine_(seed) {}

  Vec3 within(double radius, const Vec3& middle) {
    const double distance = radius * std::sqrt(unit_(engine_));
    return middle + LocalFrame::at(middle).bearing(360 * unit_(engine_)) * distance;
  }

 private:
  std::mt19937_64 engine_;
  std::uniform_real_distribution<double> unit_;
};

Vec3 natural_ground(const PlanetParts& parts, const Vec3& point, double above = 0) {
  return scenes::ground_at(parts, lat_lon_of(point), above);
}

// So many thousand strokes from earlier play, within a kilometre.
void store_edits(Stage& stage, double thousands) {
  Scatter scatter(1);
  for (int i = 0; i < int(1000 * thousands); ++i) {
    stage.world().apply(
        {Tool::dig, Shape::sphere, natural_ground(stage.parts(), scatter.within(1000, stage.position())), 2});
    if (i % 1000 == 999) stage.world().save();
  }
}

double resident_bytes() {
  double size = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * double(sysconf(_SC_PAGESIZE));
}

double heap_bytes() {
  const auto heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd);
}

}  // namespace

// The player sprints across country, and digs or builds twenty times a second, anywhere within a tool's reach.
Figures strokes(const Setting& setting) {
  constexpr int frames = 30 * ticks_per_second;
  constexpr double speed = 9;
  Stage stage(setting.planet(), setting.scale);
  store_edits(stage, setting.scale);
  stage.settle();
  for (int frame = 0; frame < ticks_per_second; ++frame, stage.end_frame()) stage.stream();
  const Vec3 start = stage.position();
  Scatter scatter(2);
  std::vector<double> waits;
  double applying = 0;  // How long the stroke whose meshes are awaited took to apply.
  for (int frame = 0; frame < frames || applying > 0; ++frame, stage.end_frame()) {
    stage.move_to(
        natural_ground(stage.parts(), start + LocalFrame::at(start).east * (speed * tick_seconds * frame), 2));
    stage.simulate();
    const std::uint64_t batches = stage.meshes().statistics().edit_batches;
    if (frame % 3 == 0 && applying == 0) {
      const Vec3 centre = natural_ground(stage.parts(), scatter.within(Toolbox::reach, stage.position()));
      const Stopwatch clock;
      const Tally tally = stage.world().apply({frame % 2 == 0 ? Tool::dig : Tool::build, Shape::sphere, centre, 3});
      if (tally.removed != tally.added) applying = clock.seconds();
    }
    stage.stream();
    const MeshScheduler::Statistics after = stage.meshes().statistics();
    if (after.edit_batches != batches && applying > 0) waits.push_back(std::exchange(applying, 0) + after.edit_seconds);
  }
  return {{"median_seconds", percentile(waits, 0.5)}, {"p99_seconds", percentile(waits, 0.99)}};
}

// The arena example's grenades fall all over the ground within 100 m of the player, and so soon in each other's
// craters.
Figures craters(const Setting& setting) {
  constexpr int each_second = 1000;
  constexpr int frames = 15 * ticks_per_second;
  Stage stage(setting.planet(), setting.scale);
  store_edits(stage, setting.scale);

  // Where they land is worked out beforehand, on a copy.
  std::vector<Brush> blasts;
  Terrain copy(make_parts(setting.planet()));
  copy.ignore_coarse_levels();
  for (Scatter scatter(3); blasts.size() < frames * each_second / ticks_per_second;) {
    const Vec3 above = natural_ground(stage.parts(), scatter.within(100, stage.position()), Generator::prop_height);
    const std::optional<RayHit> hit = cast_ray(copy, {above, -up_at(above)}, 1000);
    if (hit)
      copy.apply(
          resolve(copy, blasts.emplace_back(Brush{Tool::dig, Shape::sphere, hit->position + up_at(above) * 0.8, 2.4})));
  }

  stage.settle();
  std::vector<double> work;
  std::vector<double> own_work;
  std::array<std::vector<double>, 3> waits;
  const Stopwatch clock;
  for (std::size_t done = 0; done < blasts.size(); work.push_back(stage.end_frame())) {
    const double began = thread_seconds();
    stage.simulate();
    // A frame that comes late has more to do.
    for (const auto due = std::min(std::size_t(clock.seconds() * each_second), blasts.size()); done < due; ++done)
      stage.world().apply(blasts[done]);
    stage.stream();
    own_work.push_back(thread_seconds() - began);
    waits.at(done * waits.size() / (blasts.size() + 1)).push_back(stage.meshes().statistics().edit_seconds);
  }
  return {{"median_seconds", percentile(work, 0.5)},
          {"p99_seconds", percentile(work, 0.99)},
          {"p99_cpu_seconds", percentile(own_work, 0.99)},
          {"early_wait_seconds", percentile(waits.front(), 0.9)},
          {"late_wait_seconds", percentile(waits.back(), 0.9)}};
}

Figures memory(const Setting& setting) {
  Stage stage(setting.planet(), setting.scale);
  stage.settle();
  for (int frame = 0; frame < 2 * ticks_per_second; ++frame, stage.end_frame()) stage.stream();
  Figures figures = {{"sample_bytes", double(stage.meshes().statistics().sample_bytes)}};
  for (const DrawItem& item : stage.meshes().draw_list()) {
    const MeshArena::Placement& placement = stage.arena().placement(item.mesh);
    std::size_t indices = 0;
    for (const ProtoMesh::Piece& piece : placement.pieces) indices += piece.index_count;
    const std::size_t bytes = placement.size * sizeof(Vertex);
    const std::size_t vertices = (bytes - indices * sizeof(std::uint16_t)) / sizeof(Vertex);
    figures["triangles"] += double(indices) / 3;
    figures["mesh_bytes"] += double(bytes);
    figures["plain_bytes"] += double(vertices * 6 * sizeof(float) + indices * sizeof(std::uint32_t));
  }

  // The allocator's own count takes in every table and header.
  const Sphere ball = {stage.position(), 128 * std::cbrt(setting.scale)};
  const std::vector<ChunkKey> keys = stage.lattice().chunks_within(ball);
  auto terrain = std::make_unique<Terrain>(stage.terrain().shared_parts());
  for (const ChunkKey& key : keys) terrain->chunk(key);
  // What is freed with it, since the generator's own caches change while it fills.
  const double with_it = heap_bytes();
  terrain.reset();
  figures["chunk_bytes"] = with_it - heap_bytes();
  figures["cells"] = double(keys.size() * chunk_cells);
  return figures;
}

// From orbit to the ground of an Earth and back.
Figures flight(const Setting& setting, int trips) {
  constexpr double orbit = 12'000'000;
  Stage stage(scenes::earthlike(setting.terrain, scenes::earth_radius), setting.scale);
  stage.move_to(stage.position() + up_at(stage.position()) * orbit);
  const auto height = [&stage] {
    return glm::length(stage.position()) - glm::length(natural_ground(stage.parts(), stage.position()));
  };
  std::vector<double> streaming;
  std::vector<double> whole;
  const auto frame = [&](const Input& input) {
    stage.simulate(input);
    streaming.push_back(best_seconds(1, [&stage] { stage.stream(); }));
    whole.push_back(stage.end_frame());
  };
  Figures figures;
  for (int trip = 0; trip < trips; ++trip) {
    while (height() > 30) frame({.descend = true, .sprint = true});
    const Stopwatch landed;
    for (frame({}); !stage.meshes().is_settled();) frame({});
    figures["catching_up_seconds"] = std::max(figures["catching_up_seconds"], landed.seconds());
    figures[trip == 0 ? "first_bytes" : "last_bytes"] = resident_bytes();
    while (height() < orbit) frame({.jump = true, .sprint = true});
  }
  figures.insert({{"median_seconds", percentile(streaming, 0.5)},
                  {"p99_seconds", percentile(streaming, 0.99)},
                  {"whole_p99_seconds", percentile(whole, 0.99)}});
  return figures;
}

}  // namespace terrella::bench
