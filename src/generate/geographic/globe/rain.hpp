#pragma once

#include "generate/geographic/globe/node_grid.hpp"

namespace terrella::geographic {

/// From 0 to about 1, for each node. The trade winds and the westerlies carry moisture in from the sea, and lose it as
/// they climb, so the land behind a range is dry. So are the horse latitudes. `peak` is a mountain's height.
std::vector<float> find_rain(const NodeGrid& grid, std::span<const float> heights, float peak);

}  // namespace terrella::geographic
