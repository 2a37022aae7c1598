#include "net/interest/layer_feed.hpp"

#include <algorithm>

namespace terrella {
namespace {

constexpr std::size_t bytes_per_update = 16 << 10;
// In cells: how far the eye may move before the areas near it are found again.
constexpr double area_slack = 16;

}  // namespace

void LayerFeed::look_from(const Vec3& eye) {
  if (eye_ && glm::distance(eye, *eye_) < area_slack * lattice_.cell_size()) return;
  eye_ = eye;
  near_.clear();
  for (const ChunkKey& key : lattice_.chunks_within({eye, (range + area_slack) * lattice_.cell_size()})) {
    if (std::ranges::count(near_, key.ancestor(area_level)) == 0) near_.push_back(key.ancestor(area_level));
  }
}

void LayerFeed::add(std::size_t layer, const ChunkKey& key, Bytes piece) {
  update_bytes_ += 16 + piece.size();
  update_.pieces.push_back({std::uint8_t(layer), {key}, std::move(piece)});
}

void LayerFeed::remove_missing(std::size_t layer, const PieceLayer::Area& area, Copy& copy) {
  std::erase_if(copy.hashes, [&](const auto& held) {
    const bool is_missing = !area.pieces.contains(held.first);
    if (is_missing) add(layer, held.first, {});
    return is_missing;
  });
}

bool LayerFeed::bring_up_to_date(std::size_t layer, const PieceLayer::Area& area, Copy& copy) {
  const std::optional<ChunkKey> resumed_after = std::exchange(sent_up_to_, std::nullopt);
  if (copy.revision == area.revision) return true;
  copy.revision.reset();
  remove_missing(layer, area, copy);
  for (auto next = resumed_after ? area.pieces.upper_bound(*resumed_after) : area.pieces.begin();
       next != area.pieces.end(); ++next) {
    const auto& [key, piece] = *next;
    if (std::exchange(copy.hashes[key], piece.hash) != piece.hash) add(layer, key, *piece.bytes);
    if (update_bytes_ < bytes_per_update) continue;
    sent_up_to_ = key;
    return false;
  }
  // The pieces that an earlier update went through may have changed since.
  if (!resumed_after) copy.revision = area.revision;
  return true;
}

void LayerFeed::take_back_far_areas() {
  const auto is_far = [this](const ChunkKey& area) { return std::ranges::count(near_, area) == 0; };
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    for (auto& [area, copy] : copies_[layer]) {
      if (!is_far(area) || update_bytes_ >= bytes_per_update) continue;
      copy.revision.reset();
      remove_missing(layer, {}, copy);
    }
    std::erase_if(copies_[layer], [&](const auto& held) { return is_far(held.first) && held.second.hashes.empty(); });
  }
}

std::optional<LayerUpdate> LayerFeed::take_update(const Vec3& eye, RateLimit& budget, double now) {
  if (layers_.empty() || budget.available(now) <= 0) return std::nullopt;
  look_from(eye);
  take_back_far_areas();
  const std::size_t places = near_.size() * layers_.size();
  for (std::size_t visited = 0; visited < places && update_bytes_ < bytes_per_update; ++visited) {
    const ChunkKey& area = near_[turn_ % places / layers_.size()];
    const std::size_t layer = turn_ % layers_.size();
    if (!layers_[layer]->is_at_hand(area) || bring_up_to_date(layer, layers_[layer]->area(area), copies_[layer][area]))
      ++turn_;
  }
  budget.charge(now, double(std::exchange(update_bytes_, 0)));
  return update_.pieces.empty() ? std::nullopt : std::optional(std::exchange(update_, {}));
}

}  // namespace terrella
