#include "world/falling/support.hpp"

#include <set>

#include "world/falling/loose_piece.hpp"

namespace terrella {

std::vector<Cell> SupportSearch::unsupported_at(GroundChunk& chunk, int index, bool as_tree) {
  if (!chunk.solid.has(index) || chunk.held.as_of(round_).has(index)) return {};
  const bool falls = !is_held({&chunk, index / chunk_size, 1U << index % chunk_size}, as_tree);
  // What a trunk stands on may itself be falling.
  if (as_tree && !falls) return {};
  if (as_tree) add_foliage();
  std::vector<Cell> cells;
  for (const auto& [owner, row, run] : found_) {
    owner->held.as_of(round_).add(row, run);
    for_each_bit(falls ? run : 0, [&cells, &key = owner->key(), first = row * chunk_size](int x) {
      cells.push_back(cell_in(key, first + x));
    });
  }
  if (cells.size() > LoosePiece::most_cells) cells.clear();
  return cells;
}

bool SupportSearch::is_held(const GroundRun& start, bool is_trunk) {
  ++search_;
  found_.clear();
  open_.clear();
  std::size_t count = 0;
  bool held = false;
  const auto reach = [&](const GroundRun& run) {
    GroundChunk& chunk = *run.chunk;
    const int row = run.row;
    const unsigned within = is_trunk ? chunk.trunk[row] : chunk.solid[row];
    held = held || (run.cells & chunk.solid[row] & ~within & ~chunk.foliage[row]) != 0;
    if ((run.cells & within) == 0) return;
    CellMask& seen = chunk.seen.as_of(search_);
    const unsigned cells = runs_through(run.cells & ~seen[row], within);
    if (cells == 0) return;
    seen.add(row, cells);
    count += count_bits(cells);
    held = held || (cells & (chunk.anchors[row] | (is_trunk ? 0U : chunk.held.as_of(round_)[row]))) != 0;
    const int lowest = chunk.up.x >= 0 ? std::countr_zero(cells) : 31 - std::countl_zero(cells);
    open_.emplace_back(-chunk.height_of(row * chunk_size + lowest), found_.size());
    std::ranges::push_heap(open_);
    found_.push_back({&chunk, row, cells});
  };
  for (reach(start); !held && !open_.empty() && count <= LoosePiece::most_cells; ++work) {
    std::ranges::pop_heap(open_);
    const GroundRun next = found_[open_.back().second];
    open_.pop_back();
    chunks_.for_each_beside(next, reach);
  }
  return held || count > LoosePiece::most_cells;
}

void SupportSearch::grow_into_foliage(std::vector<GroundRun>& runs, std::size_t& first) {
  for (const std::size_t end = runs.size(); first < end; ++first, ++work) {
    chunks_.for_each_beside(GroundRun(runs[first]), [&](const GroundRun& next) {
      GroundChunk& chunk = *next.chunk;
      CellMask& seen = chunk.seen.as_of(search_);
      const unsigned cells = next.cells & chunk.foliage[next.row] & ~chunk.anchors[next.row] & ~seen[next.row];
      seen.add(next.row, cells);
      if (cells != 0) runs.push_back({&chunk, next.row, cells});
    });
  }
}

// Where crowns touch, each leaf goes with the trunk that is fewest steps away.
void SupportSearch::add_foliage() {
  // In metres.
  constexpr double longest_bough = 14;
  absl::flat_hash_set<ChunkKey> own;
  std::set<ChunkKey> near;
  for (const GroundRun& run : found_) {
    if (!own.insert(run.chunk->key()).second) continue;
    near.insert(run.chunk->key());
    for (const Neighbour& next : lattice_.neighbours(run.chunk->key())) near.insert(next.key);
  }
  std::vector<GroundRun> others;
  for (const ChunkKey& key : near) {
    GroundChunk& chunk = chunks_[key];
    for (int row = 0; row < chunk_rows; ++row) {
      if (const unsigned cells = chunk.trunk[row] & ~chunk.seen.as_of(search_)[row]; cells != 0)
        others.push_back({&chunk, row, cells});
    }
  }
  std::size_t first = 0;
  std::size_t first_other = 0;
  for (int step = 0; step <= int(longest_bough / lattice_.cell_size()); ++step) {
    grow_into_foliage(found_, first);
    grow_into_foliage(others, first_other);
  }
}

}  // namespace terrella
