#pragma once

#include "mesh/detail_tree.hpp"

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
  /// Draws these parts of a node's mesh, if any, in the place of the mesh that it had, which may be null. It ends any
  /// fade, and otherwise costs the same however long the list is.
  void replace(const DeviceMesh* old, const DetailTree::Node& node, unsigned parts);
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

  void add(const DetailTree::Node& node, unsigned parts);

  std::vector<Shown> shown_;
  std::vector<std::uint32_t> places_;  ///< In `shown_`, by the index of a mesh's id, if it is there.
  std::vector<Shown> leaving_;
  std::vector<DrawItem> items_;
  double fade_ = 1;
  std::uint64_t revision_ = 0;
};

}  // namespace terrella
