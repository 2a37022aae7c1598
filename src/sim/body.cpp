#include "sim/body.hpp"

#include "sim/capsule.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {

void move_body(Pose& pose, Body& body, TerrainReader& terrain, std::span<const Triangle> obstacles) {
  constexpr double grip = 0.7;
  constexpr double furthest = 2e8;
  constexpr double most_cells = 16;
  body.velocity -= pose.up() * (gravity_on(terrain.planet()) * tick_seconds);
  body.touching = false;
  const Vec3 motion = body.velocity * tick_seconds;
  const double distance = glm::length(motion);
  if (!(distance > 0 && glm::length(pose.position) + distance < furthest)) return;

  const double radius = body.radius > 0.01 ? std::min(body.radius, most_cells * terrain.lattice().cell_size()) : 0.01;
  CapsuleSweeper sweeper(terrain, obstacles);
  if (sweeper.clearance(pose.position, 2 * (radius + distance)) > radius + distance)
    return pose.move_to(pose.position + motion);
  // An edit may have buried it. One that was only set down on the ground is lifted clear.
  Capsule ball = {pose.position, {}, radius};
  if (is_inside(terrain, ball.base) || !sweeper.push_out(ball)) ball.base += pose.up() * (radius / 2);
  if (is_inside(terrain, ball.base)) {
    body.touching = true;
    body.velocity = {};
    return;
  }
  const std::optional<Vec3> push = sweeper.push_out(ball);
  ball.base = push ? ball.base + *push : pose.position;

  const std::optional<Touch> contact = sweeper.sweep(ball, motion);
  pose.move_to(ball.base + motion * (contact ? contact->fraction : 1));
  if (!contact) return;
  body.touching = true;
  body.velocity = flatten(body.velocity, contact->normal) * grip -
                  contact->normal * (glm::dot(body.velocity, contact->normal) * body.bounce);
}

}  // namespace terrella
