#pragma once

#include <array>
#include <cstdint>
#include <terrella/core/math.hpp>
#include <vector>

namespace terrella {

struct Paint {
  std::array<std::uint8_t, 3> colour = {255, 255, 255};  ///< sRGB.
  float glow = 0;                                        ///< Above 0, it ignores the light and shines this brightly.
};

/// Triangles that stand for an entity, in metres from its feet: x is to its right, y forward and z up.
struct ModelMesh {
  struct Vertex {
    glm::vec3 position{};
    glm::vec3 normal{};
    Paint paint;
  };

  /// Three to a triangle, anticlockwise from outside.
  std::vector<Vertex> vertices;

  /// `size` is from the centre to each side.
  ModelMesh& add_box(const Vec3& centre, const Vec3& size, const Paint& paint);
  ModelMesh& add_ellipsoid(const Vec3& centre, const Vec3& size, const Paint& paint);
};

}  // namespace terrella
