#pragma once

#include <functional>
#include <memory>
#include <set>
#include <terrella/terrain/nature.hpp>

#include "render/liquids/far_rivers.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

class WorldState;

/// Keeps the meshes of a world's liquids in step with their cells.
class LiquidView {
 public:
  struct Immersion {
    std::size_t look = 0;
    double surface = 0;  ///< As it is drawn, in metres above sea level.
  };

  /// The world must outlive it.
  explicit LiquidView(WorldState& world);
  ~LiquidView();

  /// Remakes the meshes that are most out of date, for about so many seconds. `now` is in seconds too.
  void update(const Vec3& eye, double now, double budget);

  /// The chunks whose liquid has changed, or come into sight, since the last call.
  std::set<ChunkKey> take_changed();

  /// Water comes first.
  std::vector<LiquidInfo> looks() const;
  /// Nothing if the eye is in the open.
  std::optional<Immersion> immersion(const Vec3& eye) const;
  /// `is_seen` takes a sphere, measured from the eye.
  void collect(const Vec3& eye, double pixel_angle, const std::function<bool(const Sphere&)>& is_seen,
               std::vector<LiquidVertex>& vertices, std::vector<std::uint32_t>& indices) const;

 private:
  class Meshes;

  std::size_t look_of(LiquidKind kind) const;

  WorldState& world_;
  FarRivers rivers_;
  std::unique_ptr<Meshes> meshes_;
};

}  // namespace terrella
