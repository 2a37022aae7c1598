#pragma once

#include <bitset>

#include "voxel/edits/cell_setting.hpp"
#include "world/liquids/flow_chunks.hpp"

namespace terrella {

/// One step of flow between some cells and their neighbours. Between two, so much moves as would bring their surfaces
/// level, in whole units: so nothing is made or lost, and each move lowers the liquid, which must come to rest.
class Exchange {
 public:
  /// By slot, the liquids that are too slow to move in this step.
  using Waiting = std::bitset<256>;

  /// Both must outlive it.
  Exchange(FlowChunks& chunks, const Waiting& waiting) : chunks_(chunks), waiting_(waiting) {}

  /// The chunk must be linked. It goes from the bottom up, so that a fall moves one cell a step. Returns the work, in
  /// cells.
  int run(FlowChunk& chunk, const CellMask& cells);

  /// Those of the cells that have to be tried again, since a liquid was waiting.
  CellMask put_off;
  /// Where water has met lava, which has gone. The caller is to put these in the terrain.
  std::vector<PlacedCell> hardened;

 private:
  void wake_beside(FlowChunk& chunk, int index);
  void visit(FlowChunk& chunk, int index);
  /// False if it has to wait.
  bool trade(FlowChunk& first, int first_index, FlowChunk& second, int second_index);
  bool trade_with_sea(FlowChunk& chunk, int index, const FlowChunk::Source& source);
  void harden(FlowChunk& chunk, int index);

  FlowChunks& chunks_;
  const Waiting& waiting_;
};

}  // namespace terrella
