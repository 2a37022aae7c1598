#include "generate/geographic/ground/relief.hpp"

#include "generate/heightmap/heightmap.hpp"

namespace terrella::geographic {
namespace {

// A bank stands so high above its water, between two distances from it. All are in cells.
constexpr double bank_height = 0.8;
constexpr double bank_start = 1;
constexpr double bank_end = 4.5;

double soft_limit(double value, double limit) { return value * limit / (std::abs(value) + limit); }

// Turns slopes into benches and cliffs. It never lowers ground to `floor`.
double terraced(double height, double floor, double step) {
  const double part = height / step - std::floor(height / step);
  const double stepped = 0.16 * part + 0.24 * ramp(0.25, 0.6, part) + 0.6 * ramp(0.58, 0.76, part);
  return height + (stepped - part) * step * ramp(0.0, step, height - floor);
}

}  // namespace

std::span<const Octave> down_to(std::span<const Octave> octaves, int halvings) {
  while (!octaves.empty() && noise_unit_bits - octaves.back().shift > halvings)
    octaves = octaves.first(octaves.size() - 1);
  return octaves;
}

// Its steps, in order, for up to `noise_batch` directions.
class Relief::Batch {
 public:
  Batch(const Relief& relief, std::span<const Vec3> directions, double spacing, std::span<Land> land)
      : relief_(relief),
        plan_(relief.plan_),
        directions_(directions),
        land_(land),
        spacing_(spacing),
        finest_(halvings_to(plan_.radius, std::max(3.4 * spacing, 7 * plan_.cell))),
        points_(directions, 1) {}

  void run() {
    add_gradient_noise(points_, down_to(relief_.fray_, finest_), fray_);
    find_volcanoes();
    Waterways::Finder finder(relief_.globe_.waterways(), spacing_);
    for (std::size_t i = 0; i < directions_.size(); ++i) {
      Shape shape = read_globe(i);
      carve_valley(i, finder.near(directions_[i], soft_limit(fray_[i], 0.22 * plan_.spacing)), shape);
      for (const Volcano* volcano : volcanoes_) raise(*volcano, i, shape);
      ground_.height[i] = 0;
      for (int axis = 0; axis < 3; ++axis) ground_.slope[std::size_t(axis)][i] = float(shape.slope[axis]);
      ground_.strength[i] = land_[i].rugged;
      ground_.room[i] = float(std::max(shape.room, 0.0));
      land_[i].height = float(shape.height);
      land_[i].steepness = float(glm::length(shape.slope));
    }
    add_gullies(points_, down_to(relief_.gullies_, finest_), float(plan_.radius), plan_.planet.heightmap ? 0.3F : 0.75F,
                ground_);
    for (std::size_t i = 0; i < directions_.size(); ++i) finish(i);
  }

 private:
  struct Shape {
    double height;
    Vec3 slope;
    double room;  // To the nearest place that gullies must leave alone.
  };

  void find_volcanoes() {
    double spread = 0;
    for (const Vec3& direction : directions_)
      spread = std::max(spread, glm::dot(direction - directions_[0], direction - directions_[0]));
    const double reach = std::sqrt(spread) * 1.001;
    for (const Volcano& volcano : relief_.globe_.volcanoes()) {
      const Vec3 apart = volcano.direction - directions_[0];
      const double near = reach + 1.001 * volcano.radius / plan_.radius;
      if (glm::dot(apart, apart) < near * near) volcanoes_.push_back(&volcano);
    }
  }

  Shape read_map(const Vec3& up, Land& land) const {
    const Heightmap& map = *plan_.planet.heightmap;
    const std::size_t level = map.level_for(std::max(spacing_, 2 * plan_.cell) / plan_.radius);
    const auto [height, roughness] = map.read(map.locate(up), level);
    const double step = map.pitch(level) / 3;
    const LocalFrame frame = LocalFrame::at(up);
    Vec3 slope(0);
    for (const Vec3& axis : {frame.east, frame.north})
      slope += axis * ((map.read(map.locate(up + axis * step), level).height - height) / (step * plan_.radius));
    // Land is about twice as rough over four times the distance, so this gives much the same answer at every level.
    land.rugged =
        float(std::min(0.06 + 1.3 * roughness / (plan_.peak * std::sqrt(map.pitch(level))), 1.0) * plan_.detail());
    return {height, slope, 0};
  }

