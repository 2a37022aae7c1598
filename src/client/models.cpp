#include "client/models.hpp"

namespace terrella {
namespace {

// Corners are anticlockwise from outside.
void add_quad(Scene& scene, const std::array<ModelVertex, 4>& corners) {
  for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U}) scene.models.push_back(corners[i]);
}

// `size` and `centre` are along the axes' east, north and up.
void add_ellipsoid(Scene& scene, const Vec3& origin, const LocalFrame& axes, const Vec3& centre, const Vec3& size,
                   const glm::vec4& colour) {
  constexpr int rings = 8;
  const auto to_world = [&axes](const Vec3& local) {
    return axes.east * local.x + axes.north * local.y + axes.up * local.z;
  };
  const auto corner = [&](int around, int ring) {
    const Vec3 globe = direction_of({180.0 * ring / rings - 90, 180.0 * around / rings});
    const Vec3 unit(globe.z, globe.x, globe.y);
    return ModelVertex{origin - scene.camera.position + to_world(centre + unit * size),
                       glm::normalize(to_world(unit / size)), colour};
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int i = 0; i < 2 * rings; ++i)
      add_quad(scene, {corner(i, ring), corner(i + 1, ring), corner(i + 1, ring + 1), corner(i, ring + 1)});
  }
}

}  // namespace

void add_explorer(Scene& scene, const Pose& pose, double stride) {
  const double scale = scene.kind->cell_size();
  const LocalFrame axes = {pose.right() * scale, pose.forward * scale, pose.up() * scale};
  const auto part = [&](const Vec3& centre, const Vec3& size, const glm::vec4& colour) {
    add_ellipsoid(scene, pose.position, axes, centre, size, colour);
  };
  const glm::vec4 suit = {0.8, 0.2, 0.03, 0};
  const glm::vec4 white = {0.75, 0.75, 0.72, 0};
  const glm::vec4 dark = {0.03, 0.04, 0.06, 0};
  part({0, 0, 0.38}, {0.19, 0.16, 0.24}, suit);
  part({0, 0.01, 0.72}, {0.2, 0.2, 0.19}, white);
  part({0, 0.1, 0.72}, {0.15, 0.13, 0.11}, dark);
  part({0, -0.18, 0.42}, {0.14, 0.1, 0.17}, white);
  part({0.09, -0.2, 0.72}, {0.012, 0.012, 0.18}, dark);
  part({0.09, -0.2, 0.91}, {0.035, 0.035, 0.035}, {0.3, 1.6, 2.0, 1});
  for (const double side : {-1.0, 1.0}) {
    const double swing = side * 0.11 * std::sin(stride);
    part({side * 0.1, 0.02 + swing, 0.08}, {0.08, 0.11, 0.09}, dark);
    part({side * 0.23, -swing, 0.38}, {0.06, 0.07, 0.14}, suit);
  }
}

void add_block_outline(Scene& scene, const Cell& cell) {
  const glm::vec4 colour = {1.6, 1.35, 0.7, 1};
  for (const auto& [from, to] : scene.kind->edges(cell)) {
    const Vec3 start = from - scene.camera.position;
    const Vec3 end = to - scene.camera.position;
    const LocalFrame across = LocalFrame::at(to - from);
    // Thick enough to stand clear of the faces, and never under a pixel or so.
    const double thickness = std::max(0.008 * scene.kind->cell_size(), glm::length(start) * 0.0022);
    for (int side = 0; side < 4; ++side) {
      const Vec3 left = across.bearing(90.0 * side + 90);
      const Vec3 right = across.bearing(90.0 * side);
      const auto corner = [&](const Vec3& at, const Vec3& out) {
        return ModelVertex{at + out * thickness, out, colour};
      };
      add_quad(scene, {corner(start, left), corner(start, right), corner(end, right), corner(end, left)});
    }
  }
}

}  // namespace terrella
