#pragma once

#include <compare>
#include <span>
#include <terrella/world/voxel_model.hpp>

namespace terrella {

/// \file
/// A world cell by cell, on either terrain.

struct PieceCells;

/// The one address of a cell. On smooth terrain a cell is the point at which the ground is sampled.
struct CellAddress {
  int patch = 0;
  int x = 0;
  int y = 0;
  int z = 0;

  auto operator<=>(const CellAddress&) const = default;
  void fields(auto& visit) { visit(patch, x, y, z); }
};

struct CellContent {
  CellAddress address;
  Material material = Material::air;
  /// On smooth terrain, 127.5 plus its depth into the ground in 32nds of a cell; on hex, 0 or 255. When it is written,
  /// one that contradicts the material is put right.
  std::uint8_t density = 0;
  Vec3 centre{};  ///< Ignored when it is written.
};

/// On hex terrain it bends with the layers, and its width and depth count each column as a cell wide.
struct UprightBox {
  static constexpr double max_cells = 160;  ///< Along each side.

  Vec3 centre{};
  Vec3 sides{};        ///< Its full width, depth and height, in metres.
  double heading = 0;  ///< Of its depth, in degrees clockwise from north.
};

/// The cells that were in a box, to be pasted anywhere, on any planet that has their materials. Cheap to copy.
class TerrainPiece {
 public:
  /// Turned clockwise, as seen from above. A piece of hex terrain turns on hex terrain by the nearest 60°, and so stays
  /// the same cell for cell.
  TerrainPiece turned(double degrees) const;
  /// With the colours that the materials have in a world, for `write_vox`. Its y is the box's depth, however it is
  /// turned.
  VoxelModel to_model(const World& world) const;

 private:
  friend class WorldCells;
  TerrainPiece(std::shared_ptr<const PieceCells> cells, double heading) : cells_(std::move(cells)), heading_(heading) {}

  std::shared_ptr<const PieceCells> cells_;
  double heading_;
};

/// The cells of a world, which must outlive this. Cheap to make. Members throw a UsageError for a box that is out of
/// range, or an address that is not the planet's.
class WorldCells {
 public:
  explicit WorldCells(World& world) : world_(&world) {}

  /// Nothing beyond the planet's cells.
  std::optional<CellAddress> cell_at(const Vec3& point) const;
  Vec3 centre(const CellAddress& cell) const;
  Material material(const CellAddress& cell) const;
  /// Those that share a face with it: six cubes, or eight prisms, or seven around a pentagon.
  std::vector<CellAddress> neighbours(const CellAddress& cell) const;

  /// Each cell whose centre is in a box, once, in no stated order.
  std::vector<CellContent> read(const UprightBox& box) const;
  /// One step of undo. Bedrock stays. Of two for one cell, the later wins.
  Tally write(std::span<const CellContent> cells) const;
  Tally set(const CellAddress& cell, Material material) const;

  TerrainPiece copy(const UprightBox& box) const;
  /// Puts the box's centre at a point, as one step of undo. Without `with_air`, it only adds.
  Tally paste(const TerrainPiece& piece, const Vec3& centre, bool with_air = true) const;

 private:
  World* world_;
};

}  // namespace terrella
