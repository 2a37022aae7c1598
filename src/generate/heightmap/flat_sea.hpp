#pragma once

#include "generate/heightmap/heightmap.hpp"

namespace terrella {

/// Many maps draw all their seas as one value, at or just under sea level, where nobody could swim. If this one does,
/// its seas get a floor that shelves away from the shore. `grid` is `samples`, quantised. Returns whether the samples
/// have changed.
bool deepen_flat_sea(std::span<float> samples, const HeightGrid& grid, const MapPlacement& placement,
                     const Planet& planet);

}  // namespace terrella
