#pragma once

#include <map>

#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Changes what readers find in a terrain's cells, for as long as it lives. No edit is made, and no observer hears.
/// Nothing may edit the terrain or unload its chunks meanwhile.
class Rehearsal {
 public:
  explicit Rehearsal(Terrain& terrain) : terrain_(terrain) {}
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal() {
    for (auto& [key, cells] : originals_) terrain_.store_.put(key, std::move(cells));
  }

  /// Takes back what later edits have left of one, and gives the writes that bring that back.
  Edit take_back(const Edit& edit) {
    const Edit back = terrain_.reversal_of(edit);
    write(back);
    return back.inverse();
  }

  void write(const Edit& edit) {
    for (const auto& [key, cells] : edit.chunks) {
      originals_.try_emplace(key, terrain_.chunk(key));
      terrain_.store_.put(key, terrain_.chunk(key).with(cells));
    }
  }

 private:
  Terrain& terrain_;
  std::map<ChunkKey, Chunk> originals_;
};

}  // namespace terrella
