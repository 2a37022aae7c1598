#pragma once

#include <absl/container/flat_hash_set.h>

#include <terrella/world/world.hpp>

#include "store/served_store.hpp"
#include "store/world_store.hpp"

namespace terrella {

/// One kind of data that a world holds. Saving, checking and hashing loop over a world's layers, and know none of them.
class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  /// Adds to a batch what has changed since the last one. Batches are numbered upward from 1.
  virtual void take_unsaved(std::uint64_t number, SaveBatch& batch) = 0;
  /// That batch and all before it are durable, so what they held may leave memory.
  virtual void forget_saved(std::uint64_t /*number*/) {}
  /// What it adds to the world's content hash. It must be 0 while it holds nothing.
  virtual std::uint64_t hash() const { return 0; }
  /// Reads all that is stored of it.
  virtual void check(WorldStore& /*store*/, WorldCheck& /*found*/) const {}
};

using Regions = absl::flat_hash_set<ChunkKey>;

/// What the layers of one world are kept in, and whether they may change.
struct Backing {
  enum class Mode : std::uint8_t {
    writable,
    read_only,
    mirror,  ///< A client's copy, which changes only as its server says.
  };

  std::unique_ptr<WorldStore> store;  ///< Null if the world is not saved.
  Mode mode = Mode::writable;
  /// In a fleet, the regions that this server may change. Nothing, while it may change all.
  std::optional<Regions> territory{};

  /// Whether other servers save into the store too, so that what is common to all must be merged.
  bool is_shared() const { return store && store->served() != nullptr && store->served()->is_shared(); }
  bool holds(const ChunkKey& key) const { return !territory || territory->contains(region_of(key)); }
  void require_held(const ChunkKey& key) const {
    if (!holds(key)) throw Error("a server of a fleet can change only the land around its own players");
  }

  void require_writable() const {
    if (mode == Mode::read_only) throw Error("this world was opened only to be read");
    if (mode == Mode::mirror)
      throw UsageError("a client cannot change the server's world; send a request to the server");
  }
};

}  // namespace terrella
