#include "world/place.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "core/text.hpp"
#include "terrain/ray_cast.hpp"

namespace terrella {
namespace {

constexpr int bearings = 12;

// The heights in a circle around a place, starting from the north.
std::array<Ground, bearings> look_around(const Landscape& landscape, const LocalFrame& frame, double distance) {
  std::array<Vec3, bearings> directions{};
  for (std::size_t i = 0; i < directions.size(); ++i) {
    directions[i] =
        glm::normalize(frame.up * landscape.planet().radius + frame.bearing(360.0 * double(i) / bearings) * distance);
  }
  std::array<Ground, bearings> grounds;
  landscape.sample(directions, landscape.resolution(0), grounds);
  return grounds;
}

// Higher for a place where one would rather wake up.
std::pair<double, Spawn> judge(const Landscape& landscape, LatLon place) {
  const LocalFrame frame = LocalFrame::at(place);
  const Ground here = landscape.sample(frame.up);
  const double mountain = landscape.mountain_height();
  if (landscape.has_sea() && here.height < 1.5) return {here.height - 1e6, {place, 0}};

  double score = here.cover == Material::grass ? 1 : 0;
  if (landscape.cave_depth() > 0) {
    const Vec3 foot = frame.up * (landscape.planet().radius + here.height);
    float cave = 0;
    landscape.sample_caves({&foot, 1}, {&cave, 1});
    if (landscape.cave_limits().apply(cave, 0, here.height) < 3) score -= 100;
  }
  for (const Ground& near : look_around(landscape, frame, 4)) score -= std::abs(near.height - here.height) * 0.08;

  // The best way to face is over open ground that falls away, towards a mountain, with water in between.
  const double far = std::min(2.2 * mountain, landscape.planet().radius / 4);
  const auto meadow = look_around(landscape, frame, std::min(45.0, far / 4));
  const auto valley = look_around(landscape, frame, far / 2.5);
  const auto skyline = look_around(landscape, frame, far);
  std::array<double, bearings> views{};
  for (std::size_t i = 0; i < views.size(); ++i) {
    views[i] = std::clamp((here.height - meadow[i].height) * 0.12, -3.0, 0.8) - (meadow[i].prop_chance > 20 ? 1 : 0) +
               std::clamp((here.height - valley[i].height) / mountain * 12, -3.0, 1.0) +
               std::min((skyline[i].height - here.height) / mountain * 6, 3.5) +
               (landscape.has_sea() && valley[i].height < 0 ? 0.8 : 0);
  }
  const auto best = std::ranges::max_element(views);
  return {score + *best - (here.prop_chance > 20 ? 2 : 0), {place, 360.0 * double(best - views.begin()) / bearings}};
}

}  // namespace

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
    require_range(fmt::format("{}: the height", what), numbers[2], -Planet::max_radius, Landscape::max_altitude);
    place.height = numbers[2];
  }
  return place;
}

Vec3 locate(Terrain& terrain, const Place& place) {
  const Vec3 direction = direction_of(place.lat_lon);
  const double sea_level = terrain.kind().planet().radius;
  if (place.height) {
    require_range("the height of a place on this planet", *place.height, -sea_level, Landscape::max_altitude);
    return direction * (sea_level + *place.height);
  }
  const std::optional<RayHit> ground = find_ground(terrain, direction);
  return ground ? ground->position : direction * sea_level;
}

std::string clock_text(double hour) {
  const long minutes = std::lround(hour * 60);
  return fmt::format("{:02}:{:02}", minutes / 60 % 24, minutes % 60);
}

Spawn find_spawn(const Landscape& landscape) {
  std::pair<double, Spawn> best = {-HUGE_VAL, {}};
  if (landscape.highest() == landscape.lowest()) return {};
  // A Fibonacci spiral over the mild latitudes, and then, if that is all sea, over the whole globe.
  for (const auto& [count, band] : {std::pair{3000, 0.75}, std::pair{20'000, 1.0}}) {
    for (int i = 0; i < count; ++i) {
      const double sine = (2 * (i + 0.5) / count - 1) * band;
      const LatLon place = {degrees(std::asin(sine)), std::fmod(i * 360 / std::numbers::phi, 360) - 180};
      const auto judged = judge(landscape, place);
      if (judged.first > best.first) best = judged;
    }
    if (best.first > -50) break;
  }
  return best.second;
}

}  // namespace terrella
