#pragma once

#include "world/falling/flights.hpp"
#include "world/falling/support.hpp"
#include "world/layers/ground_layer.hpp"
#include "world/nature/cell_marks.hpp"

namespace terrella {

class WorldState;

/// Notes what each edit has cut, and later takes out of the terrain whatever that has left unsupported, and lets loose
/// cells slump. Its writes are no one's stroke, so undoing the cut puts back only what the cut took.
class LooseGround {
 public:
  /// Gives true for a piece that is to stay where it is.
  using Veto = std::function<bool(const LoosePiece&)>;

  /// While so many are on their way down, any more wait.
  static constexpr std::size_t most_flights = 128;

  LooseGround(WorldState& world, const Backing& backing);

  /// To be saved with the world's other layers.
  CellMarks& marks() { return marks_; }
  Flights& flights() { return flights_; }

  /// Whether a tick has anything to do.
  bool is_awake();
  /// Does a bounded amount of work. Returns how many pieces it has added to the flights. A cut whose check meets
  /// damage is forgotten, and it throws.
  int tick(const Veto& veto = {});
  /// Makes one of the flights terrain again.
  void land(int number);
  /// As CellMarks's.
  void follow_territory(const Regions& gained);

 private:
  void note_edit(const Edit& edit);
  /// The solid cells beside some that have been cut. It marks the loose ones that might roll into those.
  std::vector<GroundRun> beside_cut(const ChunkKey& key, const CellMask& cut);
  /// Takes out at most one piece, and returns whether it has finished with the cut.
  bool check_cut(const ChunkKey& key, const CellMask& cut, const Veto& veto);
  void let_slump();

  WorldState& world_;
  const Backing& backing_;
  CellMarks marks_;
  Flights flights_;
  GroundChunks chunks_;
  SupportSearch search_;
  int ticks_ = 0;
  std::shared_ptr<const GroundLayer::Listener> listening_;
};

}  // namespace terrella
