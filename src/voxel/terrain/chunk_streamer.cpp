#include "voxel/terrain/chunk_streamer.hpp"

#include <algorithm>

#include "voxel/terrain/terrain_view.hpp"

namespace terrella {
namespace {

// Chunks that no viewer wants are swept out once there are this many more, an eighth as many as are wanted, and as many
// again as the last sweep found in use.
constexpr std::size_t stray_limit = 32;
// A crowd that moves at once is planned for over several updates.
constexpr int plans_per_update = 2;

}  // namespace

void ChunkStreamer::update(std::span<const Sphere> viewers) {
  pending_.collect([this](const ChunkKey& key, Delivery delivery) { receive(key, std::move(delivery)); });
  for (; plans_.size() > viewers.size(); plans_.pop_back()) release(plans_.back().keys);
  plans_.resize(viewers.size());

  const double slack = terrain_.lattice().cell_size() * chunk_size / 2;
  int planned = 0;
  for (std::size_t tried = 0; tried < viewers.size() && planned < plans_per_update; ++tried) {
    next_ = (next_ + 1) % viewers.size();
    const Sphere& was = plans_[next_].viewer;
    if (was.radius == viewers[next_].radius && glm::distance(was.centre, viewers[next_].centre) < slack) continue;
    release(std::exchange(plans_[next_], plan(viewers[next_])).keys);
    ++planned;
  }
  if (terrain_.loaded().size() + pending_.size() > next_sweep_) {
    terrain_.unload_idle_if([this](const ChunkKey& key) { return !wanted_.contains(key); });
    const std::size_t kept = terrain_.loaded().size() + pending_.size();
    next_sweep_ = kept + stray_limit + wanted_.size() / 8 + (kept - std::min(kept, wanted_.size()));
  }
}

ChunkStreamer::Plan ChunkStreamer::plan(const Sphere& viewer) {
  // High in the air there is nothing to load, and the viewer is moving fast.
  if (TerrainView view(terrain_); view.clearance(viewer.centre, viewer.radius) >= viewer.radius && view.is_complete())
    return {viewer, {}};
  const Lattice& lattice = terrain_.lattice();
  const double chunk_width = lattice.cell_size() * chunk_size;
  Plan made = {viewer, lattice.chunks_within(viewer)};
  for (const ChunkKey& key : made.keys) {
    ++wanted_[key];
    if (terrain_.loaded().find(key) != nullptr || pending_.contains(key)) continue;
    order(key, std::max(lattice.bounds(key).distance_to(viewer.centre), 0.0) / chunk_width);
  }
  return made;
}

void ChunkStreamer::order(const ChunkKey& key, double rank) {
  const EditTree& edits = terrain_.edits();
  pending_.place(key, rank,
                 [rank, parts = terrain_.shared_parts(), archive = edits.lend_archive(), epoch = edits.epoch(),
                  top = edits.peek(key).to_load](const ChunkKey& wanted) {
                   Delivery made = {rank, parts->generator().generate_chunk(wanted), epoch};
                   if (top) made.records = archive->load_path(*top, wanted);
                   made.has_failed = top && made.records.empty();
                   return made;
                 });
}

void ChunkStreamer::receive(const ChunkKey& key, Delivery delivery) {
  if (delivery.has_failed || terrain_.loaded().find(key) != nullptr) return;
  terrain_.edits().adopt(std::move(delivery.records), delivery.epoch);
  if (terrain_.edits().peek(key).to_load) {
    order(key, delivery.rank);
  } else {
    terrain_.load(key, delivery.natural);
  }
}

void ChunkStreamer::release(const std::vector<ChunkKey>& keys) {
  for (const ChunkKey& key : keys) {
    if (--wanted_[key] > 0) continue;
    wanted_.erase(key);
    pending_.cancel(key);
  }
}

}  // namespace terrella
