#pragma once

#include "world/liquids/liquids.hpp"

namespace terrella {

/// The surface of the liquids in one chunk. Its triangles face neither way.
struct LiquidMesh {
  struct Point {
    Vec3 position;
    glm::vec3 normal;
    LiquidKind kind;
  };

  std::vector<Point> points;
  std::vector<std::uint16_t> indices;
};

/// Makes liquids' meshes, and keeps its memory between calls.
class LiquidMesher {
 public:
  /// The world must outlive it.
  explicit LiquidMesher(WorldState& world);

  /// By marching cubes over each cell's depth under the nearest surface. A level surface comes out flat, and runs on
  /// into the bank; a fall is a column; and the sea nearby is included, so that the two overlap.
  LiquidMesh near(const ChunkKey& key);
  /// A few level discs, from the liquids alone, since a client has no fine terrain far away.
  LiquidMesh far(const ChunkKey& key);

 private:
  enum class State : std::uint8_t { dry, solid, wet, sea };
  /// Heights are in cells above sea level.
  struct Sample {
    State state = State::dry;
    LiquidCell liquid;
    double altitude = 0;
    double floor = 0;
    double head = 0;
    double level = 0;  ///< Of the nearest surface.
    double depth = 0;  ///< Under that.
    bool is_falling = false;
    bool is_running = false;
    bool has_level = false;
    bool is_by_liquid = false;
    bool is_by_fall = false;

    bool holds_liquid() const { return state >= State::wet; }
    /// Those beyond the block's margin are not.
    bool is_known() const { return state != State::dry || floor != 0; }
    /// What stands for the depth of one that is falling.
    double thickness() const { return 0.3 + std::sqrt(double(liquid.fill) / full_cell); }
  };

  Sample& at(int offset) { return samples_.data()[offset]; }
  Vec3 position_of(const Int3& place) const { return block_->position(block_->row(place.y, place.z), place.x); }
  /// Lays out the block, and returns whether it has any liquid but the sea.
  bool gather_liquid(const ChunkKey& key);
  void gather_ground();
  void level_liquid();
  void level_surroundings();
  LiquidMesh march();

  WorldState& world_;
  const Lattice& lattice_;
  std::unique_ptr<Block> block_;
  std::vector<Sample> samples_;
  std::vector<int> wet_;  ///< Offsets, of those within the block's margin.
  int upward_ = 1;        ///< From a sample's offset to that of the one most nearly above it.
  std::vector<std::uint16_t> point_on_edge_;
};

}  // namespace terrella
