#pragma once

#include "generate/classic/landscape.hpp"

namespace terrella {

/// The noise under a batch of directions, from which each preset makes its ground. On a heightmap, `continent`
/// is its height in mountains, and `range` its roughness.
struct Landscape::Fields {
  NoiseValues continent{};  ///< Land where positive; mostly within ±0.5.
  NoiseValues range{};      ///< How mountainous, from 0 to 1.
  NoiseValues ridge{};      ///< From about -0.5 in valleys to 0.6 on peaks.
  NoiseValues hills{};      ///< In metres.
  NoiseValues moisture{};   ///< Mostly within ±0.5.
  NoiseValues patches{};    ///< The same, at the scale of a meadow or a wood.
  NoiseValues extra{};      ///< Dunes or craters, in metres.

  float peak(std::size_t i) const { return range[i] * (0.46F + ridge[i]); }
};

}  // namespace terrella
