#pragma once

#include "base/rate_limit.hpp"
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

  /// What the client lacks, or as much as one message should hold; the next then goes on from there, so that no piece
  /// waits for ever behind a busier one. It is charged to a budget of bytes. `now` is in seconds.
  std::optional<LayerUpdate> take_update(const Vec3& eye, RateLimit& budget, double now);

 private:
  /// What the client has of one area.
  struct Copy {
    std::map<ChunkKey, std::uint64_t> hashes;
    std::optional<std::uint64_t> revision;  ///< Of the area, if the client has all of that.
  };

  void look_from(const Vec3& eye);
  void take_back_far_areas();
  /// Returns whether it reached the end of the area before the update was full.
  bool bring_up_to_date(std::size_t layer, const PieceLayer::Area& area, Copy& copy);
  void remove_missing(std::size_t layer, const PieceLayer::Area& area, Copy& copy);
  void add(std::size_t layer, const ChunkKey& key, Bytes piece);

  const Lattice& lattice_;
  std::vector<PieceLayer*> layers_;
  std::optional<Vec3> eye_;
  std::vector<ChunkKey> near_;                    ///< Areas.
  std::vector<std::map<ChunkKey, Copy>> copies_;  ///< For each layer, by area.
  // Where the last update stopped: a place among each near area of each layer, and the last piece that it sent there.
  std::size_t turn_ = 0;
  std::optional<ChunkKey> sent_up_to_;
  LayerUpdate update_;
  std::size_t update_bytes_ = 0;
};

}  // namespace terrella
