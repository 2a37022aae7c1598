#pragma once

#include <optional>

#include "voxel/collider.hpp"

namespace terrella {

/// Where a moving capsule first touches something.
struct Touch {
  /// It stops this far short.
  static constexpr double skin = 0.004;

  double fraction = 0;  ///< Of the motion.
  Vec3 normal{};
};

/// Triangles laid out so that a capsule is tested against several at once. No result depends on their order, on those
/// that are out of reach, or on the instruction set.
class TriangleBatch {
 public:
  struct alignas(64) Group {
    static constexpr std::size_t size = 8;
    std::array<std::array<double, size>, 9> coordinates;  ///< The x, y and z of each corner in turn.
  };

  void clear();
  void add(const Triangle& triangle);

  /// Of touches at the same moment, the most head-on.
  std::optional<Touch> first_touch(const Capsule& capsule, const Vec3& motion) const;
  /// The shortest way from a triangle to a capsule's segment, if that is less than its radius; zero if they cross.
  std::optional<Vec3> overlap(const Capsule& capsule) const;

 private:
  std::vector<Group> groups_;  ///< The last is filled up with copies.
  std::size_t count_ = 0;
};

}  // namespace terrella
