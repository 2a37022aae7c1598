#include "voxel/edits/edit.hpp"

#include <algorithm>

namespace terrella {

std::int64_t Edit::cell_count() const {
  std::int64_t count = 0;
  for (const ChunkWrites& chunk : chunks) count += std::ssize(chunk.cells);
  return count;
}

void Edit::append(const Edit& later) {
  for (const ChunkWrites& added : later.chunks) {
    auto chunk = std::ranges::lower_bound(chunks, added.key, {}, &ChunkWrites::key);
    if (chunk == chunks.end() || chunk->key != added.key) chunk = chunks.insert(chunk, {added.key, {}});
    std::vector<CellWrite> merged;
    merged.reserve(chunk->cells.size() + added.cells.size());
    auto earlier = chunk->cells.begin();
    for (CellWrite write : added.cells) {
      while (earlier != chunk->cells.end() && earlier->index < write.index) merged.push_back(*earlier++);
      if (earlier != chunk->cells.end() && earlier->index == write.index) {
        // If something else has changed the cell between the two, such as a fall, undoing stops there.
        if (earlier->after == write.before) write.before = earlier->before;
        ++earlier;
      }
      merged.push_back(write);
    }
    merged.insert(merged.end(), earlier, chunk->cells.end());
    chunk->cells = std::move(merged);
  }
}

Edit Edit::inverse() const {
  Edit back = *this;
  for (ChunkWrites& chunk : back.chunks) {
    for (CellWrite& write : chunk.cells) std::swap(write.before, write.after);
  }
  return back;
}

void Edit::add_to(Tally& tally) const {
  for (const ChunkWrites& chunk : chunks) {
    for (const CellWrite& write : chunk.cells) {
      if (write.before.material == write.after.material) continue;
      if (write.before.material != Material::air) ++tally.removed[std::size_t(write.before.material)];
      if (write.after.material != Material::air) ++tally.added[std::size_t(write.after.material)];
    }
  }
}

}  // namespace terrella
