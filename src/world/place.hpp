#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// A place as users write it: LAT,LON[,HEIGHT].
struct Place {
  LatLon lat_lon;
  std::optional<double> height;  ///< Above sea level. Without it, the place is on the ground.
};

/// Throws a UsageError that starts with `what`.
Place parse_place(std::string_view what, std::string_view text);

/// The point that a place names. Where there is no ground to stand on, that is at sea level. Throws a UsageError for a
/// height below the planet's centre.
Vec3 locate(Terrain& terrain, const Place& place);

/// The sun's longitude when it is this hour, from 0 to 24, at a place.
inline double sun_longitude_at(LatLon place, double hour) { return place.longitude + (12 - hour) * 15; }

/// An hour from 0 to 24 as HH:MM, to the nearest minute.
std::string clock_text(double hour);

}  // namespace terrella
