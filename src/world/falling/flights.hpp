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
/// have left. All are read when they are first needed, which throws an Error if one is damaged.
class Flights {
 public:
  struct Flight {
    LoosePiece piece;
    PieceMotion motion;
  };

  /// Both must outlive it.
  Flights(RecordLayer& records, const TerrainReader& terrain) : records_(records), terrain_(terrain) {}

  const std::map<int, Flight>& all();
  void add(LoosePiece piece, const PieceMotion& motion);
  void move(int number, const PieceMotion& motion);
  void remove(int number);

  void set_checkpoint() { first_since_checkpoint_ = INT_MAX; }
  /// Removes those that have been added since, whose cells are back in the terrain.
  void restore_checkpoint();

 private:
  RecordLayer& records_;
  const TerrainReader& terrain_;
  bool is_loaded_ = false;
  std::map<int, Flight> flights_;
  int last_number_ = 0;
  int first_since_checkpoint_ = INT_MAX;
};

}  // namespace terrella
