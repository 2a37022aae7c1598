#include "terrain/chunk_streamer.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Chunks that were loaded on demand, away from every viewer, are swept out once there are this many.
constexpr std::size_t stray_limit = 256;

}  // namespace

void ChunkStreamer::update(std::span<const Sphere> viewers) {
  while (const std::optional<Made> made = made_->take()) {
    if (pending_.erase(made->key) != 0) terrain_.load(made->key, made->chunk);
  }
  if (needs_plan(viewers)) plan(viewers);
}

bool ChunkStreamer::needs_plan(std::span<const Sphere> viewers) const {
  const double slack = terrain_.kind().cell_size() * chunk_size / 4;
  return terrain_.loaded().size() > planned_size_ + stray_limit ||
         !std::ranges::equal(viewers, planned_for_, [slack](const Sphere& a, const Sphere& b) {
           return a.radius == b.radius && glm::distance(a.centre, b.centre) < slack;
         });
}

void ChunkStreamer::plan(std::span<const Sphere> viewers) {
  const TerrainKind& kind = terrain_.kind();
  const double chunk_width = kind.cell_size() * chunk_size;
  absl::flat_hash_set<ChunkKey> kept;
  for (const Sphere& viewer : viewers) {
    // High in the air there is nothing to load, and the viewer is moving fast.
    if (terrain_.clearance(viewer.centre, viewer.radius) >= viewer.radius) continue;
    // Keeping a little more than is wanted stops a viewer who paces from loading the same chunks again and again.
    for (const ChunkKey& key : kind.chunks_within({viewer.centre, viewer.radius + chunk_width / 2})) {
      kept.insert(key);
      if (terrain_.loaded().find(key) != nullptr || pending_.contains(key)) continue;
      const double distance = kind.bounds(key).distance_to(viewer.centre);
      if (distance > viewer.radius) continue;
      const std::weak_ptr ticket = pending_[key] = std::make_shared<const ChunkKey>(key);
      jobs_.submit(std::max(distance, 0.0) / chunk_width, [ticket, made = made_, shared = terrain_.shared_kind()] {
        if (const auto wanted = ticket.lock()) made->post({*wanted, shared->generate(*wanted)});
      });
    }
  }
  terrain_.unload_if([&kept](const ChunkKey& key) { return !kept.contains(key); });
  absl::erase_if(pending_, [&kept](const auto& entry) { return !kept.contains(entry.first); });
  planned_for_.assign(viewers.begin(), viewers.end());
  planned_size_ = terrain_.loaded().size() + pending_.size();
}

}  // namespace terrella
