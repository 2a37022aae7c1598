#pragma once

#include <array>
#include <optional>
#include <vector>

#include "terrain/block.hpp"
#include "terrain/landscape.hpp"
#include "terrain/proto_mesh.hpp"

namespace terrella {

/// A chunk of the same level whose cells lie beside another's.
struct Neighbour {
  ChunkKey key;
  Int3 side;  ///< Where it lies, as seen from the other: -1, 0 or 1 along each of that one's axes.
};

/// A piece of the ground's surface, anticlockwise from outside.
struct Triangle {
  std::array<Vec3, 3> corners;
  Cell cell;  ///< The solid cell behind it.
  Material material;
};

/// Gives the cells of level 0, as they are now.
class CellSource {
 public:
  virtual ~CellSource() = default;
  virtual Voxel voxel(const Cell& cell) = 0;
  /// A run of cells along x.
  virtual void read(const Cell& first, std::span<Voxel> voxels) = 0;
};

/// A box of one patch's cells, both corners included.
struct CellRange {
  int patch = 0;
  Int3 low{};
  Int3 high{};
};

/// What the landscape's bounds say about a chunk and all its descendants, before any edit.
enum class Filling : std::uint8_t {
  air,
  rock,
  buried,  ///< Rock, but for caves.
  mixed,
};

/// How a landscape is cut into cells. Kinds store the same chunks and differ only in adjacency and geometry, so nothing
/// outside them asks which one it has. Immutable and thread-safe; does no I/O.
class TerrainKind {
 public:
  virtual ~TerrainKind() = default;

  const Landscape& landscape() const { return landscape_; }
  const Planet& planet() const { return landscape_.planet(); }
  /// The width of a cell of level 0, in metres.
  double cell_size() const { return cell_size_; }
  double spacing(int level) const { return cell_size_ * double(1 << level); }
  /// Whether cells are whole blocks, rather than samples of a surface that runs between them.
  virtual bool has_blocks() const = 0;
  /// "Up" lies along one of the lattice's first so many axes.
  virtual int upright_axes() const { return 3; }

  // Topology.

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
  virtual Sphere bounds(const ChunkKey& key) const;
  /// Encloses some cells of a chunk of level 0, and any surface that they shape.
  Sphere bounds(const ChunkKey& key, const CellBox& cells) const;
  /// Encloses the samples of a region.
  virtual Sphere bounds(const Region& region) const = 0;
  /// The chunks of level 0 whose bounds touch a sphere.
  std::vector<ChunkKey> chunks_within(const Sphere& sphere) const;
  /// Holds every cell whose centre is in a sphere, and may reach outside the planet. Nothing if they may lie in several
  /// patches.
  virtual std::optional<CellRange> cells_within(const Sphere& sphere) const = 0;

  // Contents.

  /// The samples that a chunk's mesh reads at its own level: its lattice points, from index 1 to 17, and a margin.
  Region mesh_region(const ChunkKey& key) const;
  /// The same part of the lattice at the parent's level, from index 1 to 9, which seams read.
  Region seam_region(const ChunkKey& key) const;
  /// The row at (y, z) in a patch's coordinates.
  virtual Row row(int patch, int level, int y, int z) const = 0;
  /// Sets the block's region and rows.
  void lay_out(const Region& region, Block& block) const;
  /// Lays out a block and fills it with untouched terrain. A sample gets the same value in every block that holds it.
  /// Aspects may be left out where the block is known to lie too high or too deep for them to change a cell.
  void generate(const Region& region, Block& block, Aspects aspects = {}) const {
    lay_out(region, block);
    fill(block, aspects);
  }
  /// The untouched cells of a chunk of level 0.
  Chunk generate(const ChunkKey& key) const;
  /// The same, taken from a block of level 0 that holds them.
  Chunk chunk_in(const Block& block, const ChunkKey& key) const;
  /// No ground, built or natural, is further from the centre.
  double ceiling() const { return spacing(root_level_) * chunk_size * 2 + planet().radius; }
  Filling classify(const ChunkKey& key) const;

  // Geometry.

  /// Meshes a chunk from its `mesh_region`, with seams if its `seam_region` is given.
  virtual ProtoMesh mesh(const ChunkKey& key, const Block& block, const Block* parent) const = 0;
  /// Appends the surface within a capsule a few cells long, and perhaps some beyond it.
  virtual void collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const = 0;
  /// The cell of level 0 that holds a position, which must lie within 10^9 m of the centre.
  virtual Cell cell_at(const Vec3& position) const = 0;
  virtual Vec3 centre(const Cell& cell) const = 0;
  /// The edges of a block, or none if cells are not blocks.
  virtual std::vector<std::array<Vec3, 2>> edges(const Cell& /*cell*/) const { return {}; }
  /// The nearest direction in which a pole one cell thick can stand.
  virtual Vec3 snap(const Vec3& direction) const { return direction; }

 protected:
  /// `lattice_shift` leads from a chunk's first cell to the first lattice point of its mesh.
  TerrainKind(const Planet& planet, double cell_size, int root_level, const Int3& lattice_shift)
      : landscape_(planet), cell_size_(cell_size), root_level_(root_level), lattice_shift_(lattice_shift) {}

 private:
  virtual void fill(Block& block, Aspects aspects) const = 0;

  /// Lower bounds on how far all of a chunk lies above the ground, and below it. At most one is positive.
  struct Margins {
    double above;
    double below;
  };

  double fringe(int level) const;
  double headroom(int level) const;
  Margins margins(const ChunkKey& key) const;

  Landscape landscape_;
  double cell_size_;
  int root_level_;
  Int3 lattice_shift_;
};

}  // namespace terrella
