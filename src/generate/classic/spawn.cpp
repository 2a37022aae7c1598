#include <algorithm>

#include "generate/classic/classic_generator.hpp"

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
    landscape.tunnels().sample({&foot, 1}, {&cave, 1});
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

Spawn ClassicGenerator::find_spawn() const {
  std::pair<double, Spawn> best = {-HUGE_VAL, {}};
  if (highest() == lowest()) return {};
  // Over the mild latitudes, and then, if that is all sea, over the whole globe.
  for (const auto& [count, band] : {std::pair{3000, 0.75}, std::pair{20'000, 1.0}}) {
    for (int i = 0; i < count; ++i) {
      const auto judged = judge(landscape_, spiral_place(i, count, band));
      if (judged.first > best.first) best = judged;
    }
    if (best.first > -50) break;
  }
  return best.second;
}

}  // namespace terrella
