#include "ui/play/models.hpp"

#include <glm/mat3x3.hpp>

#include "base/hash.hpp"
#include "exchange/srgb.hpp"
#include "game/rules.hpp"

namespace terrella {
namespace {

// Corners are anticlockwise from outside.
void add_quad(Scene& scene, const std::array<ModelVertex, 4>& corners) {
  for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U}) scene.models.push_back(corners[i]);
}

glm::vec4 colour_of(const Paint& paint) {
  const glm::vec3 linear = linear_colour(paint.colour);
  return paint.glow > 0 ? glm::vec4(linear * paint.glow, 1) : glm::vec4(linear, 0);
}

// `centre` and `size` are along the pose's right, forward and up. Without a paint, the mesh keeps its own.
void add_mesh(Scene& scene, const ModelMesh& mesh, const Pose& pose, const Vec3& centre, const Vec3& size,
              const Paint* paint) {
  const glm::mat3 axes(pose.right(), pose.forward, pose.up());
  const glm::vec3 origin = glm::vec3(pose.position - scene.camera.position) + axes * glm::vec3(centre);
  const glm::vec3 scale = size;
  for (const auto& [position, normal, own] : mesh.vertices) {
    scene.models.push_back(
        {origin + axes * (position * scale), axes * (normal / scale), colour_of(paint != nullptr ? *paint : own)});
  }
}

}  // namespace

void add_explorer(Scene& scene, const Pose& pose, double height, double stride, std::string_view name) {
  static const ModelMesh ball = ModelMesh().add_ellipsoid(Vec3(0), Vec3(1), {});
  const Vec3 offset = pose.position - scene.camera.position;
  if (glm::dot(offset, scene.camera.ahead) < -height) return;
  const auto part = [&](const Vec3& centre, const Vec3& size, const Paint& paint) {
    add_mesh(scene, ball, pose, centre * height, size * height, &paint);
  };
  constexpr std::array<Paint, 8> suits = {{{{232, 120, 48}},
                                           {{60, 130, 230}},
                                           {{220, 60, 70}},
                                           {{240, 200, 60}},
                                           {{150, 90, 220}},
                                           {{40, 190, 180}},
                                           {{235, 120, 180}},
                                           {{130, 200, 70}}}};
  std::uint64_t hash = 0;
  for (const char letter : name) hash = mix(hash, std::uint8_t(letter));
  const Paint& suit = suits[hash % suits.size()];
  const Paint white = {{224, 224, 220}};
  const Paint dark = {{48, 56, 68}};
  part({0, 0, 0.4}, {0.19, 0.16, 0.28}, suit);
  part({0, 0.01, 0.78}, {0.2, 0.2, 0.19}, white);
  if (glm::length(offset) > 50 * height) return;
  part({0, 0.1, 0.78}, {0.15, 0.13, 0.11}, dark);
  part({0, -0.18, 0.46}, {0.14, 0.1, 0.17}, white);
  part({0.09, -0.2, 0.78}, {0.012, 0.012, 0.18}, dark);
  part({0.09, -0.2, 0.97}, {0.035, 0.035, 0.035}, {{105, 230, 255}, 2});
  for (const double side : {-1.0, 1.0}) {
    const double swing = side * 0.11 * std::sin(stride);
    part({side * 0.1, 0.02 + swing, 0.08}, {0.08, 0.11, 0.09}, dark);
    part({side * 0.23, -swing, 0.42}, {0.06, 0.07, 0.14}, suit);
  }
}

void add_model(Scene& scene, const Rules& rules, Model model, const Pose& pose, double scale) {
  if (!(scale > 0)) return;
  if (model == Model::explorer) add_explorer(scene, pose, Walker::height * scale, 0, "");
  if (const std::size_t own = std::size_t(model) - Rules::first_own_model; own < rules.models.size())
    add_mesh(scene, rules.models[own], pose, Vec3(0), Vec3(scale), nullptr);
}

void add_block_outline(Scene& scene, const Cell& cell) {
  const glm::vec4 colour = {1.6, 1.35, 0.7, 1};
  for (const auto& [from, to] : scene.parts->lattice().edges(cell)) {
    const Vec3 start = from - scene.camera.position;
    const Vec3 end = to - scene.camera.position;
    const LocalFrame across = LocalFrame::at(to - from);
    // Thick enough to stand clear of the faces, and never under a pixel or so.
    const double thickness = std::max(0.008 * scene.parts->lattice().cell_size(), glm::length(start) * 0.0022);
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
