#pragma once

#include "voxel/terrain/terrain.hpp"
#include "world/cells/box_cells.hpp"

namespace terrella {

/// Gathers cell writes, in any order, into an Edit.
class EditBuilder {
 public:
  explicit EditBuilder(Terrain& terrain) : terrain_(terrain) {}

  /// The cell must be the planet's. The voxel is made one that the lattice can hold.
  void set(const Cell& cell, Voxel voxel);
  Edit finish() const;

 private:
  Terrain& terrain_;
  std::map<ChunkKey, Cells> chunks_;
};

/// What lies behind a TerrainPiece: a part of its own lattice's grid, so that it is resampled only when it is pasted.
struct PieceCells {
  /// `half` is of the box's sides, in cells.
  PieceCells(Terrain& terrain, const Vec3& centre, const Vec3& half_sides, double heading);

  /// Takes a point in the box's coordinates.
  Voxel at(const Vec3& in_box) const;
  /// The writes that would put it at a place. `heading` is the box's, in degrees.
  Edit pasted(Terrain& terrain, const Vec3& centre, double heading, bool with_air) const;
  /// A voxel to a cell, in the colours of the materials by number.
  VoxelModel to_model(const World& world) const;

  Vec3 half;
  bool is_hexagonal;
  double skew = 0;  ///< As BoxFrame's.
  std::array<Vec3, 3> axes{};
  Vec3 origin{};
  Int3 low{};
  Int3 size{};
  std::vector<Voxel> voxels;
  std::map<Material, std::string> names;  ///< Of its materials that are not built in.

 private:
  std::size_t index_of(const Int3& in_grid) const;
};

}  // namespace terrella
