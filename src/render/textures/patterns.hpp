#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "render/textures/fields.hpp"

namespace terrella {

/// The textures that we make. Each is four cells wide, and down the picture is down a wall.
enum class Pattern : std::uint8_t {
  plain,
  slabs,
  strata,
  soil,
  turf,
  litter,
  ripples,
  drifts,
  shingle,
  bark,
  rings,
  leaves,
  needles,
  planks,
  bricks,
  beaten,
  lantern,
  coal,
  iron,
  copper,
  facets,
};
inline constexpr int pattern_count = int(Pattern::facets) + 1;

struct Texel {
  glm::vec3 colour{1};  ///< A factor for the material's, up to 4.
  float height = 0.5F;  ///< From 0 to 1.
  float roughness = 1;  ///< A factor, up to 2.
  float glow = 0.7F;    ///< From 0 to 1, if the material does.
};

/// Paints patterns of one size, from noise that they share.
class PatternPainter {
 public:
  struct Painting {
    Tile<Texel> texels;
    float depth;  ///< From the least height to the greatest, in cells.
  };

  explicit PatternPainter(int size);

  Painting paint(Pattern pattern) const;
  /// Ranges and valleys as they are seen from the air: the slope east and north, the height, and broad patches. Each is
  /// from -1 to 1.
  Tile<glm::vec4> relief() const;

 private:
  Texel slab(glm::vec2 place) const;
  Texel stratum(glm::vec2 place) const;
  Texel ore(glm::vec2 place, glm::vec3 rock, glm::vec3 vein, float roughness) const;
  Texel plank(glm::vec2 place) const;
  Texel brick(glm::vec2 place) const;
  Texel ground_at(Pattern pattern, glm::vec2 place) const;
  Texel texel_at(Pattern pattern, glm::vec2 place) const;
  glm::vec2 warped(glm::vec2 place, float by) const {
    return place + by * glm::vec2(medium_(place), medium_(place + 0.37F));
  }

  int size_;
  Tile<float> broad_, medium_, fine_, streaks_;
  Tile<Pane> large_, bedded_, small_;
};

}  // namespace terrella
