#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace terrella {

/// A corner of a liquid's surface, as shaders/liquid.vert reads it.
struct LiquidVertex {
  glm::vec3 position;  ///< From the eye.
  glm::vec4 normal;    ///< And then the liquid's place in LiquidView::looks.
};

}  // namespace terrella
