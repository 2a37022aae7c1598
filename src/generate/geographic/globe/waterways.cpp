#include "generate/geographic/globe/waterways.hpp"

namespace terrella::geographic {

void Waterways::Finder::gather(const GridPoint& square) {
  reaches_.clear();
  const int side = ways_.grid_.side();
  const bool is_by_edge = std::min(square.i, square.j) < 2 || std::max(square.i, square.j) > side - 3;
  for (int j = square.j - 2; j <= square.j + 3; ++j) {
    for (int i = square.i - 2; i <= square.i + 3; ++i) {
      const Node node = ways_.grid_.at(square.face, i, j);
      for (std::uint32_t number = ways_.first_[node]; number < ways_.first_[node + 1]; ++number) {
        const Reach* reach = &ways_.reaches_[number];
        if (!is_by_edge || std::ranges::count(reaches_, reach) == 0) reaches_.push_back(reach);
      }
    }
  }
}

// In the water only the nearest reach counts. Further off their levels are blended, so that valleys meet with no step.
NearWater Waterways::Finder::near(const Vec3& direction, double fray) {
  const GridPoint square(FacePoint::of(direction), ways_.grid_.side());
  if (const std::uint64_t key = key_of(square.face, square.i, square.j); std::exchange(square_, key) != key)
    gather(square);
  const double cell = ways_.plan_.cell;
  const double valley = ways_.valley_;
  const Vec3 point = direction * ways_.plan_.radius;

  struct Found {
    const Reach* reach;
    Reach::Offset offset;
    double edge;
    double level;
  };
  absl::InlinedVector<Found, 16> found;
  double nearest = valley;
  for (const Reach* reach : reaches_) {
    const double room = valley + reach->breadth();
    if (std::abs(glm::dot(point - reach->start, reach->left)) > room ||
        std::abs(glm::dot(point - reach->start, reach->ahead) - reach->length / 2) > room + reach->length / 2)
      continue;
    const Reach::Offset offset = reach->offset_of(point, finest_);
    const double edge = offset.distance - reach->half_width(offset.t) + (reach->is_lake ? fray : 0);
    if (edge < valley)
      found.push_back({reach, offset, edge, reach->level(offset.t, 2.5 * cell + 1.5 * std::max(edge - 4 * cell, 0.0))});
    nearest = std::min(nearest, edge);
  }

  NearWater water = {float(nearest)};
  double total = 0;
  double level = 0;
  Vec3 current(0);
  Vec3 away(0);
  for (const auto& [reach, offset, edge, own_level] : found) {
    const double closeness = 1 - (edge - nearest) / (2 * cell + 0.8 * std::max(nearest, 0.0));
    if (closeness <= 0) continue;
    double weight = closeness * closeness * (valley - edge);
    // A tributary must not lift the river that it runs into.
    for (const Found& other : std::span(found).first(nearest < 0 ? found.size() : 0))
      weight *= 1 - 0.999 * ramp(0.0, -1.5 * cell, other.edge) * ramp(0.0, 0.02 * cell, own_level - other.level);
    total += weight;
    away += offset.away * (weight / (offset.distance + cell));
    level += weight * own_level;
    water.is_lake = water.is_lake || (reach->is_lake && edge == nearest);
    if (reach->is_lake) continue;
    // It runs as the root of its slope (Chézy's formula), and slower by the banks.
    const double speed = std::min(0.7 + 6 * std::sqrt((reach->levels[0] - reach->levels[1]) / reach->length), 2.6);
    current += up_at(reach->ahead + reach->left * offset.slope) * (weight * speed * ramp(2 * cell, -2 * cell, edge));
  }
  if (total > 0) {
    water.level = float(level / total);
    water.current = current / total;
    water.away = away / total;
  }
  return water;
}

RiverCourse Waterways::course_to(std::uint32_t mouth) const {
  constexpr std::size_t most_points = 200;
  std::vector<const Reach*> stem;
  for (std::uint32_t at = mouth; at != no_reach; at = links_[at].upstream) stem.push_back(&reaches_[at]);
  std::ranges::reverse(stem);
  RiverCourse river = {.basin = links_[mouth].basin * 1e6};
  for (const Reach* reach : stem) {
    const int steps = 4 << reach->halvings;
    for (int i = 0; i < steps; ++i)
      river.length += glm::distance(reach->middle(double(i) / steps), reach->middle(double(i + 1) / steps));
  }
  const std::size_t points = std::min(most_points, 8 * stem.size() + 1);
  for (std::size_t i = 0; i < points; ++i) {
    const double along = double(i * stem.size()) / double(points - 1);
    const std::size_t reach = std::min(std::size_t(along), stem.size() - 1);
    river.course.push_back(up_at(stem[reach]->middle(along - double(reach))));
  }
  return river;
}

void Waterways::trace(const std::function<double(const Sphere&)>& step_in,
                      const std::function<void(std::span<const RiverPoint>)>& visit) const {
  // In steps.
  constexpr double narrowest = 1.0 / 40;
  std::vector<RiverPoint> points;
  for (const Reach& reach : reaches_) {
    if (reach.is_lake) continue;
    const auto surface = [&](const Vec3& place, double t) {
      return up_at(place) * (plan_.radius + reach.level(t, 2.5 * plan_.cell));
    };
    const auto point_at = [&](double t) { return RiverPoint{surface(reach.middle(t), t), float(reach.half_width(t))}; };
    const auto flush = [&] {
      if (!points.empty()) visit(points);
      points.clear();
    };
    const auto follow = [&](const auto& self, double from, double to) -> void {
      const double middle = (from + to) / 2;
      const double length = (to - from) * reach.length;
      const double step =
          step_in({surface(to - from == 1 ? reach.start + reach.ahead * (length / 2) : reach.middle(middle), middle),
                   0.6 * length});
      if (reach.half_width(1) < narrowest * step) return flush();
      if (length > std::max(step, reach.half_width(middle))) {
        self(self, from, middle);
        return self(self, middle, to);
      }
      if (points.empty()) points.push_back(point_at(from));
      points.push_back(point_at(to));
    };
    follow(follow, 0, 1);
    flush();
  }
}

std::vector<RiverCourse> Waterways::largest(std::size_t count) const {
  std::vector<std::pair<float, std::uint32_t>> mouths;
  for (std::uint32_t i = 0; i < links_.size(); ++i) {
    if (links_[i].is_mouth) mouths.emplace_back(-links_[i].basin, i);
  }
  std::ranges::sort(mouths);
  std::vector<RiverCourse> rivers;
  for (const auto& [basin, mouth] : std::span(mouths).first(std::min(count, mouths.size())))
    rivers.push_back(course_to(mouth));
  return rivers;
}

}  // namespace terrella::geographic
