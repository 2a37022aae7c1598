#include "voxel/light/open_sky.hpp"

#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

double depth_under_ground(const Generator& generator, const Vec3& point) {
  return generator.radius() + generator.height_at(up_at(point)) - glm::length(point);
}

}  // namespace

double sky_seen_from(TerrainReader& terrain, const Vec3& point) {
  const double cell = terrain.lattice().cell_size();
  const double depth = depth_under_ground(terrain.generator(), point);
  const double reach = std::clamp(depth * 1.5 + 2 * cell, 16 * cell, 64 * cell);
  if (depth < 0 && !terrain.any_edit_within({point, reach})) return 1;
  const LocalFrame frame = LocalFrame::at(point);
  int open = 0;
  for (int i = 0; i < 5; ++i) {
    const Vec3 direction = glm::normalize(frame.up + frame.bearing(90.0 * i) * (i == 4 ? 0 : 0.7));
    const std::optional<RayHit> roof = cast_ray(terrain, {point, direction}, reach);
    const MaterialInfo* info = roof ? &terrain.palette()[roof->material] : nullptr;
    open += int(info != nullptr ? info->plant || info->clarity > 0 : !is_inside(terrain, point));
  }
  return std::min(open / 4.0, 1.0);
}

double open_sky_at(TerrainReader& terrain, const Vec3& point) {
  return depth_under_ground(terrain.generator(), point) < 0 ? 1 : sky_seen_from(terrain, point);
}

}  // namespace terrella
