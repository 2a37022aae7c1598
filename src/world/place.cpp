#include "world/place.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "base/os/threads.hpp"
#include "base/text.hpp"
#include "voxel/terrain/land_ahead.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// Latitude, longitude and any height, from "16.156° S 110.179° E 4 km". Empty if it is not like that.
std::vector<double> numbers_in_hud_form(const std::string& text) {
  std::string rest = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"°", " "}, {"º", " "}});
  std::vector<double> numbers;
  // Takes a number, up to one of some letters, and returns that letter.
  const auto take = [&](const char* letters) {
    const std::size_t start = std::min(rest.find_first_not_of(", "), rest.size());
    const std::size_t end = std::min(rest.find_first_of(letters, start), rest.size());
    numbers.push_back(parse_number(rest.substr(start, end - start)).value_or(NAN));
    const std::string letter = rest.substr(end, 1);
    rest.erase(0, end + 1);
    return letter;
  };
  for (const char* letters : {"ns", "ew"}) {
    const std::string letter = take(letters);
    if (letter.empty() || numbers.back() < 0) return {};
    if (letter[0] == letters[1]) numbers.back() = -numbers.back();
  }
  if (trimmed(rest).empty()) return numbers;
  const bool is_in_kilometres = take("km") == "k";
  numbers.back() *= is_in_kilometres ? 1000 : 1;
  return trimmed(rest) == (is_in_kilometres ? "m" : "") ? numbers : std::vector<double>();
}

std::vector<double> numbers_between_commas(const std::string& text) {
  std::vector<double> numbers;
  for (const absl::string_view part : absl::StrSplit(text, ','))
    numbers.push_back(parse_number({part.data(), part.size()}).value_or(NAN));
  return numbers;
}

// Empty if it is not written as a place.
std::vector<double> numbers_of_place(std::string_view text) {
  const std::string plain = plain_line(text);
  std::vector<double> numbers =
      plain.find_first_of("NSns") != std::string::npos ? numbers_in_hud_form(plain) : numbers_between_commas(plain);
  if (numbers.size() < 2 || numbers.size() > 3 || std::ranges::any_of(numbers, [](double n) { return std::isnan(n); }))
    numbers.clear();
  return numbers;
}

}  // namespace

bool is_written_as_place(std::string_view text) { return !numbers_of_place(text).empty(); }

Place parse_place(std::string_view what, std::string_view text) {
  const std::vector<double> numbers = numbers_of_place(text);
  if (numbers.empty()) {
    throw UsageError(fmt::format(
        "{}: '{}' is not a place; write LAT,LON or LAT,LON,HEIGHT, such as -33.9,18.4, or else 33.9 S 18.4 E", what,
        text));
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
  return point + up_at(point) * (terrain.lattice().cell_size() *
                                 (tool == Tool::build || tool == Tool::pour || tool == Tool::drain ? 1e-3 : -1e-3));
}

void expect_brush(World& world, const Place& place, double radius) {
  static const bool has_spare_core = usable_cores() > 1;
  const Vec3 direction = direction_of(place.lat_lon);
  const bool is_sound = std::isfinite(direction.x) && radius >= 0 && std::abs(place.height.value_or(0)) <= max_altitude;
  if (has_spare_core && is_sound) WorldState::of(world).land_ahead().expect(direction, place.height, radius);
}

std::string length_text(double metres) {
  return std::abs(metres) < 10'000 ? fmt::format("{:.1f} m", metres) : fmt::format("{:.0f} km", metres / 1000);
}

std::string lat_lon_text(const Vec3& point, double planet_radius) {
  const auto [latitude, longitude] = lat_lon_of(point);
  const int digits = planet_radius > 50'000 ? 5 : 3;
  return fmt::format("{:.{}f}° {}  {:.{}f}° {}", std::abs(latitude), digits, latitude < 0 ? 'S' : 'N',
                     std::abs(longitude), digits, longitude < 0 ? 'W' : 'E');
}

std::string clock_text(double hour) {
  const long minutes = std::lround(hour * 60);
  return fmt::format("{:02}:{:02}", minutes / 60 % 24, minutes % 60);
}

}  // namespace terrella
