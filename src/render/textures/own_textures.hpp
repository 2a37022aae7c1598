#pragma once

#include <map>
#include <terrella/terrain/material.hpp>
#include <vector>

namespace terrella {

/// As MaterialImages.
struct OwnTexture {
  struct Map {
    int width = 0;
    int height = 0;
    std::vector<std::array<std::uint8_t, 4>> pixels;
  };

  Map colour;
  Map normals;
  Map roughness;
  int cells = 1;
};

using OwnTextures = std::map<Material, OwnTexture>;

}  // namespace terrella
