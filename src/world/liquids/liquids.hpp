#pragma once

#include <terrella/world/liquids.hpp>

#include "world/layers/ground_layer.hpp"
#include "world/liquids/flow.hpp"

namespace terrella {

/// A world's liquids. It wakes those that an edit disturbs. liquid_reading.cpp has the members that change nothing.
class Liquids {
 public:
  Liquids(WorldState& world, const Backing& backing);

  /// To be saved with the world's other layers.
  CellMarks& marks() { return marks_; }
  LiquidStore& store() { return store_; }
  FlowChunks& chunks() { return chunks_; }

  /// Whether a tick has anything to do.
  bool is_awake();
  /// `is_paced` limits how much terrain it may make in one tick, which delays the flow and does not alter it.
  void tick(bool is_paced);
  /// Wakes all that might move in a sphere, for when the rules there have changed.
  void wake_within(const Sphere& sphere);

  /// Pours or drains, as the brush's tool says.
  LiquidAmounts apply(const Brush& brush);
  /// For a mirror. False if the server is at fault.
  bool receive(const ChunkKey& key, Bytes piece);

  // As WorldLiquids's.
  LiquidSample at(const Vec3& point);
  std::optional<Vec3> surface_at(const Vec3& point);
  LiquidAmounts count(const Sphere& sphere);

 private:
  struct Column {
    LiquidKind kind = LiquidKind::none;
    double surface = 0;  ///< From the planet's centre.
    Cell top{};
    bool is_inland = false;  ///< A river, a lake or a pool of nature.
  };

  void note_edit(const Edit& edit);
  bool is_near_liquid(const ChunkKey& key);
  bool may_meet_sea(const Sphere& sphere) const;
  /// Whether the cell, or the sea around it, can be known without a survey to be as the generator made it.
  bool is_plain(const ChunkKey& key);
  /// What rises from the first open cell at or just over a point.
  Column column_from(const Vec3& point);
  Vec3 current_in(const Cell& cell);
  /// Of the sea, or of any other liquid of nature. The chunk is null if it is plain.
  Column natural_column(const Vec3& point, const Cell& cell, const FlowChunk* chunk);
  double radius_at(Head head) const;

  WorldState& world_;
  const Backing& backing_;
  const Lattice& lattice_;
  LiquidStore store_;
  CellMarks marks_;
  FlowChunks chunks_;
  Flow flow_;
  std::shared_ptr<const GroundLayer::Listener> listening_;
};

}  // namespace terrella
