#pragma once

#include <glm/mat3x2.hpp>

#include "model/gltf_file.hpp"

namespace terrella {

/// One of a glTF file's materials.
struct GltfLook {
  ModelData::Look look;
  // All its maps are read as the first of them is.
  int uv_set = 0;
  glm::mat3x2 to_uv{1};
};

/// Takes -1 for the default material.
GltfLook read_look(const GltfFile& file, int material);

}  // namespace terrella
