#include "meshing/draw_list.hpp"

namespace terrella {

void DrawList::choose_from(DetailTree& tree, bool fade) {
  leaving_.swap(shown_);
  shown_.clear();
  tree.choose([this](const DetailTree::Node& node, unsigned parts) {
    shown_.push_back({node.mesh, {node.mesh->id(), node.bounds, std::uint8_t(parts), Fade::none, node.near_edits}});
  });
  if (!fade || leaving_.empty()) {
    end_fade();
    return;
  }

  // The parts of each mesh that are drawn before and after, by the index of its id.
  std::vector<std::array<std::uint8_t, 2>> parts;
  const auto note = [&parts](const std::vector<Shown>& list, std::size_t when) {
    for (const auto& [mesh, item] : list) {
      if (item.mesh.index >= parts.size()) parts.resize(2 * std::size_t{item.mesh.index} + 1);
      parts[item.mesh.index][when] = item.parts;
    }
  };
  note(leaving_, 0);
  note(shown_, 1);
  items_.clear();
  const auto add = [this](DrawItem item, unsigned mask, Fade role) {
    item.parts &= std::uint8_t(mask);
    item.fade = role;
    if (item.parts == 0) return;
    items_.push_back(item);
    if (role != Fade::none) fade_ = 0;
  };
  for (const auto& [mesh, item] : shown_) {
    add(item, parts[item.mesh.index][0], Fade::none);
    add(item, ~unsigned{parts[item.mesh.index][0]}, Fade::in);
  }
  for (const auto& [mesh, item] : leaving_) add(item, ~unsigned{parts[item.mesh.index][1]}, Fade::out);
  if (fade_ < 1) {
    ++revision_;
  } else {
    leaving_.clear();
  }
}

void DrawList::advance(double share) {
  if (!is_fading()) return;
  fade_ += share;
  if (!is_fading()) end_fade();
}

void DrawList::end_fade() {
  fade_ = 1;
  leaving_.clear();
  items_.clear();
  for (const Shown& entry : shown_) items_.push_back(entry.item);
  ++revision_;
}

}  // namespace terrella
