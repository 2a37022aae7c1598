#include "ui/play/cameras.hpp"

#include "voxel/terrain/ray_cast.hpp"

namespace terrella {

Camera orbit_camera(const Generator& generator, const Pose& over, double aspect) {
  Camera camera = camera_at({}, over, radians(-90));
  camera.field_of_view = radians(45);
  const double half_angle = std::atan(std::tan(camera.field_of_view / 2) * std::min(aspect, 1.0));
  camera.position = over.up() * ((generator.radius() + generator.highest() * 0.6) * 1.06 / std::sin(half_angle));
  return camera;
}

Camera chase_camera(TerrainReader& terrain, Pose pose, double swing, double pitch, double distance) {
  pose.turn(swing);
  const Vec3 head = pose.position + pose.up() * (0.8 * terrain.lattice().cell_size());
  const Ray back = {head, -pose.gaze(pitch)};
  const std::optional<RayHit> wall = cast_ray(terrain, back, distance);
  return camera_at(back.at(wall ? wall->distance * 0.85 : distance), pose, pitch);
}

}  // namespace terrella
