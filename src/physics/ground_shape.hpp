#pragma once

#include <absl/functional/function_ref.h>

#include "physics/bullet_forms.hpp"
#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// Some of the ground's surface.
struct GroundSurface {
  struct Facet {
    Vec3 low;
    Vec3 high;
    Vec3 normal;
    std::array<Vec3, 3> corners;
    glm::vec3 bends{};  ///< As a Ridge's, for the edge from each corner to the next; in a hollow, 0 or less.
  };
  /// An edge that stands proud of the two facets that share it.
  struct Ridge {
    Vec3 from;
    Vec3 to;
    std::array<Vec3, 2> normals;  ///< Of the facets on its left and its right.
    float bend;                   ///< The sine of the angle between those, or 1 past a right angle.
  };

  std::vector<Facet> facets;
  std::vector<Ridge> ridges;
};

/// The whole terrain, as one of Bullet's shapes. It keeps the surface that has been asked for lately, in tiles.
class GroundShape final : public btConcaveShape {
 public:
  /// The terrain must outlive it.
  explicit GroundShape(TerrainReader& terrain);

  /// Call for each place that an edit has changed.
  void forget(const Sphere& changed);
  /// Call once a tick, outside Bullet. It throws any Error that the terrain has, since Bullet cannot.
  void tidy();

  /// Sets `found` to all whose bounds meet a box.
  void collect(const Vec3& low, const Vec3& high, GroundSurface& found) const;

  void processAllTriangles(btTriangleCallback* callback, const btVector3& low, const btVector3& high) const override;
  void getAabb(const btTransform& transform, btVector3& low, btVector3& high) const override;
  void setLocalScaling(const btVector3& /*scaling*/) override {}
  const btVector3& getLocalScaling() const override { return scaling_; }
  void calculateLocalInertia(btScalar /*mass*/, btVector3& inertia) const override { inertia.setZero(); }
  const char* getName() const override { return "terrain"; }

 private:
  /// The triangles whose middles are in a cube.
  struct Tile {
    GroundSurface surface;
    Vec3 low{HUGE_VAL};
    Vec3 high{-HUGE_VAL};
    bool is_used = true;
  };
  using TileKey = std::array<int, 3>;

  Int3 tile_at(const Vec3& point) const { return {glm::floor(glm::clamp(point / tile_size_, -1e9, 1e9))}; }
  const Tile& tile(const Int3& at) const;
  void for_each_tile(const Int3& first, const Int3& last, absl::FunctionRef<void(const Int3&)> visit) const;
  void fill(Tile& tile, const Int3& at, std::span<const Triangle> triangles) const;

  TerrainReader& terrain_;
  double tile_size_;
  btVector3 scaling_{1, 1, 1};
  mutable absl::flat_hash_map<TileKey, Tile> tiles_;
  mutable std::exception_ptr fault_;
  std::size_t next_sweep_ = 0;
};

inline bool boxes_meet(const Vec3& low, const Vec3& high, const Vec3& other_low, const Vec3& other_high) {
  return low.x <= other_high.x && other_low.x <= high.x && low.y <= other_high.y && other_low.y <= high.y &&
         low.z <= other_high.z && other_low.z <= high.z;
}

}  // namespace terrella
