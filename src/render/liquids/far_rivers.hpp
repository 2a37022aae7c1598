#pragma once

#include <functional>
#include <vector>

#include "render/liquids/liquid_vertex.hpp"
#include "voxel/generator.hpp"

namespace terrella {

/// Draws rivers as ribbons where they are too narrow for the terrain's samples to find. A great one is never thinner
/// than a pixel, so it shows from orbit.
class FarRivers {
 public:
  /// The generator must outlive it.
  FarRivers(const Generator& generator, double cell_size) : generator_(generator), cell_size_(cell_size) {}

  /// Traces them afresh once the eye has moved far enough.
  void update(const Vec3& eye);
  /// As LiquidView's.
  void collect(const Vec3& eye, double pixel_angle, const std::function<bool(const Sphere&)>& is_seen,
               std::vector<LiquidVertex>& vertices, std::vector<std::uint32_t>& indices) const;

 private:
  struct Piece {
    Sphere bounds;
    std::size_t first;
    std::size_t count;
  };

  const Generator& generator_;
  double cell_size_;
  Sphere traced_for_;  ///< Any eye in this.
  std::vector<RiverPoint> points_;
  std::vector<Piece> pieces_;
};

}  // namespace terrella
