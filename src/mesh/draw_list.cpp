#include "mesh/draw_list.hpp"

namespace terrella {

void DrawList::add(const DetailTree::Node& node, unsigned parts) {
  const MeshId id = node.mesh->id();
  if (id.index >= places_.size()) places_.resize(2 * std::size_t{id.index} + 1);
  places_[id.index] = std::uint32_t(shown_.size());
  shown_.push_back({node.mesh, {id, node.bounds, std::uint8_t(parts), Fade::none, node.near_edits}});
}

void DrawList::replace(const DeviceMesh* old, const DetailTree::Node& node, unsigned parts) {
  if (is_fading()) end_fade();
  ++revision_;
  const std::size_t place = old != nullptr && old->id().index < places_.size() ? places_[old->id().index] : SIZE_MAX;
  if (place < shown_.size() && shown_[place].mesh.get() == old) {
    std::swap(shown_[place], shown_.back());
    items_[place] = shown_[place].item;
    places_[items_[place].mesh.index] = std::uint32_t(place);
    shown_.pop_back();
    items_.pop_back();
  }
  if (!node.mesh || (parts & node.mesh->parts()) == 0) return;
  add(node, parts & node.mesh->parts());
  items_.push_back(shown_.back().item);
}

void DrawList::choose_from(DetailTree& tree, bool fade) {
  leaving_.swap(shown_);
  shown_.clear();
  tree.choose([this](const DetailTree::Node& node, unsigned parts) { add(node, parts); });
  if (!fade || leaving_.empty()) {
    end_fade();
    return;
  }

  // The parts of each mesh that are drawn before and after, by the index of its id.
  std::vector<std::array<std::uint8_t, 2>> parts;
  const auto note = [&parts](const std::vector<Shown>& meshes, std::size_t when) {
    for (const auto& [mesh, item] : meshes) {
      if (item.mesh.index >= parts.size()) parts.resize(2 * std::size_t{item.mesh.index} + 1);
      parts[item.mesh.index][when] = item.parts;
    }
  };
  note(leaving_, 0);
  note(shown_, 1);
  items_.clear();
  const auto list = [this](DrawItem item, unsigned mask, Fade role) {
    item.parts &= std::uint8_t(mask);
    item.fade = role;
    if (item.parts == 0) return;
    items_.push_back(item);
    if (role != Fade::none) fade_ = 0;
  };
  for (const auto& [mesh, item] : shown_) {
    list(item, parts[item.mesh.index][0], Fade::none);
    list(item, ~unsigned{parts[item.mesh.index][0]}, Fade::in);
  }
  // Letting go of the others now leaves little to do when an edit cuts the fade short.
  std::erase_if(leaving_,
                [&parts](const Shown& old) { return (old.item.parts & ~parts[old.item.mesh.index][1]) == 0; });
  for (const auto& [mesh, item] : leaving_) list(item, ~unsigned{parts[item.mesh.index][1]}, Fade::out);
  if (fade_ < 1) ++revision_;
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
