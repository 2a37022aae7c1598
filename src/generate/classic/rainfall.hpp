#pragma once

#include <vector>

#include "generate/heightmap/heightmap.hpp"

namespace terrella {

/// Where a mapped planet is wet or dry, from its latitudes and from how much land the wind has crossed since the sea.
/// It puts Earth's deserts and forests roughly where they are. Bit-exact on every platform.
class Rainfall {
 public:
  Rainfall() = default;
  /// Land as high as `mountain` metres wrings the air dry.
  Rainfall(const Heightmap& map, double mountain);

  /// From about -0.5, a desert, to 0.5.
  float at(MapPoint point) const;

 private:
  std::vector<float> wetness_;
};

}  // namespace terrella
