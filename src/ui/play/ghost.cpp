#include "ui/play/ghost.hpp"

namespace terrella {
namespace {

// A ribbon that faces the camera, and is a pixel or two wide at any distance.
void add_line(Scene& scene, const std::array<Vec3, 2>& line, const glm::vec3& colour, const glm::vec2& opacity) {
  constexpr double half_angle = 0.0014;
  const Vec3 start = line[0] - scene.camera.position;
  const Vec3 end = line[1] - scene.camera.position;
  const Vec3 across = up_at(glm::cross(start, end)) * half_angle;
  const std::array corners = {start - across * glm::length(start), start + across * glm::length(start),
                              end + across * glm::length(end), end - across * glm::length(end)};
  for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U}) scene.ghosts.push_back({corners[i], colour, opacity});
}

}  // namespace

void Ghost::show(Scene& scene, Terrain& terrain, const Brush& brush, bool is_faint, std::optional<Colour> tint) {
  if (brush_ != WireBrush{brush} || edit_hash_ != terrain.edit_hash()) {
    mesh_ = GhostMesh::of(terrain, brush);
    brush_ = {brush};
    edit_hash_ = terrain.edit_hash();
  }
  const auto [red, green, blue] = tint.value_or(terrain.palette()[brush.material].colour);
  const glm::vec3 colour = brush.tool == Tool::dig ? glm::vec3(1, 0.5, 0.16)
                           : brush.tool <= Tool::paint
                               ? glm::mix(glm::vec3(red, green, blue) / 255.0F, glm::vec3(1), 0.35F)
                               : glm::vec3(1, 0.85, 0.45);
  // What is built shows in the open, and what is dug shows through the ground.
  glm::vec2 opacity = brush.tool == Tool::build ? glm::vec2(0.5, 0.06) : glm::vec2(0.45, 0.4);
  if (is_faint) opacity = {terrain.lattice().has_cell_faces() ? 0.14 : 0, 0.14};
  const LocalFrame frame = LocalFrame::at(brush.centre);
  const Vec3 light = glm::normalize(frame.up * 2.0 + frame.east + frame.north * 0.4);
  for (const auto& [corners, normal] : mesh_.faces) {
    if (glm::dot(normal, scene.camera.position - corners[0]) <= 0) continue;
    const glm::vec3 shaded = colour * float(0.78 + 0.22 * glm::dot(normal, light));
    for (const Vec3& corner : corners) scene.ghosts.push_back({corner - scene.camera.position, shaded, opacity});
  }
  if (is_faint) return;
  const float strength = terrain.lattice().has_cell_faces() ? 0.2F : 0.6F;
  for (const std::array<Vec3, 2>& edge : mesh_.edges)
    add_line(scene, edge, glm::mix(colour, glm::vec3(1), 0.6F),
             {strength, brush.tool == Tool::dig ? strength / 2 : 0.05});
}

void add_block_outline(Scene& scene, const Cell& cell) {
  for (const std::array<Vec3, 2>& edge : scene.parts->lattice().edges(cell))
    add_line(scene, edge, {1, 0.94, 0.75}, {0.95, 0});
}

}  // namespace terrella
