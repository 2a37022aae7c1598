#include "mesh/sample_cache.hpp"

namespace terrella {
namespace {

// In seconds.
constexpr double round_interval = 0.25;
constexpr double kept_after_edit = 10;

}  // namespace

NaturalSamples SampleCache::find(const ChunkKey& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() ? found->second.samples : NaturalSamples();
}

void SampleCache::fill(Entry& entry, NaturalSamples samples) {
  const std::size_t after = bytes_ - entry.samples.bytes() + samples.bytes();
  if (after <= bytes_ || after > most_bytes) return;
  bytes_ = after;
  entry.samples = std::move(samples);
}

void SampleCache::keep(const ChunkKey& key, NaturalSamples samples) {
  Entry& entry = entries_[key];
  entry.expires = now_ + kept_after_edit;
  fill(entry, std::move(samples));
}

// Chunks so near have no coarser neighbour, and so need no seams.
void SampleCache::want(const DetailTree::Node& node, double rank) {
  const auto [entry, is_new] = entries_.try_emplace(node.key);
  entry->second.expires = std::max(entry->second.expires, now_ + 2 * round_interval);
  if (!is_new) return;
  orders_.place(node.key, rank, [parts = terrain_.shared_parts(), filling = node.filling](const ChunkKey& key) {
    Block block;
    parts->generator().generate(parts->lattice().mesh_region(key), block);
    return NaturalSamples{filling, std::make_shared<const PackedBlock>(block)};
  });
}

void SampleCache::update(const DetailTree& tree, DetailViews views, double elapsed) {
  orders_.collect([this](const ChunkKey& key, NaturalSamples samples) { fill(entries_[key], std::move(samples)); });
  now_ += elapsed;
  if (now_ < next_round_) return;
  next_round_ = now_ + round_interval;
  // Missing meshes matter more, so these jobs rank with those a few chunks further out.
  for (const DetailView& view : jobs_.has_threads() ? views : DetailViews()) {
    tree.for_each_finest({view.eye, warm_range * terrain_.lattice().cell_size()}, [&](const DetailTree::Node& node) {
      if (node.near_edits) terrain_.edits().prepare(node.key);
      if (node.ready && (node.mesh || node.filling == Filling::mixed)) want(node, DetailTree::rank(node, views) + 3);
    });
  }
  absl::erase_if(entries_, [this](const auto& item) {
    if (item.second.expires >= now_) return false;
    bytes_ -= item.second.samples.bytes();
    orders_.cancel(item.first);
    return true;
  });
}

}  // namespace terrella