  Shape read_globe(std::size_t i) const {
    const Globe::Region region = relief_.globe_.at(directions_[i]);
    Land& land = land_[i] = {.rugged = region.rugged, .rain = region.rain};
    Shape shape = plan_.planet.heightmap ? read_map(directions_[i], land) : Shape{region.height, region.slope, 0};
    land.rugged *= float(plan_.planet.relief);
    // Noise moves the land up and down its own slope, which frays the coast as much on a flat shore as on a steep one.
    const double incline = glm::length(shape.slope) + 0.002 * plan_.mountain / plan_.spacing;
    if (!plan_.planet.heightmap) shape.height += fray_[i] * incline;
    const double coast = shape.height / incline;
    land.coast = float(coast);
    shape.room = std::abs(coast);
    shape.height += soft_limit(0.07 * coast, std::min(0.004 * plan_.mountain, 14.0)) * std::min(plan_.detail(), 1.0);
    if (coast < 0) {
      shape.room = std::min(shape.room, -3 * shape.height);
      land.rugged *= 0.3F;
    }
    return shape;
  }

  void carve_valley(std::size_t i, const NearWater& water, Shape& shape) const {
    const double valley = relief_.globe_.waterways().valley();
    const double cell = plan_.cell;
    Land& land = land_[i];
    land.edge = water.edge;
    land.has_level = water.edge < float(valley);
    if (!land.has_level) {
      shape.room = std::min(shape.room, 4 * (valley - bank_end * cell));
      return;
    }
    land.level = water.level;
    land.current = water.current;
    land.is_lake = water.is_lake;

    // Coarse terrain has a wider floor, so that its samples find it.
    const double floor_end = std::min(std::max(bank_end * cell, 0.7 * spacing_), 0.6 * valley);
    const double up = std::clamp((water.edge - floor_end) / (valley - floor_end), 0.0, 1.0);
    const double walled = plan_.style.terraces > 0
                              ? ramp(0.04, 0.9, up + soft_limit(fray_[i] / valley, 0.5) * 4 * up * (1 - up))
                              : blend(up * (2 - up), up * up * (3 - 2 * up), 0.5);
    const double inside = std::max(-double{water.edge}, 0.0);
    const double bed = std::min((4.5 * cell + 0.03 * inside) * inside / (inside + 2.6 * cell), 80 * cell);
    const double floor =
        water.level + bank_height * cell * std::clamp(water.edge / (bank_start * cell), 0.0, 1.0) - bed;
    const double change = (floor - shape.height) * (1 - walled);
    // Banks are built up only where they have water to hold.
    const double share = change > 0 ? ramp(0.0, 0.4 * cell, double{water.level}) : 1;
    shape.slope = shape.slope * walled + Vec3(water.away) * ((shape.height - floor) * (1 - up) * 2 / valley);
    shape.height += change * share;
    shape.room = std::min(shape.room, up * (valley - bank_end * cell) * (1 + 3 * up * up));
    land.coast = std::max(land.coast, float(10 * (water.level - cell)) * float(ramp(1.0, 0.5, up)));
  }

  void raise(const Volcano& volcano, std::size_t i, Shape& shape) const {
    const Vec3 offset = (directions_[i] - volcano.direction) * plan_.radius;
    const double distance = glm::length(offset);
    if (distance >= volcano.radius) return;
    Land& land = land_[i];
    const double crater = volcano.crater();
    const double valley = relief_.globe_.waterways().valley();
    const double share =
        land.has_level
            ? ramp(bank_end * plan_.cell, std::min(valley, 0.25 * volcano.radius + 6 * plan_.cell), double{land.edge})
            : 1;
    const auto bowl = [crater](double from_middle) { return 0.6 * crater * ramp(crater, 0.4 * crater, from_middle); };
    const double summit = ramp(3.5 * crater, 1.2 * crater, distance);
    const double rise = volcano.rise(distance);
    const double height = blend(shape.height, volcano.rim - volcano.height, summit) + rise - bowl(distance);
    const double fall = (rise - volcano.rise(distance + 0.1 * crater)) / (0.1 * crater);
    const double cone = share * ramp(volcano.radius, 0.6 * volcano.radius, distance);
    shape.height = blend(shape.height, height, share);
    shape.slope = shape.slope * (1 - summit * share) - up_at(offset) * (fall * share);
    shape.room = blend(shape.room, std::max(0.5 * (distance - 0.9 * crater), 0.0),
                       cone * std::max(summit, ramp(0.0, 0.1 * volcano.height, height)));
    land.rugged = blend(land.rugged, 0.4F, float(cone));
    land.coast += float(8 * rise * share);
    land.ashen = std::max(land.ashen, float(share * (1 - distance / volcano.radius)));
    if (distance > crater || share < 1) return;
    const double shore = 0.66 * crater;
    land.edge = float(distance - shore);
    land.level = float(volcano.rim - bowl(shore));
    land.has_level = land.is_lava = true;
  }

