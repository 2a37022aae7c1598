#include <terrella/core/geometry.hpp>
#include <terrella/game/model_mesh.hpp>

namespace terrella {
namespace {

void add_face(ModelMesh& mesh, const std::array<ModelMesh::Vertex, 4>& corners) {
  for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U}) mesh.vertices.push_back(corners[i]);
}

}  // namespace

ModelMesh& ModelMesh::add_box(const Vec3& centre, const Vec3& size, const Paint& paint) {
  for (int face = 0; face < 6; ++face) {
    Vec3 normal(0);
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    Vec3 across(0);
    across[(face / 2 + 1) % 3] = 1;
    const Vec3 along = glm::cross(normal, across);
    const auto corner = [&](double a, double b) {
      return Vertex{centre + (normal + across * a + along * b) * size, normal, paint};
    };
    add_face(*this, {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)});
  }
  return *this;
}

ModelMesh& ModelMesh::add_ellipsoid(const Vec3& centre, const Vec3& size, const Paint& paint) {
  constexpr int rings = 6;
  const auto corner = [&](int around, int ring) {
    const Vec3 globe = direction_of({180.0 * ring / rings - 90, 180.0 * around / rings});
    const Vec3 unit(globe.z, globe.x, globe.y);
    return Vertex{centre + unit * size, glm::normalize(unit / size), paint};
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int i = 0; i < 2 * rings; ++i)
      add_face(*this, {corner(i, ring), corner(i + 1, ring), corner(i + 1, ring + 1), corner(i, ring + 1)});
  }
  return *this;
}

}  // namespace terrella
