#include "mesh/dressing/block_space.hpp"
#include "mesh/dressing/dressing.hpp"

namespace terrella {
namespace {

// Grass grows on a lawn that was laid, but not where turf was dug into. Pebbles lie only where nothing has changed.
bool is_disturbed(const Dressing::Samples& samples, const Vec3& place, Sprig sprig) {
  bool is_changed = false;
  bool is_laid = false;
  for (int i = 0; i < 8; ++i) {
    const int at = Block::offset(Int3(place) + corner_of(i));
    const int rise = samples.block.density[at] - samples.natural->density[at];
    const bool is_other =
        is_solid(samples.block.density[at]) && samples.block.material[at] != samples.natural->material[at];
    is_changed = is_changed || rise < -4 || (sprig == Sprig::pebbles && (rise > 4 || is_other));
    is_laid = is_laid || (is_other && sprig == Sprig::grass);
  }
  return is_changed && !is_laid;
}

}  // namespace

// One stands in the middle of each face of a block, or on each vertex of a smooth surface.
void add_sprouts(const MaterialTraits& traits, const Dressing::Samples& samples, ProtoMesh& mesh) {
  constexpr int last_step = chunk_size * steps_per_cell;
  const auto is_body = [](const ProtoMesh::Piece& piece) {
    return piece.part == 0 && piece.layer == ProtoMesh::Layer::opaque;
  };
  const auto after_body = std::ranges::find_if_not(mesh.pieces, is_body);
  const std::size_t count = after_body != mesh.pieces.end() ? after_body->first_vertex : mesh.vertices.size();
  BlockSpace space(samples.block);
  const glm::vec3 up = up_at(mesh.position(mesh.vertices.front()));
  for (std::size_t i = 0, corners = 1; i < count; i += corners) {
    Sprout sprout = {mesh.vertices[i], mesh.light.empty() ? 0 : mesh.light[i]};
    const unsigned corner = sprout.at.surface >> Vertex::corner_shift & 15;
    corners = corner == face_corner::none      ? 1
              : corner == face_corner::wall    ? 4
              : corner == face_corner::hexagon ? 6
                                               : 5;
    const Sprig sprig = traits.sprigs[std::size_t(sprout.at.material)];
    if (sprig == Sprig::none) continue;
    const glm::vec3 outward = sprout.at.outward();
    if (const float rise = glm::dot(outward, up);
        sprig != Sprig::leaves && rise * std::abs(rise) < 0.55F * glm::dot(outward, outward))
      continue;
    if (corners > 1) {
      sprout.at.move_to((sprout.at.steps() + mesh.vertices[i + corners / 2].steps()) / 2);
    } else if (std::ranges::count(sprout.at.at, last_step) != 0) {
      // The next chunk has it too.
      continue;
    }
    if (samples.natural != nullptr && sprig != Sprig::leaves && (corners == 1 || sprig == Sprig::pebbles) &&
        is_disturbed(samples, space.locate(mesh.position(sprout.at)), sprig))
      continue;
    if (mesh.sprouts.empty()) mesh.sprouts.reserve((count - i) / corners);
    mesh.sprouts.push_back(sprout);
  }
}

}  // namespace terrella
