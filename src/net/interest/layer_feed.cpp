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
  // Within the planet, these come outward from the eye.
  for (const ChunkKey& key : lattice_.chunks_within({eye, (range + area_slack) * lattice_.cell_size()})) {
    if (std::ranges::count(near_, key.ancestor(area_level)) == 0) near_.push_back(key.ancestor(area_level));
  }
}

void LayerFeed::add(std::size_t layer, const ChunkKey& key, Bytes piece) {
  update_bytes_ += 16 + piece.size();
  update_.pieces.push_back({std::uint8_t(layer), {key}, std::move(piece)});
}

void LayerFeed::bring_up_to_date(std::size_t layer, const PieceLayer::Area& area, Copy& copy) {
  if (copy.revision == area.revision || update_bytes_ >= bytes_per_update) return;
  std::erase_if(copy.hashes, [&](const auto& held) {
    const bool is_gone = !area.pieces.contains(held.first);
    if (is_gone) add(layer, held.first, {});
    return is_gone;
  });
  for (const auto& [key, piece] : area.pieces) {
    if (update_bytes_ >= bytes_per_update) return;
    if (std::exchange(copy.hashes[key], piece.hash) != piece.hash) add(layer, key, *piece.bytes);
  }
  copy.revision = area.revision;
}

std::optional<LayerUpdate> LayerFeed::take_update(const Vec3& eye) {
  if (layers_.empty()) return std::nullopt;
  look_from(eye);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    const PieceLayer::Area emptied = {.revision = UINT64_MAX};
    const auto is_far = [this](const ChunkKey& area) { return std::ranges::count(near_, area) == 0; };
    for (auto& [area, copy] : copies_[layer]) {
      if (is_far(area)) bring_up_to_date(layer, emptied, copy);
    }
    std::erase_if(copies_[layer], [&](const auto& held) { return is_far(held.first) && held.second.hashes.empty(); });
  }
  for (const ChunkKey& area : near_) {
    for (std::size_t layer = 0; layer < layers_.size(); ++layer)
      bring_up_to_date(layer, layers_[layer]->area(area), copies_[layer][area]);
  }
  update_bytes_ = 0;
  return update_.pieces.empty() ? std::nullopt : std::optional(std::exchange(update_, {}));
}

}  // namespace terrella
