#pragma once

#include "net/protocol.hpp"
#include "world/layers/piece_layer.hpp"

namespace terrella {

/// Decides what one client is told of a game's layers: it holds a copy of each area that is near its player.
class LayerFeed {
 public:
  /// In cells. An area is held while any of its chunks is this near.
  static constexpr double range = 64;

  /// The lattice and the layers must outlive it.
  LayerFeed(const Lattice& lattice, std::vector<PieceLayer*> layers)
      : lattice_(lattice), layers_(std::move(layers)), copies_(layers_.size()) {}

  /// What the client lacks, nearest first, or as much of that as one message should hold.
  std::optional<LayerUpdate> take_update(const Vec3& eye);

 private:
  /// What the client has of one area.
  struct Copy {
    std::map<ChunkKey, std::uint64_t> hashes;
    std::uint64_t revision = 0;  ///< Of the area, when the client last had all of it.
  };

  void look_from(const Vec3& eye);
  /// Both add to `update_`. The first stops once that is full.
  void bring_up_to_date(std::size_t layer, const PieceLayer::Area& area, Copy& copy);
  void add(std::size_t layer, const ChunkKey& key, Bytes piece);

  const Lattice& lattice_;
  std::vector<PieceLayer*> layers_;
  std::optional<Vec3> eye_;
  std::vector<ChunkKey> near_;                    ///< Areas.
  std::vector<std::map<ChunkKey, Copy>> copies_;  ///< For each layer, by area.
  LayerUpdate update_;
  std::size_t update_bytes_ = 0;
};

}  // namespace terrella
