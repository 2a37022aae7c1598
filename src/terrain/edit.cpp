#include "terrain/edit.hpp"

namespace terrella {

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
