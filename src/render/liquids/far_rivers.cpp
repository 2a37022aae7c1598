#include "render/liquids/far_rivers.hpp"

namespace terrella {
namespace {

// Between a ribbon's points, in radians.
constexpr double step_angle = 0.008;
// Nearer than so many of its half-widths, the terrain's own meshes have a river.
constexpr double ribbon_range = 45;

}  // namespace

void FarRivers::update(const Vec3& eye) {
  if (!generator_.traits().has_liquids || traced_for_.distance_to(eye) < 0) return;
  const double height = glm::length(eye) - generator_.radius() - std::max(generator_.height_at(up_at(eye)), 0.0F);
  traced_for_ = {eye, std::max(0.15 * height, 30 * cell_size_)};
  const auto to_horizon = [this](const Vec3& point, double margin) {
    const double altitude = std::max(glm::length(point) + margin - generator_.radius(), 0.0);
    return std::sqrt(altitude * (altitude + 2 * generator_.radius()));
  };
  const double sight = to_horizon(eye, traced_for_.radius) + traced_for_.radius;
  points_.clear();
  pieces_.clear();
  generator_.trace_rivers(
      [&](const Sphere& sphere) {
        const double distance = sphere.distance_to(eye);
        if (distance > sight + to_horizon(sphere.centre, std::min(sphere.radius, 0.1 * generator_.mountain_height())))
          return HUGE_VAL;
        // Steps are finer from orbit, so that the great rivers are not left out.
        return step_angle *
               std::max(std::min(distance, std::sqrt(std::max(distance, 0.0) * 400'000)), ribbon_range * cell_size_);
      },
      [this](std::span<const RiverPoint> points) {
        Sphere bounds = {points[points.size() / 2].position, 0};
        for (const RiverPoint& point : points)
          bounds.radius = std::max(bounds.radius, glm::distance(point.position, bounds.centre) + point.half_width);
        pieces_.push_back({bounds, points_.size(), points.size()});
        points_.insert(points_.end(), points.begin(), points.end());
      });
}

void FarRivers::collect(const Vec3& eye, double pixel_angle, const std::function<bool(const Sphere&)>& is_seen,
                        std::vector<LiquidVertex>& vertices, std::vector<std::uint32_t>& indices) const {
  for (const auto& [bounds, first, count] : pieces_) {
    if (!is_seen({bounds.centre - eye, bounds.radius + 0.03 * bounds.distance_to(eye)})) continue;
    const std::span points = std::span(points_).subspan(first, count);
    bool was_far = false;
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [position, true_half] = points[i];
      const double distance = glm::distance(position, eye);
      const double farness = distance / (ribbon_range * true_half);
      if (farness < 1) {
        was_far = false;
        continue;
      }
      const Vec3 up = up_at(position);
      const Vec3 ahead =
          up_at(points[std::min(i + 1, count - 1)].position - points[std::max<std::size_t>(i, 1) - 1].position);
      const double pixel = distance * pixel_angle;
      const double half =
          std::max<double>(true_half, std::min(1.1 * std::sqrt(true_half * pixel) + 0.22 * pixel, 0.9 * pixel));
      const Vec3 aside = up_at(glm::cross(up, ahead)) * half;
      // It is brought towards the eye, which moves no pixel, to clear the coarse ground that it may lie under.
      const double pull = 1 - std::min(0.022, 0.8 * generator_.mountain_height() / distance) * ramp(1.0, 3.0, farness);
      const double fall = std::min(-glm::dot(ahead, up), 0.25);
      const auto last = std::uint32_t(vertices.size());
      for (const Vec3& edge : {position - aside, position + aside})
        vertices.push_back({(edge - eye) * pull, {up_at(up + ahead * fall), 0}});
      if (std::exchange(was_far, true))
        indices.insert(indices.end(), {last - 2, last - 1, last, last - 1, last + 1, last});
    }
  }
}

}  // namespace terrella
