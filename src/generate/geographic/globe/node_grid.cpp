#include "generate/geographic/globe/node_grid.hpp"

namespace terrella::geographic {

NodeGrid::NodeGrid(int side, Dice dice) : side_(side), table_(slot(6, -margin, -margin), no_node) {
  number_nodes();
  links_.resize(size());
  areas_.resize(size());
  for_each_point(Int3(0), Int3(side - 1, side - 1, 5), [&](const Int3& square) {
    const auto corner = [&](int i, int j) { return at(square.z, square.x + i, square.y + j); };
    const std::array corners = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
    const Vec3 doubled = glm::cross(directions_[corners[2]] - directions_[corners[0]],
                                    directions_[corners[3]] - directions_[corners[1]]);
    for (std::size_t i = 0; i < 4; ++i) {
      link(corners[i], corners[(i + 1) % 4]);
      areas_[corners[i]] += float(glm::length(doubled) / 8);
    }
    const std::size_t diagonal = dice[std::int64_t(key_of(square.z, square.x, square.y))].seed % 2;
    link(corners[diagonal], corners[diagonal + 2]);
  });
}

// A node is a point on the surface of a cube, and belongs to the first face that has it.
void NodeGrid::number_nodes() {
  const auto find = [this](int face, int i, int j) {
    const int beyond_i = std::max({-i, i - side_, 0});
    const int beyond_j = std::max({-j, j - side_, 0});
    const int folded = beyond_i > 0 && beyond_j > 0 ? 0 : beyond_i + beyond_j;
    Int3 point;
    point[face / 2] = face % 2 == 0 ? side_ - folded : folded;
    point[(face / 2 + 1) % 3] = std::clamp(i, 0, side_);
    point[(face / 2 + 2) % 3] = std::clamp(j, 0, side_);
    int axis = 0;
    while (point[axis] % side_ != 0) ++axis;
    const Int3 owned(point[(axis + 1) % 3], point[(axis + 2) % 3], 2 * axis + int(point[axis] == 0));
    Node& node = table_[slot(owned.z, owned.x, owned.y)];
    if (node == no_node) {
      node = Node(size());
      directions_.push_back(FacePoint{owned.z, double(owned.x) / side_, double(owned.y) / side_}.direction());
    }
    return node;
  };
  for_each_point(Int3(-margin, -margin, 0), Int3(side_ + margin, side_ + margin, 5),
                 [&](const Int3& at) { table_[slot(at.z, at.x, at.y)] = find(at.z, at.x, at.y); });
}

void NodeGrid::link(Node first, Node second) {
  if (std::ranges::count(neighbours(first), second) != 0) return;
  links_[first].nodes[links_[first].count++] = second;
  links_[second].nodes[links_[second].count++] = first;
}

Node NodeGrid::nearest(const Vec3& direction) const {
  const GridPoint point(FacePoint::of(direction), side_);
  return at(point.face, point.i + int(point.across > 0.5F), point.j + int(point.along > 0.5F));
}

void NodeGrid::smooth(std::vector<float>& values, float share) const {
  const std::vector<float> before = values;
  for (Node node = 0; node < size(); ++node) {
    float sum = 0;
    for (const Node next : neighbours(node)) sum += before[next];
    values[node] = blend(before[node], sum / float(neighbours(node).size()), share);
  }
}

Vec3 NodeGrid::gradient(std::span<const float> values, Node node) const {
  Vec3 sum(0);
  double spread = 0;
  for (const Node next : neighbours(node)) {
    const Vec3 step = directions_[next] - directions_[node];
    sum += step * double(values[next] - values[node]);
    spread += glm::dot(step, step) / 2;
  }
  return sum / spread;
}

}  // namespace terrella::geographic
