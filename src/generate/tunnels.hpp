#pragma once

#include <vector>

#include "generate/noise.hpp"
#include "generate/planet.hpp"
#include "voxel/block.hpp"

namespace terrella {

/// The winding caves of every generator. They follow the curves where two noises are both zero, and a third widens them
/// into chambers and pinches them shut.
class Tunnels {
 public:
  Tunnels() = default;
  /// `width` is as Planet::caves.
  Tunnels(const Planet& planet, float width);

  /// Roughly how far each point is from a tunnel's wall, in metres: negative inside.
  void sample(std::span<const Vec3> points, std::span<float> distance) const;
  /// The same for a block, from every fourth sample of each row.
  void sample_rows(const Block& block, Block::Samples<float>& distance) const;

 private:
  double radius_ = 0;
  float wavelength_ = 0;
  float width_ = 0;
  std::array<std::vector<Octave>, 3> noises_;
};

}  // namespace terrella
