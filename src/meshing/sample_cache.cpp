#include "meshing/sample_cache.hpp"

namespace terrella {
namespace {

// In seconds.
constexpr double round_interval = 0.25;
constexpr double kept_after_edit = 10;

}  // namespace

std::shared_ptr<const NaturalSamples> SampleCache::find(const ChunkKey& key) const {
  const auto found = entries_.find(key);
  return found != entries_.end() ? found->second.samples : nullptr;
}

void SampleCache::fill(Entry& entry, std::shared_ptr<const NaturalSamples> samples) {
  if (entry.samples || bytes_ + samples->bytes() > most_bytes) return;
  bytes_ += samples->bytes();
  entry.samples = std::move(samples);
}

void SampleCache::keep(const ChunkKey& key, std::shared_ptr<const NaturalSamples> samples) {
  Entry& entry = entries_[key];
  entry.expires = now_ + kept_after_edit;
  fill(entry, std::move(samples));
}

void SampleCache::want(const ChunkKey& key, double rank) {
  Entry& entry = entries_[key];
  entry.expires = std::max(entry.expires, now_ + 2 * round_interval);
  if (entry.samples || entry.ticket) return;
  entry.ticket = std::make_shared<const ChunkKey>(key);
  jobs_.submit(rank, [ticket = std::weak_ptr(entry.ticket), kind = kind_, mailbox = made_] {
    if (const auto wanted = ticket.lock()) mailbox->post({*wanted, natural_samples(*kind, *wanted)});
  });
}

void SampleCache::update(const DetailTree& tree, DetailViews views, double elapsed) {
  while (std::optional<Made> made = made_->take()) {
    if (const auto found = entries_.find(made->first); found != entries_.end()) fill(found->second, made->second);
  }
  now_ += elapsed;
  if (now_ < next_round_) return;
  next_round_ = now_ + round_interval;
  // Missing meshes matter more, so these jobs rank with those a few chunks further out.
  for (const DetailView& view : jobs_.has_threads() ? views : DetailViews()) {
    tree.for_each_finest({view.eye, warm_range * kind_->cell_size()}, [&](const DetailTree::Node& node) {
      if (node.ready && (node.mesh || node.filling == Filling::mixed))
        want(node.key, DetailTree::rank(node, views) + 3);
    });
  }
  absl::erase_if(entries_, [this](const auto& item) {
    const Entry& entry = item.second;
    if (entry.expires < now_ && entry.samples) bytes_ -= entry.samples->bytes();
    return entry.expires < now_;
  });
}

}  // namespace terrella
