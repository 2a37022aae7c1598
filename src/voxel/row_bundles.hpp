#pragma once

#include "voxel/block.hpp"

namespace terrella {

/// A block's rows in squares, each with a capsule around it, so that those near a small sphere are quickly found.
class RowBundles {
 public:
  explicit RowBundles(const Block& block) : size_(block.region.size) {
    for_each_row((size_ + width - 1) / width, [&](int across, int along) {
      Bundle& bundle = bundles_.data()[count_++];
      bundle = {across * width, along * width};
      const Row& middle =
          block.row(std::min(bundle.y + width / 2, size_ - 1), std::min(bundle.z + width / 2, size_ - 1));
      const Vec3 base = block.position(middle, 0);
      const Vec3 top = block.position(middle, size_);
      // Two straight rows are furthest apart at one end or the other.
      double squared = 0;
      for_each_row_of(bundle, [&](int y, int z) {
        for (const Vec3& apart :
             {block.position(block.row(y, z), 0) - base, block.position(block.row(y, z), size_) - top})
          squared = std::max(squared, glm::dot(apart, apart));
      });
      bundle.around = {base, top - base, std::sqrt(squared)};
    });
  }

  /// Calls `visit(y, z)` for each row that has a sample in the sphere, and some others.
  template <typename Visit>
  void for_each_row_near(const Sphere& sphere, Visit&& visit) const {
    for (const Bundle& bundle : std::span(bundles_).first(count_)) {
      const double reach = bundle.around.radius + sphere.radius;
      if (bundle.around.squared_distance_from_axis(sphere.centre) <= reach * reach) for_each_row_of(bundle, visit);
    }
  }

 private:
  static constexpr int width = 5;

  struct Bundle {
    int y = 0;
    int z = 0;
    Capsule around{};
  };

  template <typename Visit>
  void for_each_row_of(const Bundle& bundle, Visit&& visit) const {
    for (int z = bundle.z; z < std::min(bundle.z + width, size_); ++z) {
      for (int y = bundle.y; y < std::min(bundle.y + width, size_); ++y) visit(y, z);
    }
  }

  int size_;
  std::array<Bundle, 16> bundles_;
  std::size_t count_ = 0;
};

}  // namespace terrella
