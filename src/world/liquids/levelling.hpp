#pragma once

#include "world/liquids/flow_chunks.hpp"

namespace terrella {

/// Brings a connected body of liquid nearer to one level, as a whole. Cell by cell, that would take steps in proportion
/// to the square of its width, and pressure would never lift the far arm of a U.
///
/// A body is joined through full cells, and across a surface that is nearly level, so a fall does not join the lake
/// above it to the pool below. It keeps its memory between calls.
class Levelling {
 public:
  /// Both must outlive it.
  Levelling(FlowChunks& chunks, CellMarks& marks) : chunks_(chunks), marks_(marks) {}

  /// Levels the body that holds a wet cell, or as much of a large one as lies around it, and unmarks all of that as
  /// stirred. Returns the work, in cells; or nothing, with nothing changed, if the surveys ran out.
  std::optional<int> run(FlowChunk& chunk, int index);

 private:
  struct Run {
    FlowChunk* chunk;
    int row;
    unsigned cells;
  };
  struct Place {
    FlowChunk* chunk;
    int index;
  };

  bool search(FlowChunk& chunk, int index);
  void enter(FlowChunk& chunk);
  unsigned full_in(const FlowChunk& chunk, int row) const;
  bool admit(FlowChunk& chunk, int index);
  unsigned press(FlowChunk& chunk, int row, unsigned cells);
  void spread(const Run& run);
  void spread(const Place& place);

  void level();
  int squeeze_out(int room);
  int fill_at(std::size_t member, float height) const;
  std::int64_t total_at(float height) const;

  FlowChunks& chunks_;
  CellMarks& marks_;
  std::uint64_t number_ = 0;
  // Of the body in hand.
  std::uint8_t slot_ = 0;
  Head first_head_ = 0;
  bool meets_sea_ = false;
  std::vector<FlowChunk*> entered_;
  std::vector<Run> runs_;
  std::vector<Place> surface_;
  std::vector<Place> squeezed_;
  // For each of the surface. Heights are in cells above `first_head_`.
  std::vector<float> floors_, fill_rates_, least_, most_;
};

}  // namespace terrella
