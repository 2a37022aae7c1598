#include "world/rollback.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Few enough to be written within a tick.
constexpr std::size_t chunks_in_a_group = 64;

}  // namespace

Rollback::Rollback(WorldState& world, std::string author, std::int64_t since, std::int64_t last_entry)
    : world_(world), author_(std::move(author)), since_(since), last_entry_(last_entry) {
  if (world.store() == nullptr) throw Error("this planet is not saved, so it has no journal of who changed what");
}

bool Rollback::advance(double seconds) {
  const Stopwatch clock;
  drop_group_if_lost();
  while (step()) {
    if (clock.seconds() >= seconds) return false;
  }
  return true;
}

// False once there is nothing left to do.
bool Rollback::step() {
  // The journal is read from the file.
  if (std::exchange(must_save_, false)) world_.autosave().save();
  if (!span_) {
    span_ = world_.store()->find_journal_span(author_, since_);
    if (!span_) return false;
    indexed_ = span_->first - 1;
    span_->last = last_entry_ = std::min(span_->last, last_entry_);
    return true;
  }
  if (index_next_entry() || trace_next_entry()) return true;
  if (!group_.empty()) {
    finish_group();
  } else {
    begin_group();
  }
  return !group_.empty() || !waiting_.empty();
}

bool Rollback::is_taken_back(const JournalEntry& entry) const {
  return span_ && entry.author == author_ && entry.id >= span_->first && entry.id <= span_->last;
}

bool Rollback::index_next_entry() {
  const std::optional<JournalEntry> entry = world_.store()->load_journal_entry(indexed_ + 1);
  if (!entry) return false;
  indexed_ = entry->id;
  for (const ChunkWrites& writes : entry->edit.chunks) {
    if (!world_.holds(writes.key)) {
      if (is_taken_back(*entry)) regions_left_.insert(region_of(writes.key));
    } else if (group_.contains(writes.key)) {
      to_trace_.insert(entry->id);
    } else if (is_taken_back(*entry) || waiting_.contains(writes.key)) {
      waiting_[writes.key].push_back(entry->id);
    }
  }
  return true;
}

void Rollback::begin_group() {
  while (!waiting_.empty() && group_.size() < chunks_in_a_group) {
    const auto chunk = waiting_.extract(waiting_.begin());
    if (!world_.holds(chunk.key())) {
      regions_left_.insert(region_of(chunk.key()));
      continue;
    }
    group_.try_emplace(chunk.key());
    to_trace_.insert(chunk.mapped().begin(), chunk.mapped().end());
  }
}

// Nothing of a group is written until its end.
void Rollback::drop_group_if_lost() {
  if (std::ranges::all_of(group_, [this](const auto& entry) { return world_.holds(entry.first); })) return;
  for (const auto& [key, runs] : std::exchange(group_, {})) regions_left_.insert(region_of(key));
  to_trace_.clear();
  rewritten_.clear();
}

bool Rollback::trace_next_entry() {
  if (to_trace_.empty()) return false;
  const std::int64_t id = to_trace_.extract(to_trace_.begin()).value();
  std::optional<JournalEntry> entry = world_.store()->load_journal_entry(id);
  // The journal may have dropped the entry since, as one of its oldest.
  if (!entry || entry->id != id) return true;
  const bool is_own = is_taken_back(*entry);
  bool has_changed = is_own;
  for (ChunkWrites& writes : entry->edit.chunks) {
    const auto runs = group_.find(writes.key);
    if (runs == group_.end()) continue;
    if (is_own) {
      extend(runs->second, writes, entry->time);
    } else {
      has_changed = hand_over(runs->second, writes, entry->time) || has_changed;
    }
  }
  if (is_own)
    std::erase_if(entry->edit.chunks, [this](const ChunkWrites& writes) { return group_.contains(writes.key); });
  // An empty entry keeps its row, so that no later one is given its id.
  if (entry->edit.empty()) entry->author.clear();
  if (has_changed) rewritten_.push_back(std::move(*entry));
  return true;
}

void Rollback::extend(Runs& runs, const ChunkWrites& own, std::int64_t time) {
  for (const auto& [index, before, after] : own.cells) {
    const auto [entry, is_new] = runs.try_emplace(index);
    Run& run = entry->second;
    // A run is broken by a write that is in no entry, such as the game's own.
    run = {!is_new && run.after == before ? run.before : before, after, time};
  }
}

// Returns whether it changed the other author's writes.
bool Rollback::hand_over(Runs& runs, ChunkWrites& other, std::int64_t time) {
  bool has_changed = false;
  for (CellWrite& write : other.cells) {
    const auto run = runs.find(write.index);
    if (run == runs.end()) continue;
    const bool follows = write.before == run->second.after;
    if (follows) write.before = run->second.before;
    has_changed = has_changed || follows;
    // Older worlds have the entries of one save in any order, so there a write that does not follow may be earlier.
    if (follows || time != run->second.time) runs.erase(run);
  }
  return has_changed;
}

void Rollback::finish_group() {
  world_.autosave().save();
  while (index_next_entry() || trace_next_entry()) {
  }
  Edit done;
  for (const auto& [key, runs] : std::exchange(group_, {})) {
    std::vector<CellWrite>& cells = done.chunks.emplace_back(ChunkWrites{key, {}}).cells;
    for (const auto& [index, run] : runs) {
      if (run.before != run.after) cells.push_back({index, run.before, run.after});
    }
    std::ranges::sort(cells, {}, &CellWrite::index);
  }
  const Edit back = world_.terrain().reversal_of(done);
  if (!back.empty())
    world_.ground().apply(back, {.starts_stroke = cells_ == 0, .direction = EditSource::Direction::undoing});
  cells_ += back.cell_count();
  for (JournalEntry& entry : std::exchange(rewritten_, {})) world_.journal().rewrite(std::move(entry));
  world_.autosave().update(0);
  must_save_ = true;
}

}  // namespace terrella
