#pragma once

#include <cstdint>
#include <vector>

#include "base/memo.hpp"
#include "generate/classic/landscape.hpp"
#include "voxel/block.hpp"

namespace terrella {

/// What the landscape says about each sample of a block. It is taken in one of two ways, to suit how the
/// block's rows lie; turning it into cells is shared.
struct Survey {
  /// Density stops changing this many samples from a surface.
  static constexpr float density_range = 128 / density_per_cell;

  std::vector<Ground> grounds;
  // These four are filled for a whole stride of each row, however small the block.
  Block::Samples<std::uint16_t> ground;  ///< An index into `grounds`.
  Block::Samples<float> height;          ///< Of the ground above or below the sample.
  Block::Samples<float> altitude;        ///< Of the sample, above sea level.
  Block::Samples<float> cave;            ///< As Tunnels::sample gives it, if `has_caves`.
  float shallowest = 0;
  float deepest = 0;
  bool is_plumb = false;   ///< Whether each row has one ground.
  bool has_caves = false;  ///< Whether a cave could change any sample.
  /// The cover reaches this many samples down.
  float cover_depth = 1.5F;

  float depth(int i) const { return height[i] - altitude[i]; }
  /// Below this, all is rock.
  float topsoil_depth(const Landscape& landscape, const Block& block) const {
    return std::max(float(block.spacing) * cover_depth, float(landscape.deepest_soil()));
  }

  /// Sets `shallowest`, `deepest` and `has_caves`, once heights and altitudes are known.
  void sound(const Landscape& landscape, const Block& block);
  /// False if no sample lies between two depths.
  bool may_reach(float from, float to) const { return deepest > from && shallowest < to; }
};

/// Surveys blocks whose rows are plumb. It remembers their ground, which the blocks above and below share. Thread-safe.
class ColumnSurveyor {
 public:
  /// The rows cross sea level at `sea_level_x`. The landscape must always be the same.
  void survey(const Landscape& landscape, const Block& block, double sea_level_x, Survey& survey) const;

 private:
  Memo<std::array<int, 5>, std::vector<Ground>> grounds_{256};
};

/// For a block on a Cartesian grid about the planet's centre.
void survey_cubes(const Landscape& landscape, const Block& block, Aspects aspects, Survey& survey);

/// Writes the ground and its caves into the block's planes.
void fill_block(const Landscape& landscape, const Survey& survey, Block& block);

}  // namespace terrella
