#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <optional>
#include <vector>

#include "voxel/block.hpp"

namespace terrella {

class HexLattice;

/// How far above sea level a place, or a player, may be, in metres.
inline constexpr double max_altitude = 1e8;

/// A chunk of the same level whose cells lie beside another's.
struct Neighbour {
  ChunkKey key;
  Int3 side;  ///< Where it lies, as seen from the other: -1, 0 or 1 along each of that one's axes.
};

/// A box of one patch's cells, both corners included.
struct CellRange {
  int patch = 0;
  Int3 low{};
  Int3 high{};
};

/// Where a planet's cells are, and which touch. It knows nothing of what is in them. Immutable and thread-safe.
///
/// Code outside `kinds/` asks for the trait that it cares about, and never which lattice it has.
class Lattice {
 public:
  struct Traits {
    bool has_partial_cells = false;
    bool has_cell_faces = false;
    bool steps_up = false;
    bool has_plumb_rows = false;
  };

  virtual ~Lattice() = default;

  /// Of sea level, in metres.
  double radius() const { return radius_; }
  /// The width of a cell of level 0, in metres.
  double cell_size() const { return cell_size_; }
  double spacing(int level) const { return cell_size_ * double(1 << level); }
  /// No cell is further from the centre.
  double ceiling() const { return spacing(root_level_) * chunk_size * 2 + radius_; }

  // Traits.

  /// Whether a cell of level 0 can be partly filled. If not, its density is 0 or 255.
  bool has_partial_cells() const { return traits_.has_partial_cells; }
  /// Whether the ground's surface is made of the faces of cells, so that a point on it lies between two.
  bool has_cell_faces() const { return traits_.has_cell_faces; }
  /// Whether a slope is a flight of steps, each a cell high.
  bool steps_up() const { return traits_.steps_up; }
  /// Whether every row points straight up, so that the cells of equal x make a shell around the planet.
  bool has_plumb_rows() const { return traits_.has_plumb_rows; }
  /// The columns in which dwellers live, or null if cells are not stacked on a geodesic grid.
  virtual const HexLattice* columns() const { return nullptr; }

  // Chunks.

  int root_level() const { return root_level_; }
  /// The chunks that cover the planet at the root level.
  virtual std::vector<ChunkKey> roots() const = 0;
  /// Chunks of the root level that are no part of the planet, but fill the space under its floor, if it has one. Their
  /// rows run on through the planet's centre.
  virtual std::vector<ChunkKey> core_roots() const { return {}; }
  /// The chunks whose meshes replace this one's, at the next finer level.
  virtual std::vector<ChunkKey> children(const ChunkKey& key) const;
  /// Every other chunk whose mesh may read this one's cells, or whose cells this one's mesh may read.
  virtual std::vector<Neighbour> neighbours(const ChunkKey& key) const = 0;
  /// Whether the chunk is part of the planet. Cells outside it cannot be edited. Takes any key at all.
  virtual bool contains(const ChunkKey& key) const = 0;
  /// How many cells the chunk has along each axis.
  virtual Int3 extent(const ChunkKey& /*key*/) const { return Int3(chunk_size); }
  /// Encloses the cells of the chunk, its mesh, and those of its descendants.
  Sphere bounds(const ChunkKey& key) const;
  /// Encloses some cells of a chunk of level 0, and any surface that they shape.
  Sphere bounds(const ChunkKey& key, const CellBox& cells) const;
  /// Encloses the samples of a region.
  virtual Sphere bounds(const Region& region) const = 0;
  /// The chunks of level 0 whose bounds touch a sphere.
  std::vector<ChunkKey> chunks_within(const Sphere& sphere) const;

  // Blocks of samples.

  /// The samples that a chunk's mesh reads at its own level: its lattice points, from index 1 to 17, and a margin.
  Region mesh_region(const ChunkKey& key) const;
  /// The same part of the lattice at the parent's level, from index 1 to 9, which seams read.
  Region seam_region(const ChunkKey& key) const;
  /// The row at (y, z) in a patch's coordinates.
  virtual Row row(int patch, int level, int y, int z) const = 0;
  /// The x at which plumb rows cross sea level. It is exact.
  virtual double sea_level_x(int /*level*/) const { return 0; }
  /// Sets the block's region and rows.
  virtual void lay_out(const Region& region, Block& block) const;
  /// Makes a generated block hold only what these cells can: no ground beyond them, and no partial cells unless it has
  /// those. If it `has_ground`, any floor becomes bedrock.
  virtual void conform(Block& /*block*/, bool /*has_ground*/) const {}
  /// The cells of a chunk, from a block of level 0 that holds them.
  Chunk chunk_in(const Block& block, const ChunkKey& key) const;

  // Cells of level 0. CellGraph and CellShapes give all of a chunk's at once.

  /// The cell that holds a position, which must lie within 10^9 m of the centre.
  virtual Cell cell_at(const Vec3& position) const = 0;
  virtual Vec3 centre(const Cell& cell) const = 0;
  /// Holds every cell whose centre is in a sphere, and may reach outside the planet. Nothing if they may lie in several
  /// patches.
  virtual std::optional<CellRange> cells_within(const Sphere& sphere) const = 0;
  /// The cells in other rows that share a face with a cell. They have its x, and may lie outside the planet.
  virtual absl::InlinedVector<Cell, 6> cells_beside(const Cell& cell) const = 0;
  /// A cell's volume, in cubic metres, is the product of one factor for its row and one for its x.
  virtual double volume_by_row(const Cell& cell) const = 0;
  virtual double volume_by_x(int x) const = 0;
  /// The edges of a cell's faces, if it has any.
  virtual std::vector<std::array<Vec3, 2>> edges(const Cell& /*cell*/) const { return {}; }
  /// The nearest direction in which a pole one cell thick can stand.
  virtual Vec3 snap(const Vec3& direction) const { return direction; }

 protected:
  /// `mesh_shift` leads from a chunk's first cell to the first lattice point of its mesh.
  Lattice(const Traits& traits, double radius, double cell_size, int root_level, const Int3& mesh_shift)
      : traits_(traits), radius_(radius), cell_size_(cell_size), root_level_(root_level), mesh_shift_(mesh_shift) {}

 private:
  Traits traits_;
  double radius_;
  double cell_size_;
  int root_level_;
  Int3 mesh_shift_;
};

}  // namespace terrella
