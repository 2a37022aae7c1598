#pragma once

#include "meshing/detail_tree.hpp"

namespace terrella {

/// While the levels of detail change, the old and the new picture are mixed pixel by pixel. Each is closed by itself.
enum class Fade : std::uint8_t { none, in, out };

struct DrawItem {
  MeshId mesh;
  Sphere bounds;
  std::uint8_t parts = 0;  ///< A mask of ProtoMesh's parts.
  Fade fade = Fade::none;
  bool near_edits = false;
};

/// The meshes to draw, and the dissolve from one choice of them to the next. It keeps them on the device meanwhile.
class DrawList {
 public:
  /// Takes the tree's choice, at once or by starting a fade.
  void choose_from(DetailTree& tree, bool fade);
  /// Moves any fade on, by a share of its length.
  void advance(double share);
  void end_fade();

  std::span<const DrawItem> items() const { return items_; }
  double fade() const { return fade_; }
  bool is_fading() const { return fade_ < 1; }
  std::uint64_t revision() const { return revision_; }

 private:
  struct Shown {
    std::shared_ptr<const DeviceMesh> mesh;
    DrawItem item;
  };

  std::vector<Shown> shown_;
  std::vector<Shown> leaving_;
  std::vector<DrawItem> items_;
  double fade_ = 1;
  std::uint64_t revision_ = 0;
};

}  // namespace terrella
