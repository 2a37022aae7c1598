#pragma once

#include "net/protocol.hpp"
#include "render/scene.hpp"
#include "ui/play/ghost_mesh.hpp"

namespace terrella {

/// Shows what a brush would change, before it is used. It keeps its mesh while the brush and the terrain stay the same.
class Ghost {
 public:
  using Colour = std::array<std::uint8_t, 3>;

  /// The scene's camera must be set. One that `is_faint` is for the other button, and has no edges.
  void show(Scene& scene, Terrain& terrain, const Brush& brush, bool is_faint = false, std::optional<Colour> tint = {});

 private:
  std::optional<WireBrush> brush_;
  std::uint64_t edit_hash_ = 0;
  GhostMesh mesh_;
};

/// Adds bright lines along the edges of a block.
void add_block_outline(Scene& scene, const Cell& cell);

}  // namespace terrella
