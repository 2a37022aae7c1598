#include "world/nature/cell_marks.hpp"

#include <fmt/format.h>

#include "store/compression.hpp"

namespace terrella {
namespace {

struct StoredMarks {
  ChunkKey key;
  std::array<std::uint8_t, sizeof(CellMarks::Marks)> masks{};

  void fields(auto& visit) { visit(key.patch, key.x, key.y, key.z, masks); }
};

}  // namespace

void CellMarks::load(const std::function<bool(const ChunkKey&)>& is_wanted) {
  for (const std::string& name : backing_.store ? backing_.store->list_records(prefix_) : std::vector<std::string>()) {
    try {
      const std::optional<Bytes> bytes = decompress(backing_.store->load_record(name), 2 * sizeof(StoredMarks));
      const std::optional<StoredMarks> stored = bytes ? from_bytes<StoredMarks>(*bytes) : std::nullopt;
      if (stored && lattice_.contains(stored->key) && is_wanted(stored->key))
        marks_[rank_of(stored->key)] = std::bit_cast<Marks>(stored->masks);
    } catch (const Error&) {
      continue;
    }
  }
}

const std::map<CellMarks::Rank, CellMarks::Marks>& CellMarks::all() {
  if (!is_loaded_) load([this](const ChunkKey& key) { return backing_.holds(key); });
  is_loaded_ = true;
  return marks_;
}

void CellMarks::follow_territory(const Regions& gained) {
  std::erase_if(marks_, [this](const auto& entry) { return !backing_.holds(entry.first.second); });
  if (is_loaded_ && !gained.empty()) load([&gained](const ChunkKey& key) { return gained.contains(region_of(key)); });
}

CellMarks::Rank CellMarks::rank_of(const ChunkKey& key) const {
  return {std::int64_t(glm::length(lattice_.bounds(key).centre) / lattice_.cell_size()), key};
}

void CellMarks::add(const Rank& rank, std::size_t heading, const CellMask& cells) {
  if (cells.empty() || !backing_.holds(rank.second)) return;
  all();
  marks_[rank][heading] |= cells;
  if (backing_.store) unsaved_.insert(rank);
}

void CellMarks::remove(const Rank& rank, std::size_t heading, const CellMask& cells) {
  all();
  const auto found = marks_.find(rank);
  if (found == marks_.end()) return;
  if (backing_.store) unsaved_.insert(rank);
  found->second[heading] -= CellMask(cells);
  if (found->second == Marks()) marks_.erase(found);
}

void CellMarks::clear(const Rank& rank) {
  if (marks_.erase(rank) != 0 && backing_.store) unsaved_.insert(rank);
}

void CellMarks::take_unsaved(std::uint64_t /*number*/, SaveBatch& batch) {
  for (const Rank& rank : std::exchange(unsaved_, {})) {
    const ChunkKey& key = rank.second;
    const auto found = marks_.find(rank);
    const Bytes bytes = found != marks_.end()
                            ? to_bytes(StoredMarks{key, std::bit_cast<decltype(StoredMarks::masks)>(found->second)})
                            : Bytes();
    batch.put(prefix_, key, [prefix = prefix_, key, bytes](StoreWriter& to) {
      to.put_record(fmt::format("{}{} {} {} {}", prefix, key.patch, key.x, key.y, key.z),
                    bytes.empty() ? bytes : compress(bytes));
    });
  }
}

}  // namespace terrella
