#pragma once

#include <span>
#include <vector>

#include "generate/geographic/cube_grid.hpp"
#include "generate/geographic/dice.hpp"

namespace terrella::geographic {

using Node = std::uint32_t;
inline constexpr Node no_node = UINT32_MAX;

/// The corners of a cube's squares, over which all that concerns the whole planet is worked out. Each square is cut by
/// one diagonal, so links never cross.
class NodeGrid {
 public:
  /// `at` reaches so far beyond a face.
  static constexpr int margin = 3;

  NodeGrid(int side, Dice dice);

  int side() const { return side_; }
  std::size_t size() const { return directions_.size(); }
  const std::vector<Vec3>& directions() const { return directions_; }
  /// On a sphere of radius 1.
  double area(Node node) const { return areas_[node]; }
  std::span<const Node> neighbours(Node node) const { return {links_[node].nodes.data(), links_[node].count}; }
  /// Past an edge it goes on over the next face. Past a corner it is the corner's node.
  Node at(int face, int i, int j) const { return table_[slot(face, i, j)]; }
  Node nearest(const Vec3& direction) const;

  /// Each value moves a share of the way to the mean of its neighbours. A negative share sharpens.
  void smooth(std::vector<float>& values, float share) const;
  /// For each radian.
  Vec3 gradient(std::span<const float> values, Node node) const;

  /// Gives the nodes around each corner of the cube one value, without which `spline` would have a seam there.
  template <typename T>
  void level_corners(std::vector<T>& values) const {
    for (int corner = 0; corner < 24; ++corner) {
      const int i = corner % 2 * side_;
      const int j = corner / 2 % 2 * side_;
      for (int step = 0; step < 9; ++step)
        values[at(corner / 4, i + step % 3 - 1, j + step / 3 - 1)] = values[at(corner / 4, i, j)];
    }
  }

  /// A cubic B-spline through arrays of floats.
  template <typename T>
  T spline(const std::vector<T>& values, const Vec3& direction) const {
    const GridPoint point(FacePoint::of(direction), side_);
    const std::array across = weights(point.across);
    const std::array along = weights(point.along);
    T sum{};
    for (std::size_t j = 0; j < 4; ++j) {
      const Node* row = &table_[slot(point.face, point.i - 1, point.j - 1 + int(j))];
      const std::array line = {&values[row[0]], &values[row[1]], &values[row[2]], &values[row[3]]};
      for (std::size_t k = 0; k < sum.size(); ++k) {
        sum[k] += along[j] * (((*line[0])[k] * across[0] + (*line[1])[k] * across[1]) +
                              ((*line[2])[k] * across[2] + (*line[3])[k] * across[3]));
      }
    }
    return sum;
  }

 private:
  struct Links {
    std::array<Node, 8> nodes{};
    std::uint32_t count = 0;
  };

  std::size_t slot(int face, int i, int j) const {
    const std::size_t width = std::size_t(side_) + 1 + std::size_t{2} * margin;
    return (std::size_t(face) * width + std::size_t(j + margin)) * width + std::size_t(i + margin);
  }
  static std::array<float, 4> weights(float t) {
    const float s = 1 - t;
    return {s * s * s / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + s * s * (3 * s - 6)) / 6, t * t * t / 6};
  }
  void number_nodes();
  void link(Node first, Node second);

  int side_;
  std::vector<Node> table_;
  std::vector<Vec3> directions_;
  std::vector<float> areas_;
  std::vector<Links> links_;
};

}  // namespace terrella::geographic
