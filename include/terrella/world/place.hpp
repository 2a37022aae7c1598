#pragma once

#include <optional>
#include <string_view>
#include <terrella/world/world.hpp>

namespace terrella {

/// A place as users write it: LAT,LON[,HEIGHT], or as the HUD prints it: 16.156 S 110.179 E, with any height after.
struct Place {
  LatLon lat_lon;
  std::optional<double> height;  ///< Above sea level. Without it, the place is on the ground.
};

/// Throws a UsageError that starts with `what`.
Place parse_place(std::string_view what, std::string_view text);

/// The point that a place names. Where there is no ground to stand on, that is at sea level. Throws a UsageError for a
/// height below the planet's centre.
Vec3 locate(World& world, const Place& place);

/// The same, as the centre of a brush. Where the ground is the face between two blocks, it is just within the one that
/// the tool would change.
Vec3 locate_brush(World& world, const Place& place, Tool tool);

/// Speeds up a long run of brushes whose places are known. Call it for each, a few dozen before its turn, and any spare
/// core makes the land there meanwhile. It changes no result.
void expect_brush(World& world, const Place& place, double radius);

}  // namespace terrella
