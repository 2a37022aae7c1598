#pragma once

#include <algorithm>

#include "render/frame_uniforms.hpp"

namespace terrella {

/// What the camera sees. It takes spheres that are measured from the eye.
class Frustum {
 public:
  explicit Frustum(const FrameUniforms& frame) {
    const Vec3 ahead = frame.view_ahead;
    std::size_t count = 0;
    for (const Vec3 edge : {frame.view_right, -frame.view_right, frame.view_down, -frame.view_down}) {
      outward_[count++] = glm::normalize(edge / glm::dot(edge, edge) - ahead);
    }
  }

  bool holds(const Sphere& sphere) const {
    return std::ranges::all_of(outward_,
                               [&](const Vec3& normal) { return glm::dot(normal, sphere.centre) < sphere.radius; });
  }

 private:
  std::array<Vec3, 4> outward_{};
};

}  // namespace terrella
