#include "world/place.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "base/text.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/world_state.hpp"

namespace terrella {

Place parse_place(std::string_view what, std::string_view text) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(absl::string_view(text.data(), text.size()), ',')) {
    numbers.push_back(parse_number({part.data(), part.size()}).value_or(NAN));
  }
  if (numbers.size() < 2 || numbers.size() > 3 ||
      std::ranges::any_of(numbers, [](double n) { return std::isnan(n); })) {
    throw UsageError(
        fmt::format("{}: '{}' is not a place; write LAT,LON or LAT,LON,HEIGHT, such as -33.9,18.4", what, text));
  }
  require_range(fmt::format("{}: the latitude", what), numbers[0], -90, 90);
  require_range(fmt::format("{}: the longitude", what), numbers[1], -360, 360);
  Place place = {{numbers[0], numbers[1]}, std::nullopt};
  if (numbers.size() == 3) {
    require_range(fmt::format("{}: the height", what), numbers[2], -Planet::max_radius, max_altitude);
    place.height = numbers[2];
  }
  return place;
}

Vec3 locate(TerrainReader& terrain, const Place& place) {
  const Vec3 direction = direction_of(place.lat_lon);
  const double sea_level = terrain.planet().radius;
  if (place.height) {
    require_range("the height of a place on this planet", *place.height, -sea_level, max_altitude);
    return direction * (sea_level + *place.height);
  }
  const std::optional<RayHit> ground = find_ground(terrain, direction);
  return ground ? ground->position : direction * sea_level;
}

Vec3 locate(World& world, const Place& place) { return locate(WorldState::of(world).terrain(), place); }

Vec3 locate_brush(World& world, const Place& place, Tool tool) {
  Terrain& terrain = WorldState::of(world).terrain();
  const Vec3 point = locate(terrain, place);
  if (place.height || !terrain.lattice().has_cell_faces()) return point;
  return point + up_at(point) * (terrain.lattice().cell_size() * (tool == Tool::build ? 1e-3 : -1e-3));
}

std::string clock_text(double hour) {
  const long minutes = std::lround(hour * 60);
  return fmt::format("{:02}:{:02}", minutes / 60 % 24, minutes % 60);
}

}  // namespace terrella
