#include "world/liquids/liquid_store.hpp"

namespace terrella {
namespace {

constexpr const char* area_index = "liquids/areas";

struct StoredArea {
  ChunkKey key = {.level = area_level};
  void fields(auto& visit) { visit(key.patch, key.x, key.y, key.z); }
};

// Calls `visit(first cell, count, fill, liquid)` for each run that is not dry. False if the bytes are no piece, whose
// form docs/world-format.md gives.
template <typename Visit>
bool read_runs(std::span<const std::uint8_t> piece, Visit&& visit) {
  LiquidKind kind = LiquidKind::water;
  int next = 0;
  for (std::size_t at = 0; at < piece.size(); at += 2) {
    if (at + 2 > piece.size()) return false;
    const int count = piece[at];
    if (count == 0) {
      if (piece[at + 1] != 0 || at + 2 + sizeof kind > piece.size()) return false;
      std::memcpy(&kind, &piece[at + 2], sizeof kind);
      at += sizeof kind;
    } else if (next + count > chunk_cells || kind == LiquidKind::none) {
      return false;
    } else if (piece[at + 1] != 0) {
      visit(next, count, piece[at + 1], kind);
    }
    next += count;
  }
  return true;
}

}  // namespace

LayerType LiquidStore::layer_type() {
  return {"terrella::liquids", 1, [](std::span<const std::uint8_t> piece) {
            return read_runs(piece, [](int, int, std::uint8_t, LiquidKind) {});
          }};
}

std::uint8_t LiquidStore::slot_of(LiquidKind kind) {
  const auto slot = std::size_t(std::ranges::find(kinds_, kind) - kinds_.begin());
  // Only a faulty server could name so many.
  if (slot == UINT8_MAX) return water_slot;
  if (slot == kinds_.size()) kinds_.push_back(kind);
  return std::uint8_t(slot);
}

const std::map<ChunkKey, std::uint64_t>& LiquidStore::areas() {
  if (!is_loaded_) {
    for (const StoredArea& area : records_.get_as<std::vector<StoredArea>>(area_index)) areas_[area.key] = ++changes_;
  }
  is_loaded_ = true;
  return areas_;
}

std::vector<std::pair<ChunkKey, std::uint64_t>> LiquidStore::areas_in_sight(const Lattice& lattice, const Vec3& eye) {
  constexpr double furthest_cells = 10'000;
  std::multimap<double, std::pair<ChunkKey, std::uint64_t>> near;
  for (const auto& entry : areas()) {
    const double distance = lattice.bounds(entry.first).distance_to(eye);
    if (distance < furthest_cells * lattice.cell_size()) near.emplace(distance, entry);
  }
  std::vector<std::pair<ChunkKey, std::uint64_t>> sorted;
  sorted.reserve(near.size());
  for (const auto& [distance, entry] : near) sorted.push_back(entry);
  return sorted;
}

std::span<const std::uint8_t> LiquidStore::piece(const ChunkKey& key) {
  return !empty() && areas().contains(key.ancestor(area_level)) ? layer_.get(key) : std::span<const std::uint8_t>();
}

std::uint64_t LiquidStore::hash_of(const ChunkKey& key) {
  return has(key) ? pieces_in(key.ancestor(area_level)).at(key).hash : 0;
}

void LiquidStore::read(const ChunkKey& key, LiquidCells& cells) {
  cells = {};
  read_runs(piece(key), [&](int first, int count, std::uint8_t fill, LiquidKind kind) {
    std::fill_n(cells.begin() + first, count, LiquidCell{fill, slot_of(kind)});
  });
}

void LiquidStore::write(const ChunkKey& key, const LiquidCells& cells) {
  constexpr std::size_t longest_run = 255;
  std::array<std::uint8_t, std::size_t{8} * chunk_cells> bytes;
  std::size_t size = 0;
  std::size_t wet_size = 0;
  std::uint8_t slot = water_slot;
  for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
    const LiquidCell cell = cells[first];
    for (const std::size_t limit = std::min(first + longest_run, cells.size()); end < limit && cells[end] == cell;)
      ++end;
    if (cell.fill != 0 && std::exchange(slot, cell.slot) != cell.slot) {
      bytes[size] = bytes[size + 1] = 0;
      std::memcpy(&bytes[size + 2], &kinds_[slot], sizeof(LiquidKind));
      size += 2 + sizeof(LiquidKind);
    }
    bytes[size++] = std::uint8_t(end - first);
    bytes[size++] = cell.fill;
    if (cell.fill != 0) wet_size = size;
  }
  areas();
  layer_.put(key, Bytes(bytes.data(), bytes.data() + wet_size));
  if (!note_change(key)) return;
  const ChunkKey area = key.ancestor(area_level);
  records_.update(area_index, [area, is_wet = areas_.contains(area)](const Bytes& was) {
    auto index = from_bytes<std::vector<StoredArea>>(was).value_or(std::vector<StoredArea>());
    std::erase_if(index, [&area](const StoredArea& stored) { return stored.key == area; });
    if (is_wet) index.insert(std::ranges::lower_bound(index, area, {}, &StoredArea::key), {area});
    return index.empty() ? Bytes() : to_bytes(index);
  });
}

void LiquidStore::reread(const ChunkKey& region) {
  for (auto& [area, changes] : areas_) {
    if (region_of(area) == region) changes = ++changes_;
  }
}

void LiquidStore::receive(const std::string& name, const Bytes& record, const Backing& backing) {
  if (name != area_index) return;
  areas();
  std::map<ChunkKey, std::uint64_t> was = std::exchange(areas_, {});
  for (const auto& [area] : from_bytes<std::vector<StoredArea>>(record).value_or(std::vector<StoredArea>())) {
    if (!backing.holds(area)) areas_[area] = was.contains(area) ? was[area] : ++changes_;
  }
  std::erase_if(was, [&backing](const auto& entry) { return !backing.holds(entry.first); });
  areas_.merge(was);
}

bool LiquidStore::receive(const ChunkKey& key, Bytes piece) {
  if (!layer_.receive(key, std::move(piece))) return false;
  note_change(key);
  return true;
}

bool LiquidStore::note_change(const ChunkKey& key) {
  const ChunkKey area = key.ancestor(area_level);
  return pieces_in(area).empty() ? areas_.erase(area) != 0 : areas_.insert_or_assign(area, ++changes_).second;
}

}  // namespace terrella
