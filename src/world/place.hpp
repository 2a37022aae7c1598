#pragma once

#include <string>
#include <terrella/world/place.hpp>

#include "voxel/terrain/terrain_reader.hpp"

namespace terrella {

/// As the public one.
Vec3 locate(TerrainReader& terrain, const Place& place);

/// The sun's longitude when it is this hour, from 0 to 24, at a place.
inline double sun_longitude_at(LatLon place, double hour) { return place.longitude + (12 - hour) * 15; }

/// Whether `parse_place` would take it, or would object only to the size of a number.
bool is_written_as_place(std::string_view text);

// These two are as the HUD prints them.
std::string length_text(double metres);
std::string lat_lon_text(const Vec3& point, double planet_radius);

/// An hour from 0 to 24 as HH:MM, to the nearest minute.
std::string clock_text(double hour);

}  // namespace terrella
