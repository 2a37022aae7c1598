#pragma once

#include <absl/container/inlined_vector.h>

#include <map>
#include <tuple>

#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Reads a Terrain without changing it, and without reading its archive. Cheap to make. Any number of views may be in
/// use, each on one thread, while nothing changes the terrain.
///
/// It generates for itself the chunks that are not loaded. Where it needs an edit that is not in memory, it reads
/// untouched terrain and notes what it has missed: whatever was worked out from it is then to be thrown away.
class TerrainView final : public TerrainReader {
 public:
  struct Made {
    Chunk natural;
    std::optional<Chunk> edited;
  };

  using Keys = absl::InlinedVector<ChunkKey, 8>;

  explicit TerrainView(const Terrain& terrain) : TerrainReader(terrain.parts()), terrain_(terrain) {}

  const Palette& palette() const override { return terrain_.palette(); }

  /// Whether all that has been read from it was right.
  bool is_complete() const { return missing_.empty(); }
  /// The chunks whose records it lacked.
  const std::vector<ChunkKey>& missing() const { return missing_; }
  const std::map<ChunkKey, Made>& made() const { return made_; }
  /// Nothing, unless it has read only the cells of loaded chunks.
  std::optional<Keys> all_that_was_read() const {
    return made_.empty() && !has_read_the_tree_ ? std::optional(read_) : std::nullopt;
  }

 private:
  const Chunk& find_chunk(const ChunkKey& key) override;
  const EditTree& edit_tree() const override {
    has_read_the_tree_ = true;
    return terrain_.edits();
  }
  bool ask_for_record(const ChunkKey& key) override;

  const Terrain& terrain_;
  std::map<ChunkKey, Made> made_;
  std::vector<ChunkKey> missing_;
  Keys read_;
  mutable bool has_read_the_tree_ = false;
};

/// Calls `step(view)`, which may change nothing but `state`. If the view missed something, that is read, and the step
/// is taken again from the same state. So the result never depends on what was in memory.
template <typename Step, typename... State>
void step_on_view(Terrain& terrain, Step&& step, State&... state) {
  const std::tuple<State...> before(state...);
  for (;;) {
    TerrainView view(terrain);
    step(view);
    if (!view.is_complete()) std::tie(state...) = before;
    terrain.supply(view);
    if (view.is_complete()) return;
  }
}

}  // namespace terrella
