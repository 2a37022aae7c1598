#include "net/interest/liquid_feed.hpp"

#include "store/compression.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

constexpr double update_seconds = 0.2;
// In cells: within the first, a piece may be in every update; the eye may move by the second before all is looked over.
constexpr double close_range = 48;
constexpr double furthest_stroll = 128;

}  // namespace

LiquidFeed::LiquidFeed(WorldState& world, double bytes_per_second)
    : world_(world),
      budget_(std::min(bytes_per_second, most_bytes_per_second),
              std::min(bytes_per_second, most_bytes_per_second) * 1.2 * update_seconds) {}

std::vector<LiquidFeed::Due> LiquidFeed::compare(const Vec3& eye, double now, LiquidUpdate::Pieces& gone) {
  // Each may have to be read from the disk.
  constexpr int most_new_areas = 4;
  const Lattice& lattice = world_.lattice();
  LiquidStore& store = world_.liquids().store();
  std::map<ChunkKey, Copy> kept;
  std::vector<Due> due;
  int new_areas = 0;
  std::size_t count = 0;
  for (const auto& [area, changes] : store.areas_in_sight(lattice, eye)) {
    if (count > LiquidStore::most_in_sight) break;
    auto old = copies_.extract(area);
    if (!world_.terrain().edits().is_at_hand(area)) {
      if (old) kept.insert(std::move(old));
      whole_at_.reset();
      continue;
    }
    if (!old && ++new_areas > most_new_areas) {
      whole_at_.reset();
      continue;
    }
    Copy& copy = old ? kept.insert(std::move(old)).position->second : kept[area];
    if (copy.changes != changes) {
      const std::map<ChunkKey, PieceLayer::Piece>& pieces = store.pieces_in(area);
      std::erase_if(copy.pieces, [&](const auto& held) {
        if (!pieces.contains(held.first)) gone.emplace_back(WireKey{held.first}, Bytes());
        return !pieces.contains(held.first);
      });
      copy.changes = changes;
      for (const auto& [key, piece] : pieces) {
        const auto [entry, is_new] = copy.pieces.try_emplace(key);
        Held& held = entry->second;
        if (is_new) held.centre = lattice.bounds(key).centre;
        if (held.hash == piece.hash) continue;
        const double wait =
            update_seconds * std::max(glm::distance(held.centre, eye) / (close_range * lattice.cell_size()), 1.0);
        if (now - held.sent_at > 0.9 * wait) due.push_back({(now - held.sent_at) / wait, key, &held});
        copy.changes.reset();
        whole_at_.reset();
      }
    }
    count += copy.pieces.size();
  }
  for (const auto& [area, copy] : std::exchange(copies_, std::move(kept))) {
    for (const auto& [key, held] : copy.pieces) gone.emplace_back(WireKey{key}, Bytes());
  }
  return due;
}

std::optional<LiquidUpdate> LiquidFeed::take_update(const Vec3& eye, double now) {
  if (now - looked_at_ < 0.99 * update_seconds) return std::nullopt;
  looked_at_ = now;
  LiquidUpdate update;
  if (NatureRecord nature = world_.nature().in_force(); nature != nature_) {
    update.nature = {nature.rules, nature.liquids};
    nature_ = std::move(nature);
  }
  LiquidStore& store = world_.liquids().store();
  const bool is_whole = whole_at_ && whole_at_->first == store.hash() &&
                        glm::distance(whole_at_->second, eye) < furthest_stroll * world_.lattice().cell_size();
  if (!is_whole && budget_.available(now) > 0 && !(store.empty() && copies_.empty())) {
    whole_at_ = {store.hash(), eye};
    LiquidUpdate::Pieces pieces;
    std::vector<Due> due = compare(eye, now, pieces);
    std::ranges::sort(due, std::greater(), &Due::lateness);
    double room = std::min(budget_.available(now) / packing_, LiquidUpdate::largest_unpacked / 4.0);
    for (auto next = due.begin(); next != due.end() && room > 0; ++next) {
      const PieceLayer::Piece& piece = store.pieces_in(next->key.ancestor(area_level)).at(next->key);
      pieces.emplace_back(WireKey{next->key}, *piece.bytes);
      *next->held = {next->held->centre, piece.hash, now};
      room -= double(piece.bytes->size());
    }
    if (!pieces.empty()) {
      const Bytes raw = to_bytes(pieces);
      update.pieces = compress(raw);
      packing_ = std::lerp(packing_, double(update.pieces.size()) / double(raw.size()), 0.5);
      budget_.charge(now, double(update.pieces.size()));
    }
  }
  return update != LiquidUpdate() ? std::optional(std::move(update)) : std::nullopt;
}

bool receive(WorldState& world, const LiquidUpdate& update) {
  if (update.nature) world.nature().receive({update.nature->first, update.nature->second});
  if (update.pieces.empty()) return true;
  const std::optional<Bytes> raw = decompress(update.pieces, LiquidUpdate::largest_unpacked);
  std::optional<LiquidUpdate::Pieces> pieces = raw ? from_bytes<LiquidUpdate::Pieces>(*raw) : std::nullopt;
  return pieces && std::ranges::all_of(*pieces, [&world](auto& piece) {
           return world.liquids().receive(piece.first.key, std::move(piece.second));
         });
}

}  // namespace terrella
