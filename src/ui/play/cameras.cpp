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

double open_sky_at(TerrainReader& terrain, const Vec3& eye) {
  const Generator& generator = terrain.generator();
  const LocalFrame frame = LocalFrame::at(eye);
  const double depth = generator.radius() + generator.height_at(frame.up) - glm::length(eye);
  if (depth < 0) return 1;
  int open = 0;
  for (int i = 0; i < 5; ++i) {
    const Vec3 direction = glm::normalize(frame.up + frame.bearing(90.0 * i) * (i == 4 ? 0 : 0.7));
    const std::optional<RayHit> roof =
        cast_ray(terrain, {eye, direction}, std::min(depth * 1.5 + 2, 64 * terrain.lattice().cell_size()));
    open += roof && !terrain.palette()[roof->material].plant ? 0 : 1;
  }
  return std::min(open / 4.0, 1.0);
}

}  // namespace terrella
