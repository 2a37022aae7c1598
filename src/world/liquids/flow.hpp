#pragma once

#include "world/liquids/exchange.hpp"
#include "world/liquids/levelling.hpp"

namespace terrella {

class WorldState;

/// Moves a world's liquids, in rounds. Each passes over the cells that are awake, and every fourth then levels the
/// bodies that have been stirred.
///
/// A round takes two ticks, or more if it has more work than they allow. Its place is saved, and work is counted in
/// cells, so the result depends neither on the machine, nor on how the rounds fall into ticks.
class Flow {
 public:
  /// All must outlive it.
  Flow(WorldState& world, LiquidStore& store, FlowChunks& chunks, CellMarks& marks)
      : world_(world), store_(store), chunks_(chunks), marks_(marks), levelling_(chunks, marks) {}

  /// It also stops early if the chunks' surveys run out. A chunk whose work meets damage goes to sleep, and it throws.
  void tick();

 private:
  struct Progress {
    std::uint64_t round = 0;
    int ticks = 0;  ///< Of this round.
    bool is_levelling = false;
    CellMarks::Rank done = {INT64_MIN, {}};  ///< The last chunk that this pass has finished.

    void fields(auto& visit) {
      visit(round, ticks, is_levelling, done.first, done.second.patch, done.second.x, done.second.y, done.second.z);
    }
  };

  void advance(Progress& progress);
  Exchange::Waiting waiting_in(std::uint64_t step);
  // These two return whether they finished the chunk.
  bool exchange(const CellMarks::Rank& rank, const CellMask& awake, const Exchange::Waiting& waiting);
  bool level(const CellMarks::Rank& rank, const Exchange::Waiting& waiting);

  WorldState& world_;
  LiquidStore& store_;
  FlowChunks& chunks_;
  CellMarks& marks_;
  Levelling levelling_;
  std::optional<Progress> progress_;
  int work_ = 0;  ///< In this tick.
};

}  // namespace terrella
