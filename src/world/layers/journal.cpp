#include "world/layers/journal.hpp"

#include <algorithm>
#include <ctime>

namespace terrella {
namespace {

bool share_a_cell(const ChunkWrites& one, const ChunkWrites& other) {
  for (auto a = one.cells.begin(), b = other.cells.begin(); a != one.cells.end() && b != other.cells.end();) {
    if (a->index == b->index) return true;
    ++(a->index < b->index ? a : b);
  }
  return false;
}

}  // namespace

bool Journal::is_written_after(std::size_t entry, const ChunkWrites& writes) const {
  const auto found = by_chunk_.find(writes.key);
  return found != by_chunk_.end() && std::ranges::any_of(found->second, [&](std::size_t other) {
           return other > entry && share_a_cell(writes, *std::ranges::lower_bound(entries_[other].edit.chunks,
                                                                                  writes.key, {}, &ChunkWrites::key));
         });
}

// An edit joins its author's latest entry, unless that would put it before someone else's write to the same cell.
void Journal::record(const std::string& author, const Edit& edit) {
  const auto [latest, is_first] = latest_by_author_.try_emplace(author);
  std::size_t& entry = latest->second;
  if (is_first ||
      std::ranges::any_of(edit.chunks, [&](const ChunkWrites& writes) { return is_written_after(entry, writes); })) {
    entry = entries_.size();
    entries_.push_back({.author = author});
  }
  entries_[entry].edit.append(edit);
  for (const ChunkWrites& writes : edit.chunks) {
    std::vector<std::size_t>& holders = by_chunk_[writes.key];
    if (std::ranges::count(holders, entry) == 0) holders.push_back(entry);
  }
}

void Journal::take_unsaved(std::uint64_t /*number*/, SaveBatch& batch) {
  for (JournalEntry& entry : entries_) entry.time = std::time(nullptr);
  for (std::vector<JournalEntry>* list : {&rewritten_, &entries_}) {
    for (JournalEntry& entry : std::exchange(*list, {}))
      batch.put("journal", taken_++, [saved = std::move(entry)](StoreWriter& to) { to.put_journal_entry(saved); });
  }
  latest_by_author_.clear();
  by_chunk_.clear();
}

}  // namespace terrella
