#pragma once

#include <absl/container/inlined_vector.h>

#include "net/protocol.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// A server's terrain as ChunkChanges, each made once however many clients are sent it.
class TerrainSource final : TerrainObserver {
 public:
  struct Whole {
    ChunkChange change;
    std::uint64_t digest = 0;  ///< Of its data.
  };

  class Listener {
   public:
    virtual ~Listener() = default;
    /// A chunk of level 0 has just been edited. `change` makes what to send for it.
    virtual void edited(const ChunkKey& key, const std::function<const ChunkChange&()>& change, bool own) = 0;
    /// Another server has changed a chunk of any level.
    virtual void changed(const ChunkKey& key) = 0;
  };

  explicit TerrainSource(Terrain& terrain) : terrain_(terrain) { terrain_.add_observer(*this); }
  TerrainSource(const TerrainSource&) = delete;
  TerrainSource& operator=(const TerrainSource&) = delete;
  ~TerrainSource() override { terrain_.remove_observer(*this); }

  Terrain& terrain() { return terrain_; }
  /// Valid until the next call.
  const Whole& whole(const ChunkKey& key);

  /// Returns the listener's number.
  std::size_t add(Listener& listener);
  /// The most that there have been at once.
  std::size_t listeners() const { return listeners_.size(); }
  /// It must have nothing muted.
  void remove(std::size_t listener) { listeners_[listener] = nullptr; }
  /// A listener does not hear of others' edits below a chunk that it has muted. So an edit costs nothing for all those
  /// far away who know already that their copy of its surroundings is stale.
  void set_muted(std::size_t listener, const ChunkKey& key, bool muted);
  /// Tells the listeners of an edit, just after it was made. The brush may be null. `author` is a listener's number.
  void broadcast(const Edit& edit, const Brush* brush, std::optional<std::size_t> author);
  void broadcast_change(const ChunkKey& key);

 private:
  /// A bit for each listener.
  using Listeners = absl::InlinedVector<std::uint64_t, 16>;

  void cells_changed(const ChunkKey& key, const CellBox& /*cells*/) override { encoded_.erase(key); }
  /// Calls `tell(number, listener)` for the author, and for each who has not muted the chunk.
  template <typename Tell>
  void for_each_hearing(const ChunkKey& key, std::optional<std::size_t> author, Tell&& tell);
  ChunkChange change_for(const ChunkWrites& writes, const Brush* brush);

  Terrain& terrain_;
  absl::flat_hash_map<ChunkKey, Whole> encoded_;
  std::vector<Listener*> listeners_;
  absl::flat_hash_map<ChunkKey, Listeners> muted_;
};

}  // namespace terrella
