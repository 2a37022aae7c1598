#pragma once

#include <absl/container/node_hash_map.h>

#include <set>

#include "voxel/lattice.hpp"
#include "world/layers/layer.hpp"

namespace terrella {

/// A kind of data that is kept by chunk.
struct LayerType {
  std::string name;
  /// Raise it when pieces may hold something new. It must go on reading those of every earlier version.
  int version = 1;
  /// Whether some bytes are one of its pieces. It is asked of whatever is put, checked, or received from a server.
  std::function<bool(std::span<const std::uint8_t>)> is_sound;
  /// In bytes. One that is sent to clients must keep the default.
  std::size_t largest_piece = 256 << 10;
};

/// Holds some bytes, a piece, for any chunk of level 0. It saves, checks and hashes them without knowing what they
/// mean, so a program that lacks their LayerType keeps them as they are.
///
/// An area is read when it is first needed, and dropped once it is saved and idle. Whatever meets a damaged piece
/// throws an Error.
class PieceLayer final : public Layer {
 public:
  /// In bytes.
  static constexpr std::size_t most_mirrored = 256 << 20;

  struct Piece {
    std::shared_ptr<const Bytes> bytes;
    std::uint64_t hash = 0;
  };
  struct Area {
    std::map<ChunkKey, Piece> pieces;
    std::uint64_t revision = 0;  ///< Changes whenever they may have.
  };

  /// The backing and the lattice must outlive it.
  PieceLayer(const Backing& backing, const Lattice& lattice, LayerTotals totals)
      : backing_(backing), lattice_(lattice), totals_(std::move(totals)), merged_hash_(totals_.hash) {}

  /// Until then it cannot be changed. Throws an Error if it holds pieces of a later version.
  void set_type(LayerType type);

  /// Empty if the chunk has none. Valid until the layer is next changed, or the world updated.
  std::span<const std::uint8_t> get(const ChunkKey& key);
  /// Takes the key of an ancestor at the `area_level`. Valid as long.
  const Area& area(const ChunkKey& key);
  /// As EditArchive's.
  bool is_at_hand(const ChunkKey& key) const { return !backing_.store || backing_.store->is_at_hand(key, true); }

  /// An empty piece removes the chunk's. It is no one's stroke. Throws a UsageError for a piece that is too large or
  /// not sound, or for a chunk outside the planet.
  void put(const ChunkKey& key, Bytes piece);
  /// The same, for a mirror. False if the server is at fault.
  bool receive(const ChunkKey& key, Bytes piece);

  /// Those that are in memory: in a mirror, all.
  std::map<ChunkKey, Piece> pieces_in_memory() const;
  /// Another server has changed a region's pieces, or added so much to the hash.
  void reread(const ChunkKey& region);
  void add_others_hash(std::uint64_t hash);

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void forget_saved(std::uint64_t number) override;
  std::uint64_t hash() const override { return totals_.hash; }
  void check(WorldStore& store, WorldCheck& found) const override;

 private:
  struct Held : Area {
    std::set<ChunkKey> unsaved;
    std::uint64_t batch = 0;  ///< The last that saves any of it.
    bool used = true;
  };

  bool can_hold(const ChunkKey& key, std::span<const std::uint8_t> piece) const;
  Held& hold(const ChunkKey& area);
  void replace(const ChunkKey& key, Bytes piece);

  const Backing& backing_;
  const Lattice& lattice_;
  LayerTotals totals_;
  std::uint64_t merged_hash_;  ///< In a fleet: as much of the hash as is stored, or in a batch.
  std::optional<LayerType> type_;
  absl::node_hash_map<ChunkKey, Held> areas_;
  std::uint64_t revision_ = 0;
  std::size_t mirrored_bytes_ = 0;
};

}  // namespace terrella
