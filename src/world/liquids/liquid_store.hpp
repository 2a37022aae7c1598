#pragma once

#include <terrella/terrain/nature.hpp>

#include "world/layers/piece_layer.hpp"
#include "world/layers/record_layer.hpp"

namespace terrella {

inline constexpr int full_cell = 255;

/// What one cell holds of one liquid. All bits are 0 in a dry one.
struct LiquidCell {
  std::uint8_t fill = 0;  ///< Out of `full_cell`.
  std::uint8_t slot = 0;  ///< See LiquidStore::kind_in.

  bool operator==(const LiquidCell& other) const {
    return std::bit_cast<std::uint16_t>(*this) == std::bit_cast<std::uint16_t>(other);
  }
};

using LiquidCells = std::array<LiquidCell, chunk_cells>;

/// All the liquid that a world holds but for the sea itself: a layer of pieces, and an index of the areas that have
/// any.
class LiquidStore {
 public:
  static constexpr std::uint8_t water_slot = 1;
  static constexpr std::uint8_t lava_slot = 2;
  /// Of the pieces that are sent to one client, or drawn.
  static constexpr std::size_t most_in_sight = 8192;

  static LayerType layer_type();

  /// Both must outlive it.
  LiquidStore(PieceLayer& layer, RecordLayer& records) : layer_(layer), records_(records) {}

  /// Slots number the liquids that have been met, and hold only while the world is open.
  LiquidKind kind_in(std::uint8_t slot) const { return kinds_[slot]; }
  std::uint8_t slot_of(LiquidKind kind);

  bool empty() const { return layer_.hash() == 0; }
  /// Changes whenever any cell does.
  std::uint64_t hash() const { return layer_.hash(); }
  /// Those that have any, each with a number that changes whenever its cells do.
  const std::map<ChunkKey, std::uint64_t>& areas();
  /// Those that could be seen from a point, nearest first.
  std::vector<std::pair<ChunkKey, std::uint64_t>> areas_in_sight(const Lattice& lattice, const Vec3& eye);
  /// Of one of those. Valid as PieceLayer::area is.
  const std::map<ChunkKey, PieceLayer::Piece>& pieces_in(const ChunkKey& area) { return layer_.area(area).pieces; }
  bool has(const ChunkKey& key) { return !piece(key).empty(); }
  /// Its hash, or 0 if it has none.
  std::uint64_t hash_of(const ChunkKey& key);

  void read(const ChunkKey& key, LiquidCells& cells);
  void write(const ChunkKey& key, const LiquidCells& cells);
  /// For a mirror. False if the server is at fault.
  bool receive(const ChunkKey& key, Bytes piece);
  /// Another server has changed a region's pieces.
  void reread(const ChunkKey& region);
  /// A record that any server of a fleet has saved. It may be the index, which is right about the land of the others.
  void receive(const std::string& name, const Bytes& record, const Backing& backing);
  PieceLayer& layer() { return layer_; }

 private:
  std::span<const std::uint8_t> piece(const ChunkKey& key);
  /// Returns whether the set of areas has changed.
  bool note_change(const ChunkKey& key);

  PieceLayer& layer_;
  RecordLayer& records_;
  std::vector<LiquidKind> kinds_ = {LiquidKind::none, LiquidKind::water, LiquidKind::lava};
  bool is_loaded_ = false;
  std::map<ChunkKey, std::uint64_t> areas_;
  std::uint64_t changes_ = 0;
};

}  // namespace terrella