  void finish(std::size_t i) const {
    Land& land = land_[i];
    double height = double{land.height} + ground_.height[i];
    if (plan_.style.terraces > 0 && land.ashen == 0) {
      const double valley = relief_.globe_.waterways().valley();
      const double floor = (land.level + bank_height * plan_.cell) * ramp(valley, 0.6 * valley, double{land.edge});
      const double step = std::clamp(0.085 * plan_.mountain, 6 * plan_.cell, 6 * plan_.cell + 330);
      height = terraced(height, floor, step);
      if (step > 100 * plan_.cell && spacing_ < step / 4) height = terraced(height, floor, step / 9);
    }
    if (!plan_.insets.empty()) {
      const auto [laid, share] = plan_.insets.lay(directions_[i], height, spacing_ / plan_.radius);
      height = laid;
      land.coast = blend(land.coast, float(20 * height), float(share));
      land.rugged = blend(land.rugged, 0.5F, float(share));
    }
    land.height = float(std::clamp(height, relief_.lowest_, relief_.highest_));
    land.steepness += 0.5F * land.rugged * ramp(0.0F, float(20 * plan_.cell), ground_.room[i]);
  }

  const Relief& relief_;
  const Plan& plan_;
  std::span<const Vec3> directions_;
  std::span<Land> land_;
  double spacing_;
  int finest_;
  NoisePoints points_;
  NoiseValues fray_{};
  Hillsides ground_;
  absl::InlinedVector<const Volcano*, 4> volcanoes_;
};

Relief::Relief(const Plan& plan, const Globe& globe) : plan_(plan), globe_(globe) {
  const auto near = [&plan](double wavelength) { return std::max(halvings_to(plan.radius, wavelength), 1); };
  const auto width = [&plan](int halvings) { return std::ldexp(plan.radius, -halvings); };
  const Heightmap* map = plan.planet.heightmap.get();
  const double unknown = map != nullptr ? map->pitch(0) * plan.radius : 1.3 * plan.spacing;
  const int finest = near(7 * plan.cell);
  const int frayed = near(plan.spacing);
  fray_ = make_octaves(plan.dice[40].seed, frayed, std::min(finest, frayed + 11), 0.55 * width(frayed), 0.47);
  const int worn = near(unknown);
  gullies_ = make_octaves(plan.dice[42].seed, worn, finest, 0.11 * width(worn), 0.49);
  double depth = 0;
  for (Octave& octave : gullies_) {
    octave.amplitude = std::min(octave.amplitude, float(0.15 * plan.mountain));
    depth += octave.amplitude * plan.planet.relief * plan.detail();
  }

  const double margin = 0.1 * plan.mountain + 4 * plan.cell;
  const double detail = 1.6 * depth + margin;
  lowest_ = (map != nullptr ? map->lowest() : globe.lowest()) - 0.3 * depth - margin;
  highest_ = (map != nullptr ? map->highest() : globe.highest()) + detail;
  for (const Volcano& volcano : globe.volcanoes()) highest_ = std::max(highest_, volcano.rim + detail);
  // Hex terrain has its floor at 0.7 of the radius.
  lowest_ = std::max(lowest_, -(Heightmap::deepest_share + 0.02) * plan.radius);
  highest_ = std::min(highest_, (Heightmap::highest_share + 0.1) * plan.radius);
  plan.insets.include_in(lowest_, highest_);
}

void Relief::sample(std::span<const Vec3> directions, double spacing, std::span<Land> land) const {
  for (std::size_t first = 0; first < directions.size(); first += noise_batch) {
    const std::size_t count = std::min(noise_batch, directions.size() - first);
    Batch(*this, directions.subspan(first, count), spacing, land.subspan(first, count)).run();
  }
}

}  // namespace terrella::geographic
