#include "render/shadow_views.hpp"

#include <algorithm>

namespace terrella {

bool ShadowView::holds(const Sphere& sphere) const {
  const Vec3 offset = sphere.centre - centre;
  const double depth = glm::dot(offset, axes.up);
  return std::abs(glm::dot(offset, axes.east)) < half_width + sphere.radius &&
         std::abs(glm::dot(offset, axes.north)) < half_width + sphere.radius && depth < towards_light + sphere.radius &&
         -depth < away_from_light + sphere.radius;
}

ShadowView ShadowViews::ideal(const Scene& scene, std::size_t map) const {
  const Generator& generator = scene.parts->generator();
  const Vec3& eye = scene.camera.position;
  const double mountain = generator.mountain_height();
  ShadowView view = {
      eye, LocalFrame::at(map == 0 ? eye : scene.moonshine() > 0 ? scene.moon() : scene.sun()), 64, 600, 120, 192};
  if (map == figure_map()) {
    view = {eye, view.axes, figure_range, 2 * figure_range, 2 * figure_range, settings_.shadow_map_size / 2};
  } else if (map > 0) {
    // The maps widen with height, in whole doublings, since nothing nearer than the ground needs a shadow.
    const double ground = generator.has_ground() ? generator.height_at(up_at(eye)) : 0;
    const double height = glm::length(eye) - generator.radius() - ground;
    const double nearest =
        (settings_.sun_maps > 2 ? 22 : 36) * std::exp2(std::ceil(std::log2(std::max(height / 16, 1.0))));
    const double furthest = std::clamp(12 * mountain, nearest * 8, nearest * (settings_.sun_maps > 2 ? 500 : 14));
    view.half_width = nearest * std::pow(furthest / nearest, double(map - 1) / (settings_.sun_maps - 1));
    view.towards_light = 2 * view.half_width + 8 * mountain;
    view.away_from_light = 1.5 * view.half_width;
    view.pixels = settings_.shadow_map_size;
  }
  // Moving by whole texels keeps edges from crawling as the eye moves.
  const double texel = 2 * view.half_width / view.pixels;
  const Vec3 moved = eye - maps_[map].view.centre;
  for (const Vec3& axis : {view.axes.east, view.axes.north})
    view.centre -= axis * std::remainder(glm::dot(moved, axis), texel);
  return view;
}

std::vector<std::size_t> ShadowViews::update(const Scene& scene) {
  std::vector<std::pair<double, std::size_t>> stale;
  const bool thrifty = settings_.shadow_maps_per_frame == 1;
  maps_.back().view = ideal(scene, figure_map());
  for (std::size_t i = 0; i < figure_map(); ++i) {
    Map& map = maps_[i];
    const ShadowView wanted = ideal(scene, i);
    const auto age = double(++map.age);
    const double moved = glm::distance(map.view.centre, wanted.centre) / (0.15 * wanted.half_width);
    const double turned =
        glm::distance(map.view.axes.up, wanted.axes.up) / (thrifty || i == 0 ? 0.006 : 4e-4 * double(i));
    const bool changed = map.revision != scene.meshes->revision() || map.view.half_width != wanted.half_width;
    // Wider maps cost more to draw, and change less to the eye.
    const double wait = i < 2 ? 1 : double(i) * (thrifty ? 6 : 1);
    // The sun and the moon take over from each other in all maps at once.
    if (map.view.pixels == 0 || glm::dot(map.view.axes.up, wanted.axes.up) < 0) {
      stale.emplace_back(HUGE_VAL, i);
    } else if (moved > 1 || ((changed || turned > 1) && age >= wait)) {
      stale.emplace_back(age / wait + moved, i);
    }
  }
  std::ranges::sort(stale, std::greater());
  std::vector<std::size_t> chosen;
  for (const auto& [urgency, i] : stale) {
    if (urgency != HUGE_VAL && chosen.size() >= std::size_t(settings_.shadow_maps_per_frame)) break;
    maps_[i] = {ideal(scene, i), scene.meshes->revision(), 0};
    chosen.push_back(i);
  }
  return chosen;
}

void ShadowViews::describe(const Vec3& eye, FrameUniforms& frame) const {
  for (std::size_t i = 0; i < maps_.size(); ++i) {
    const ShadowView& view = maps_[i].view;
    const double depth = view.towards_light + view.away_from_light;
    const auto project = [&](const Vec3& vector) {
      return Vec3(glm::dot(vector, view.axes.east) / view.half_width,
                  -glm::dot(vector, view.axes.north) / view.half_width, -glm::dot(vector, view.axes.up) / depth);
    };
    frame.to_shadow[i] = {{project({1, 0, 0}), 0},
                          {project({0, 1, 0}), 0},
                          {project({0, 0, 1}), 0},
                          {project(eye - view.centre) + Vec3(0, 0, view.towards_light / depth), 1}};
    frame.shadow_texel[i] = {2 * view.half_width / view.pixels, 1 / depth,
                             double(view.pixels) / settings_.shadow_map_size, 1.0 / settings_.shadow_map_size};
  }
}

}  // namespace terrella
