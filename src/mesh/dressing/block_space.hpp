#pragma once

#include <tuple>

#include "voxel/block.hpp"

namespace terrella {

/// Finds where positions lie among a block's samples, whichever way its rows bend. It is quickest if each is near the
/// last.
class BlockSpace {
 public:
  /// The block must outlive it.
  explicit BlockSpace(const Block& block) : block_(block) {}

  /// Counted from the first sample, and short of the last.
  Vec3 locate(const Vec3& position) {
    const double last = block_.region.size - 1.001;
    // Many positions lie on a line of samples, and rounding must not put them before it.
    if (is_square_)
      return glm::clamp((position - block_.position(block_.row(0, 0), 0)) / block_.spacing + 1e-6, 0.0, last);
    const double square = block_.spacing * block_.spacing;
    Vec3 found(0);
    for (int tries = 0; tries < 5; ++tries) {
      const Row& row = block_.row(y_, z_);
      found.x = glm::dot(position - row.origin, row.axis) / block_.spacing - block_.region.first.x;
      const Vec3 corner = block_.position(row, found.x);
      const Vec3 along_y = block_.position(block_.row(y_ + 1, z_), found.x) - corner;
      const Vec3 along_z = block_.position(block_.row(y_, z_ + 1), found.x) - corner;
      const Vec3 across = glm::cross(along_y, along_z);
      // Two rows are the same beside a pentagon.
      const double area = glm::dot(across, across);
      if (area < 1e-6 * glm::dot(along_y, along_y) * square + 1e-12) break;
      found.y = y_ + glm::dot(glm::cross(position - corner, along_z), across) / area;
      found.z = z_ + glm::dot(glm::cross(along_y, position - corner), across) / area;
      found = glm::clamp(found, 0.0, last);
      const bool is_there = int(found.y) == y_ && int(found.z) == z_;
      y_ = int(found.y);
      z_ = int(found.z);
      if (is_there && area < 9 * square * square) return found;
    }
    return on_nearest_row(position, std::clamp(found.x, 0.0, last));
  }

 private:
  Vec3 on_nearest_row(const Vec3& position, double x) {
    std::tuple nearest = {HUGE_VAL, 0, 0};
    for_each_row(block_.region.size, [&](int y, int z) {
      const Vec3 offset = block_.position(block_.row(y, z), x) - position;
      nearest = std::min(nearest, {glm::dot(offset, offset), y, z});
    });
    const Vec3 found = glm::min(Vec3(x, std::get<1>(nearest), std::get<2>(nearest)), block_.region.size - 1.001);
    y_ = int(found.y);
    z_ = int(found.z);
    return found;
  }

  const Block& block_;
  bool is_square_ = block_.row(0, 0).axis == Vec3(1, 0, 0) && block_.row(1, 1).axis == Vec3(1, 0, 0);
  int y_ = chunk_size / 2;
  int z_ = chunk_size / 2;
};

}  // namespace terrella
