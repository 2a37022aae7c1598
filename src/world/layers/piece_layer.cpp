#include "world/layers/piece_layer.hpp"

#include <fmt/format.h>

#include "store/codec.hpp"

namespace terrella {

void PieceLayer::set_type(LayerType type) {
  if (totals_.version > type.version) {
    throw Error(
        fmt::format("the world's layer '{}' is newer than this program's (version {}, not {}); upgrade to open it",
                    totals_.name, totals_.version, type.version));
  }
  totals_.version = type.version;
  type_ = std::move(type);
}

PieceLayer::Held& PieceLayer::hold(const ChunkKey& area) {
  auto found = areas_.find(area);
  if (found == areas_.end()) {
    Held loaded;
    loaded.revision = ++revision_;
    const auto add = [&](const ChunkKey& key, std::span<const std::uint8_t> piece) {
      loaded.pieces[key] = {std::make_shared<const Bytes>(piece.begin(), piece.end()),
                            hash_piece(totals_.name, key, piece)};
    };
    if (backing_.store) backing_.store->load_pieces(totals_.name, area, add);
    found = areas_.emplace(area, std::move(loaded)).first;
  }
  found->second.used = true;
  return found->second;
}

const PieceLayer::Area& PieceLayer::area(const ChunkKey& key) {
  // With no store nothing ever leaves memory, so reading must add nothing to it.
  static const Area none;
  return backing_.store || areas_.contains(key) ? hold(key) : none;
}

std::span<const std::uint8_t> PieceLayer::get(const ChunkKey& key) {
  const std::map<ChunkKey, Piece>& pieces = area(key.ancestor(area_level)).pieces;
  const auto found = pieces.find(key);
  return found != pieces.end() ? std::span(*found->second.bytes) : std::span<const std::uint8_t>();
}

bool PieceLayer::can_hold(const ChunkKey& key, std::span<const std::uint8_t> piece) const {
  return key.level == 0 && lattice_.contains(key) &&
         (piece.empty() || !type_ || (piece.size() <= type_->largest_piece && type_->is_sound(piece)));
}

void PieceLayer::replace(const ChunkKey& key, Bytes piece) {
  Held& held = hold(key.ancestor(area_level));
  const std::uint64_t hash = hash_piece(totals_.name, key, piece);
  if (const auto old = held.pieces.extract(key)) totals_.hash -= old.mapped().hash;
  totals_.hash += hash;
  if (!piece.empty()) held.pieces[key] = {std::make_shared<const Bytes>(std::move(piece)), hash};
  held.revision = ++revision_;
  if (backing_.store) {
    held.unsaved.insert(key);
  } else if (held.pieces.empty()) {
    areas_.erase(key.ancestor(area_level));
  }
}

void PieceLayer::put(const ChunkKey& key, Bytes piece) {
  backing_.require_writable();
  backing_.require_held(key);
  if (!type_ || !can_hold(key, piece))
    throw UsageError(fmt::format("{} cannot hold that piece of {} bytes", describe(totals_.name, key), piece.size()));
  replace(key, std::move(piece));
}

bool PieceLayer::receive(const ChunkKey& key, Bytes piece) {
  if (!can_hold(key, piece)) return false;
  constexpr std::size_t overhead = 256;
  const auto cost = [](std::size_t size) { return size > 0 ? size + overhead : 0; };
  mirrored_bytes_ += cost(piece.size()) - cost(get(key).size());
  replace(key, std::move(piece));
  return mirrored_bytes_ <= most_mirrored;
}

void PieceLayer::take_unsaved(std::uint64_t number, SaveBatch& batch) {
  const std::string name = "pieces of " + totals_.name;
  bool has_changed = false;
  for (auto& [area_key, held] : areas_) {
    if (held.unsaved.empty()) continue;
    held.batch = number;
    for (const ChunkKey& key : std::exchange(held.unsaved, {})) {
      const auto found = held.pieces.find(key);
      const auto bytes = found != held.pieces.end() ? found->second.bytes : std::make_shared<const Bytes>();
      batch.put(name, key, [layer = totals_.name, key, bytes](StoreWriter& to) { to.put_piece(layer, key, *bytes); });
    }
    has_changed = true;
  }
  if (!has_changed) return;
  if (!backing_.is_shared())
    return batch.put(name, "totals", [totals = totals_](StoreWriter& to) { to.put_layer_totals(totals); });
  const LayerTotals added = {totals_.name, totals_.version, totals_.hash - std::exchange(merged_hash_, totals_.hash)};
  batch.add([added](StoreMerger& to) { to.add_to_layer(added); });
}

std::map<ChunkKey, PieceLayer::Piece> PieceLayer::pieces_in_memory() const {
  std::map<ChunkKey, Piece> all;
  for (const auto& [key, held] : areas_) all.insert(held.pieces.begin(), held.pieces.end());
  return all;
}

void PieceLayer::reread(const ChunkKey& region) {
  absl::erase_if(areas_, [&region](const auto& entry) { return region_of(entry.first) == region; });
}

void PieceLayer::add_others_hash(std::uint64_t hash) {
  totals_.hash += hash;
  merged_hash_ += hash;
}

void PieceLayer::forget_saved(std::uint64_t number) {
  absl::erase_if(areas_, [number](auto& entry) {
    Held& held = entry.second;
    return !std::exchange(held.used, false) && held.unsaved.empty() && held.batch <= number;
  });
}

void PieceLayer::check(WorldStore& store, WorldCheck& found) const {
  const std::size_t faults_before = found.faults.size();
  std::uint64_t sum = 0;
  store.verify_pieces(totals_.name, found.faults, [&](const ChunkKey& key, std::span<const std::uint8_t> piece) {
    sum += hash_piece(totals_.name, key, piece);
    if (!can_hold(key, piece)) found.faults.push_back(describe(totals_.name, key) + " is malformed");
  });
  for (const LayerTotals& stored : store.load_layers()) {
    if (stored.name == totals_.name && stored.hash != sum && found.faults.size() == faults_before)
      found.faults.push_back(fmt::format("a piece of its layer '{}' is missing", totals_.name));
  }
}

}  // namespace terrella
