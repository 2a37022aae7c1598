#pragma once

#include "generate/classic/survey.hpp"
#include "voxel/generator.hpp"

namespace terrella {

/// Cuts a Landscape into cells, and stands trees and boulders on it. Golden hashes pin its output.
class ClassicGenerator final : public Generator {
 public:
  ClassicGenerator(Landscape landscape, const Lattice& lattice);

  Chunk generate_chunk(const ChunkKey& key) const override;
  void sample(std::span<const Vec3> directions, double spacing, std::span<Surface> ground) const override;
  void sample_heights(std::span<const Vec3> directions, double spacing, std::span<float> heights) const override;
  /// Open and fairly level land with a view, whatever the lattice.
  Spawn find_spawn() const override;

 private:
  void fill(Block& block) const override { fill(block, {}); }
  /// Aspects may be left out where the block is known to lie too high or too deep for them to change a cell.
  void fill(Block& block, Aspects aspects) const;
  double max_slope_near(const Vec3& direction, double distance) const override {
    return landscape_.max_slope_near(direction, distance);
  }

  Landscape landscape_;
  ColumnSurveyor columns_;
};

}  // namespace terrella
