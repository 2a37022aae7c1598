#pragma once

#include "world/falling/loose_piece.hpp"
#include "world/layers/record_layer.hpp"

namespace terrella {

/// Where a piece has got to, along the world's axes.
struct PieceMotion {
  Vec3 position{};
  glm::dquat turn{1, 0, 0, 0};
  Vec3 velocity{};
  Vec3 spin{};
  int ticks_since_touch = 0;  ///< Since it first touched anything, or 0.

  void fields(auto& visit) { visit(position, turn, velocity, spin, ticks_since_touch); }
};

/// The pieces that are on their way down. They are kept in records, and so saved together with the terrain that they
/// have left. All are read when they are first needed, which throws an Error if one is damaged. In a fleet, a
/// piece goes with the region that it has left.
class Flights {
 public:
  struct Flight {
    LoosePiece piece;
    PieceMotion motion;
  };

  /// All must outlive it.
  Flights(const Backing& backing, RecordLayer& records, const TerrainReader& terrain)
      : backing_(backing), records_(records), terrain_(terrain) {}

  const std::map<int, Flight>& all();
  void add(LoosePiece piece, const PieceMotion& motion);
  void move(int number, const PieceMotion& motion);
  void remove(int number);
  /// As CellMarks's.
  void follow_territory(const Regions& gained);

  void set_checkpoint() { first_since_checkpoint_ = INT_MAX; }
  /// Removes those that have been added since, whose cells are back in the terrain.
  void restore_checkpoint();

 private:
  void load(const std::function<bool(const ChunkKey&)>& is_wanted);
  int next_number();

  const Backing& backing_;
  RecordLayer& records_;
  const TerrainReader& terrain_;
  bool is_loaded_ = false;
  std::map<int, Flight> flights_;
  int last_number_ = 0;
  int first_since_checkpoint_ = INT_MAX;
};

}  // namespace terrella
