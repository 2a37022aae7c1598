#include "ui/map/globe_view.hpp"

#include "sim/walker.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

constexpr double globe_field_of_view = radians(45);
constexpr double lowest_cells = 45;

double half_picture() { return std::tan(globe_field_of_view / 2); }

}  // namespace

GlobeView::GlobeView(const PlanetParts& parts, const Vec3& over)
    : parts_(parts), over_(lat_lon_of(over)), height_(highest()) {}

double GlobeView::highest() const {
  return std::max(2 * (parts_.generator().radius() + parts_.generator().highest()),
                  lowest_cells * parts_.lattice().cell_size());
}

Vec3 GlobeView::ground_under(const Vec3& direction) const {
  const Vec3 at_sea_level = direction * parts_.generator().radius();
  return at_sea_level - direction * height_over_ground(parts_.generator(), at_sea_level);
}

Camera GlobeView::camera() const {
  const LocalFrame frame = LocalFrame::at(over_);
  // From afar it keeps to one sphere, so that it does not bob over hills.
  const double radius = parts_.generator().radius();
  const double ground =
      std::lerp(glm::length(middle()), radius, ramp(2.0, 6.0, height_ / std::max(parts_.generator().highest(), 1.0)));
  return {frame.up * (ground + height_), -frame.up, frame.east, globe_field_of_view};
}

void GlobeView::drag(const glm::dvec2& by) {
  const glm::dvec2 angle = by * degrees(height_ * half_picture() / parts_.generator().radius());
  over_ = {std::clamp(over_.latitude + angle.y, -90.0, 90.0),
           over_.longitude -
               angle.x / std::max(std::cos(radians(over_.latitude)), std::min(height_ / highest() + 1e-6, 0.3))};
  goal_.reset();
}

void GlobeView::zoom(double notches, const glm::dvec2& at) {
  const std::optional<Vec3> held = goal_ ? std::nullopt : place_at(at);
  height_ = std::clamp(height_ * std::pow(0.7, notches), lowest_cells * parts_.lattice().cell_size(), highest());
  for (int pass = 0; pass < 20 && held; ++pass) {
    if (const std::optional<glm::dvec2> now = point_of(*held)) drag(at - *now);
  }
}

void GlobeView::advance(double seconds) {
  if (!goal_) return;
  const double share = 1 - std::exp(-7 * seconds);
  over_.latitude += (goal_->latitude - over_.latitude) * share;
  over_.longitude += std::remainder(goal_->longitude - over_.longitude, 360) * share;
}

std::optional<Vec3> GlobeView::place_at(const glm::dvec2& point) const {
  const Camera eye = camera();
  const Ray ray = {eye.position,
                   glm::normalize(eye.ahead + (eye.right * point.x + eye.down() * point.y) * half_picture())};
  const double nearest = -glm::dot(ray.origin, ray.direction);
  const double miss = glm::length(ray.at(nearest));
  // Each pass takes the sphere through the ground that the last one found.
  Vec3 place = middle();
  for (int pass = 0; pass < 3; ++pass) {
    const double radius = glm::length(place);
    if (miss > radius) return std::nullopt;
    place = ground_under(up_at(ray.at(std::max(nearest - std::sqrt(radius * radius - miss * miss), 0.0))));
  }
  return place;
}

std::optional<glm::dvec2> GlobeView::point_of(const Vec3& place) const {
  const Camera eye = camera();
  // What is in orbit is shown over its ground.
  const Vec3 ground = ground_under(up_at(place));
  const Vec3 offset = ground - eye.position;
  const double depth = glm::dot(offset, eye.ahead);
  if (glm::dot(offset, ground) > 0 || depth <= 0) return std::nullopt;
  return glm::dvec2(glm::dot(offset, eye.right), glm::dot(offset, eye.down())) / (depth * half_picture());
}

}  // namespace terrella
