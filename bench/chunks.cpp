// Generating and meshing the chunks of a slab around the spawn.

#include <memory>

#include "base/job_pool.hpp"
#include "bench.hpp"
#include "mesh/chunk_job.hpp"

namespace terrella::bench {
namespace {

// The chunks whose middles lie in a slab so wide and 240 m thick. It bends with the planet, and the mean height of the
// ground is half way up it.
std::vector<ChunkKey> slab_of(const PlanetParts& parts, double width) {
  constexpr double half_height = 120;
  const Vec3 spawn = spawn_on(parts);
  const LocalFrame frame = LocalFrame::at(spawn);
  constexpr int probes = 16;
  double middle = 0;
  for_each_row(probes, [&](int east, int north) {
    const Vec3 aside = (frame.east * (east + 0.5) + frame.north * (north + 0.5)) / double{probes};
    const Vec3 point = spawn + (aside - (frame.east + frame.north) / 2.0) * width;
    middle += glm::length(scenes::ground_at(parts, lat_lon_of(point))) / (probes * probes);
  });
  std::vector<ChunkKey> keys = parts.lattice().chunks_within({frame.up * middle, 0.75 * width + half_height});
  std::erase_if(keys, [&](const ChunkKey& key) {
    const Vec3 centre = parts.lattice().bounds(key).centre;
    const double aside = std::max(std::abs(glm::dot(centre, frame.east)), std::abs(glm::dot(centre, frame.north)));
    return aside > width / 2 || std::abs(glm::length(centre) - middle) > half_height;
  });
  return keys;
}

// The best times for meshing each chunk that has a surface, with its seams and without.
class MeshingTrial {
 public:
  explicit MeshingTrial(const Setting& setting) : parts_(make_parts(setting.planet())) {
    const PlanetParts& parts = *parts_;
    for (const ChunkKey& key : slab_of(parts, 160 * std::sqrt(setting.scale))) {
      if (parts.generator().classify(key) != Filling::mixed) continue;
      gather(key);
      if (!parts.mesher().mesh(key, *block_, nullptr).empty()) chunks_.push_back({key});
    }
  }

  std::size_t size() const { return chunks_.size(); }

  void time(std::size_t number) {
    Timed& chunk = chunks_[number];
    gather(chunk.key);
    for (const std::size_t part : {0U, 1U}) {
      const auto mesh = [&] { return parts_->mesher().mesh(chunk.key, *block_, part == 0 ? parent_.get() : nullptr); };
      chunk.triangles[part] = double(mesh().indices.size()) / 3;
      chunk.seconds[part] = std::min(chunk.seconds[part], best_seconds(2, [&] { keep(mesh()); }));
    }
  }

  void report(const std::string& prefix, Figures& figures) const {
    for (const Timed& chunk : chunks_) {
      for (const std::size_t part : {0U, 1U}) {
        const std::string name = prefix + (part == 0 ? "" : "body_");
        figures[name + "seconds"] += chunk.seconds[part];
        figures[name + "triangles"] += chunk.triangles[part];
      }
    }
  }

 private:
  struct Timed {
    ChunkKey key;
    std::array<double, 2> seconds = {HUGE_VAL, HUGE_VAL};
    std::array<double, 2> triangles{};
  };

  void gather(const ChunkKey& key) {
    parts_->generator().generate(parts_->lattice().mesh_region(key), *block_);
    parts_->generator().generate(parts_->lattice().seam_region(key), *parent_);
  }

  std::shared_ptr<const PlanetParts> parts_;
  std::unique_ptr<Block> block_ = std::make_unique<Block>();
  std::unique_ptr<Block> parent_ = std::make_unique<Block>();
  std::vector<Timed> chunks_;
};

}  // namespace

Figures generation(const Setting& setting, Preset preset) {
  Planet planet = setting.planet();
  planet.preset = preset;
  auto parts = make_parts(planet);
  const std::vector<ChunkKey> keys = slab_of(*parts, 480 * std::sqrt(setting.scale));
  std::vector<Chunk> chunks(keys.size());
  double best = HUGE_VAL;
  for (int run = 0; run < (setting.scale > 1 ? 1 : 3); ++run) {
    // So that nothing is left in its caches.
    parts = make_parts(planet);
    const double began = thread_seconds();
    std::ranges::transform(keys, chunks.begin(),
                           [&parts](const ChunkKey& key) { return parts->generator().generate_chunk(key); });
    best = std::min(best, thread_seconds() - began);
  }
  std::uint64_t hash = 0;
  for (const Chunk& chunk : chunks) hash += chunk.hash();
  // The hash is for whoever tunes the generator: it must not change.
  return {{"cells", double(keys.size() * chunk_cells)}, {"seconds", best}, {"hash", double(hash % 1'000'000)}};
}

// Each chunk is meshed just after its samples were made, as in a job. The kinds take turns, chunk by chunk, so that a
// slow moment of the machine's falls on both.
Figures meshing(const Setting& setting) {
  constexpr int passes = 5;
  std::array trials = {MeshingTrial({TerrainType::hex, setting.scale}),
                       MeshingTrial({TerrainType::smooth, setting.scale})};
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < std::max(trials[0].size(), trials[1].size()); ++i) {
      for (MeshingTrial& trial : trials) trial.time(i % trial.size());
    }
  }
  Figures figures;
  trials[0].report("hex_", figures);
  trials[1].report("smooth_", figures);
  return figures;
}

Figures threads(const Setting& setting) {
  Terrain terrain(make_parts(setting.planet()));
  std::vector<ChunkJob> work;
  for (const ChunkKey& key : slab_of(terrain.parts(), 240 * std::sqrt(setting.scale))) work.emplace_back(terrain, key);
  const auto seconds_with = [&work](int helpers) {
    JobPool jobs(helpers);
    return best_seconds(1, [&] { jobs.for_each_index(work.size(), [&work](std::size_t i) { keep(work[i].run()); }); });
  };
  double one = HUGE_VAL;
  double two = HUGE_VAL;
  for (int run = 0; run < (setting.scale > 1 ? 2 : 7); ++run) {
    one = std::min(one, seconds_with(0));
    two = std::min(two, seconds_with(1));
  }
  return {{"chunks", double(work.size())}, {"one_seconds", one}, {"two_seconds", two}};
}

}  // namespace terrella::bench
