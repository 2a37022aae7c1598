#pragma once

#include <vector>

#include "generate/heightmap/height_grid.hpp"

namespace terrella {

/// A place on an equirectangular map. Both numbers run from 0 to 1, from the left edge and from the north pole.
struct MapPoint {
  double across = 0;
  double down = 0;
};

/// A grid of heights as a continuous surface over the globe, at any coarseness. Heights are in the grid's codes, and
/// angles in radians. Immutable, and bit-exact on every platform.
class HeightPyramid {
 public:
  struct Reading {
    double height = 0;
    /// How far the samples nearby stray from a level plane.
    double roughness = 0;
  };

  explicit HeightPyramid(HeightGrid grid);

  /// The finest level, which is smoothed from east to west near the poles.
  const HeightGrid& finest() const { return levels_.front().grid; }
  /// The angle between the samples of a level, along the axis where they are closer.
  double pitch(std::size_t level) const;
  /// The coarsest level whose samples are no further apart than an angle, or else the finest.
  std::size_t level_for(double angle) const;

  /// The surface passes through the samples, never overshoots them, and has one height at each pole.
  Reading read(MapPoint point, std::size_t level) const;

  /// A bound on the change in height for each radian, within an angle of a point. It only ever saves work, so it need
  /// not be bit-exact.
  double steepest_near(MapPoint point, double angle) const;
  double steepest() const { return slopes_.back().values.front(); }

 private:
  struct Level {
    HeightGrid grid;
    double north_pole = 0;
    double south_pole = 0;
  };
  /// The steepest slope in each tile of the finest level.
  struct Slopes {
    int tile = 0;  ///< In samples.
    int width = 0;
    int height = 0;
    std::vector<float> values;

    std::size_t index(int x, int y) const { return std::size_t(y / tile) * std::size_t(width) + std::size_t(x / tile); }
  };

  void add_level(HeightGrid grid);
  void measure_slopes();

  std::vector<Level> levels_;
  std::vector<Slopes> slopes_;  ///< Each has tiles twice as wide as the last.
};

}  // namespace terrella
