#pragma once

#include <absl/container/flat_hash_map.h>

#include <glm/ext/vector_uint3_sized.hpp>

#include "voxel/cell_graph.hpp"
#include "voxel/cell_mask.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// In red, green and blue. Each falls by `light_step` for a cell that it travels, and the brightness is its cube.
using LightLevel = glm::u8vec3;
inline constexpr int light_step = 17;

/// Of what has a colour, in sRGB, and glows as a material does.
LightLevel level_of(const std::array<std::uint8_t, 3>& colour, float glow);

struct ChunkLight {
  std::array<LightLevel, chunk_cells> levels{};
  CellMask open;  ///< The cells that light passes through.
};

/// A cell that gives light.
struct Shine {
  int index = 0;
  LightLevel level{};
};

/// The light that the glowing cells of some chunks give. Used from the terrain's thread.
///
/// It spreads only between cells that share a face, as a front that stays round (Sethian, "A fast marching level set
/// method", 1996), and reaches no further than the chunks next to its own. A change costs what it relights, and leaves
/// exactly what starting afresh would give.
class LightField {
 public:
  /// Gives what shines in a chunk besides its materials.
  using OtherShine = std::function<std::vector<Shine>(const ChunkKey&)>;
  using Snapshot = absl::flat_hash_map<ChunkKey, std::shared_ptr<const ChunkLight>>;

  /// The terrain must outlive it.
  explicit LightField(TerrainReader& terrain) : terrain_(terrain) {}

  OtherShine other_shine;

  /// Reads a chunk's cells afresh, and lets those that glow shine. One that is damaged is dark and solid.
  void update(const ChunkKey& key);
  /// Puts out the chunks that lie beyond a sphere.
  void keep_within(const Sphere& kept);
  /// The cells whose light has changed since the last call.
  std::vector<std::pair<ChunkKey, CellBox>> take_changed();

  /// How many chunks it holds.
  std::size_t size() const { return patches_.size(); }
  bool holds(const ChunkKey& key) const { return patches_.contains(key); }
  /// Of the chunks that touch a sphere, for any thread to read.
  Snapshot snapshot(const Sphere& sphere);
  /// From 0 to 1, blended between cells.
  glm::vec3 level_at(const Vec3& point) const;

 private:
  struct Patch {
    Patch(const Lattice& lattice, const ChunkKey& key) : graph(lattice, key), bounds(lattice.bounds(key)) {}
    const ChunkKey& key() const { return graph.chunks().front(); }

    CellGraph graph;
    Sphere bounds;
    ChunkLight light;
    std::vector<LightLevel> given;           ///< By each cell, unless none gives any.
    absl::InlinedVector<Patch*, 10> links;   ///< As CellGraph::chunks; null where there is none.
    std::weak_ptr<const ChunkLight> shared;  ///< While it is up to date.
    CellMask queued;
    CellBox changed;
  };
  struct Place {
    Patch* patch;
    int index;
  };
  struct Reading {
    CellMask open;
    std::vector<LightLevel> given;
  };
  struct Area {
    Sphere bounds;
    std::vector<Patch*> patches;
  };

  Reading read(const ChunkKey& key, bool with_shine);
  Patch& add(const ChunkKey& key, const CellMask& open);
  void erase(Patch& patch);
  void change(Patch& patch, Reading now);
  void set(const Place& place, LightLevel level);
  void enqueue(const Place& place);
  void darken(const Place& first);
  LightLevel arriving_at(const Place& place) const;
  void spread();

  TerrainReader& terrain_;
  absl::flat_hash_map<ChunkKey, std::unique_ptr<Patch>> patches_;
  std::map<ChunkKey, Area> areas_;  ///< By their ancestors, to be searched quickly.
  std::vector<Place> queue_;
  std::vector<Patch*> changed_;
  std::vector<std::pair<ChunkKey, CellBox>> erased_;
};

}  // namespace terrella
