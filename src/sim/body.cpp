#include "sim/body.hpp"

#include "voxel/terrain/ray_cast.hpp"

namespace terrella {

void move_body(Pose& pose, Body& body, TerrainReader& terrain) {
  constexpr double grip = 0.7;
  constexpr double furthest = 2e8;
  body.velocity -= pose.up() * (gravity_on(terrain.planet()) * tick_seconds);
  body.touching = false;
  const double distance = glm::length(body.velocity) * tick_seconds;
  if (!(distance > 0 && glm::length(pose.position) + distance < furthest)) return;
  const Ray ray = {pose.position, glm::normalize(body.velocity)};
  const std::optional<RayHit> hit = cast_ray(terrain, ray, distance + body.radius);
  if (!hit) {
    // An edit may have buried it.
    body.touching = terrain.clearance(pose.position, body.radius) == 0 && is_inside(terrain, pose.position);
    if (body.touching) body.velocity = {};
    pose.move_to(pose.position + body.velocity * tick_seconds);
    return;
  }
  body.touching = true;
  pose.move_to(ray.at(std::max(hit->distance - body.radius, 0.0)));
  body.velocity =
      flatten(body.velocity, hit->normal) * grip - hit->normal * (glm::dot(body.velocity, hit->normal) * body.bounce);
}

}  // namespace terrella
