#include "mesh/detail_tree.hpp"

#include <algorithm>
#include <ranges>

namespace terrella {
namespace {

// A node is merged only when it is this much further than where it was split.
constexpr double hysteresis = 1.15;
// Caves are seen only from close by.
constexpr double buried_reach = 0.3;

}  // namespace

DetailView DetailView::of(const Lattice& lattice, const Vec3& eye, double error, int picture_height,
                          double vertical_field_of_view) {
  const double aloft = ramp(0.1, 1.0, glm::length(eye) / lattice.radius() - 1);
  const double pixels_per_radian = picture_height / (2 * std::tan(vertical_field_of_view / 2));
  return {eye, std::clamp(pixels_per_radian / error, 24.0, 160.0) * (1 + aloft)};
}

DetailTree::DetailTree(const PlanetParts& parts, NodeAdded added, MeshWanted wanted)
    : parts_(parts),
      added_(std::move(added)),
      wanted_(std::move(wanted)),
      expanded_(std::size_t(parts.lattice().root_level()) + 1) {
  // Growing the map would take a frame's whole budget.
  nodes_.reserve(std::size_t{6000} * expanded_.size());
}

void DetailTree::plant() { add(roots_, parts_.lattice().roots(), nullptr); }

void DetailTree::add(std::vector<Node>& nodes, const std::vector<ChunkKey>& keys, const Node* parent) {
  nodes.resize(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    nodes[i].key = keys[i];
    nodes[i].bounds = parts_.lattice().bounds(keys[i]);
    nodes_[keys[i]] = &nodes[i];
    added_(nodes[i], parent);
  }
}

DetailTree::Node* DetailTree::find(const ChunkKey& key) {
  const auto found = nodes_.find(key);
  return found == nodes_.end() ? nullptr : found->second;
}

void DetailTree::for_each_finest(const Sphere& sphere, const std::function<void(const Node&)>& visit) const {
  const auto descend = [&](const auto& self, const std::vector<Node>& nodes) -> void {
    for (const Node& node : nodes) {
      if (!node.bounds.touches(sphere)) continue;
      if (node.key.level == 0) visit(node);
      if (node.branch) self(self, node.branch->children);
    }
  };
  descend(descend, roots_);
}

double DetailTree::rank(const Node& node, DetailViews views) {
  double distance = views.empty() ? 0 : HUGE_VAL;
  for (const DetailView& view : views) distance = std::min(distance, node.bounds.distance_to(view.eye));
  return std::max(distance, 0.0) / (2 * node.bounds.radius);
}

DetailTree::Lookouts DetailTree::lookouts_for(DetailViews views) const {
  Lookouts lookouts;
  for (const DetailView& view : views) lookouts.emplace_back(view, Horizon(parts_, view.eye));
  return lookouts;
}

bool DetailTree::is_within(const Node& node, const Vec3& eye, double cells) const {
  const double within = node.bounds.radius + parts_.lattice().spacing(node.key.level) * cells;
  const Vec3 offset = node.bounds.centre - eye;
  return glm::dot(offset, offset) <= within * within;
}

bool DetailTree::is_near(const Node& node, DetailViews views) const {
  return node.key.level > 0 &&
         std::ranges::any_of(views, [&](const DetailView& view) { return is_within(node, view.eye, view.reach); });
}

bool DetailTree::is_too_coarse(const Node& node, const Lookouts& lookouts, double leniency) const {
  if (node.key.level == 0 || !node.ready || node.is_barren()) return false;
  const double share = node.filling == Filling::buried && !node.near_edits ? buried_reach : 1;
  return std::ranges::any_of(lookouts, [&](const auto& lookout) {
    const auto& [view, horizon] = lookout;
    if (!is_within(node, view.eye, view.reach * share * leniency)) return false;
    return node.near_edits || !horizon.hides({node.bounds.centre, node.bounds.radius * leniency * leniency});
  });
}

// Looking through a large tree may take all the time that there is. What is then done should be worth the search.
std::size_t DetailTree::least_work() const { return nodes_.size() / 1024; }

bool DetailTree::grow(DetailViews views, const Deadline& out_of_time) {
  const Lookouts lookouts = lookouts_for(views);
  std::vector<std::pair<double, Node*>> wanted;
  const auto consider = [&](std::vector<Node>& nodes) {
    for (Node& node : nodes) {
      if (!node.branch && is_too_coarse(node, lookouts, 1)) {
        wanted.emplace_back(rank(node, views), &node);
      } else if (node.samples) {
        node.samples.reset();
      }
    }
  };
  consider(roots_);
  for (std::size_t level = 2; level < expanded_.size(); ++level) {
    for (Node* node : expanded_[level]) consider(node->branch->children);
  }
  std::ranges::sort(wanted, {}, &std::pair<double, Node*>::first);
  const std::size_t least = least_work();
  for (std::size_t done = 0; const auto& [order, node] : wanted) {
    expand(*node);
    if (++done >= least && out_of_time()) break;
  }
  return !wanted.empty();
}

void DetailTree::expand(Node& node) {
  if (node.branch) return;
  auto branch = std::make_unique<Branch>();
  const std::vector<Neighbour> around = parts_.lattice().neighbours(node.key);
  if (node.key.level < parts_.lattice().root_level()) {
    // The parent was expanded after its own supports, so all its neighbours exist.
    const auto lean_on = [&](const ChunkKey& key) {
      if (std::ranges::any_of(branch->supports, [&key](const Node* known) { return known->key == key; })) return;
      Node* support = find(key);
      if (support == nullptr) return;
      expand(*support);
      ++support->branch->supported;
      branch->supports.push_back(support);
    };
    lean_on(node.key.parent());
    for (const Neighbour& next : around) lean_on(next.key.parent());
  }
  for (const auto& [key, side] : around) {
    if (glm::dot(Vec3(side), Vec3(side)) != 1) continue;
    const int face = side.x != 0 ? 0 : side.y != 0 ? 2 : 4;
    branch->beside.data()[face + (side.x + side.y + side.z > 0 ? 1 : 0)] = find(key);
  }
  add(branch->children, parts_.lattice().children(node.key), &node);
  for (Node& child : branch->children) child.siblings = branch.get();
  node.branch = std::move(branch);
  node.samples.reset();
  expanded_[node.key.level].push_back(&node);
}

unsigned DetailTree::Branch::parts_of(const Node& child) const {
  unsigned parts = ProtoMesh::body;
  for (int axis = 0; axis < 3; ++axis) {
    const Node* across = beside.data()[2 * axis + (child.key.index()[axis] & 1)];
    if (across != nullptr && !across->is_split()) parts |= ProtoMesh::seam(axis);
  }
  return parts;
}

unsigned DetailTree::chosen_parts(const Node& node) {
  if (node.is_split()) return 0;
  return node.siblings == nullptr ? ProtoMesh::body : node.siblings->split ? node.siblings->parts_of(node) : 0;
}

DetailTree::MeshPortion DetailTree::can_spare(const Node& node) {
  if (!node.ready || node.is_awaited) return MeshPortion::nothing;
  if (node.is_split()) return MeshPortion::mesh;
  return node.siblings != nullptr && chosen_parts(node) == ProtoMesh::body ? MeshPortion::seams : MeshPortion::nothing;
}

// A merge shows the node's own mesh, and the seams of the finer nodes beside it.
bool DetailTree::is_ready_to_merge(Node& node) {
  bool is_ready = true;
  const auto need = [&](Node& needed) {
    if (needed.lacks == MeshPortion::nothing) return;
    is_ready = false;
    needed.is_awaited = true;
    wanted_(needed);
  };
  need(node);
  for (Node* across : node.branch->beside) {
    if (across == nullptr || !across->branch) continue;
    for (Node& child : across->branch->children) {
      if (!child.is_split()) need(child);
    }
  }
  return is_ready;
}

void DetailTree::collapse(Node& node) {
  for (Node* support : node.branch->supports) --support->branch->supported;
  for (const Node& child : node.branch->children) nodes_.erase(child.key);
  node.branch.reset();
}

bool DetailTree::prune(DetailViews views, const Deadline& out_of_time) {
  const Lookouts lookouts = lookouts_for(views);
  const std::size_t least = 8 * least_work();
  std::size_t pruned = 0;
  bool stop = false;
  for (std::vector<Node*>& level : expanded_) {
    std::erase_if(level, [&](Node* node) {
      if (stop || !node->ready || node->branch->supported > 0 || is_too_coarse(*node, lookouts, hysteresis) ||
          !is_ready_to_merge(*node))
        return false;
      collapse(*node);
      ++pruned;
      stop = pruned % 16 == 0 && pruned >= least && out_of_time();
      return true;
    });
  }
  return pruned > 0;
}

void DetailTree::choose(const std::function<void(const Node&, unsigned)>& draw) {
  const auto offer = [&draw](const Node& node, unsigned parts) {
    if (node.mesh && !node.is_split() && (parts & node.mesh->parts()) != 0) draw(node, parts & node.mesh->parts());
  };
  // A ready node stays ready, so a branch that is split need not be tested again.
  for (const std::vector<Node*>& level : expanded_ | std::views::reverse) {
    for (const Node* node : level) {
      Branch& branch = *node->branch;
      branch.split = branch.split || (std::ranges::all_of(branch.children, &Node::ready) &&
                                      std::ranges::all_of(branch.supports, &Node::is_split));
    }
  }
  for (const Node& root : roots_) offer(root, ProtoMesh::body);
  for (const std::vector<Node*>& level : expanded_) {
    for (const Node* node : level) {
      if (!node->branch->split) continue;
      for (const Node& child : node->branch->children) {
        if (child.mesh) offer(child, node->branch->parts_of(child));
      }
    }
  }
}

}  // namespace terrella
