#pragma once

#include <algorithm>
#include <array>

#include "voxel/lattice.hpp"

namespace terrella {

/// Where a model lies in the world. In its own coordinates, voxel (x, y, z) is the unit cube from that corner.
///
/// On smooth terrain it is rigid. Blocks come in curved layers, so there it bends with them: a voxel is as wide as a
/// column and as high as a layer, and floors stay level and walls plumb however wide the model is.
class ModelPose {
 public:
  ModelPose(const Lattice& lattice, const Int3& size, const Vec3& foot, double heading)
      : bent_(lattice.has_plumb_rows()), cell_(lattice.cell_size()), radius_(lattice.radius()), origin_(foot) {
    const LocalFrame frame = LocalFrame::at(foot);
    axes_ = {frame.bearing(heading + 90), frame.bearing(heading), frame.up};
    anchor_ = Vec3(size.x, size.y, 0) / 2.0;
    // Where the two grids can share centres, they do. That may sink the model a little, but hardly lifts it.
    const Vec3 slant = thinnest_whole();
    if (bent_ || slant.x + slant.y + slant.z < 3.001) {
      origin_ = lattice.centre(lattice.cell_at(foot + frame.up * (0.25 * cell_)));
      anchor_ = glm::floor(anchor_) + 0.5;
    }
    if (bent_) {
      axes_[2] = up_at(origin_);
      axes_[1] = glm::normalize(flatten(axes_[1], axes_[2]));
      axes_[0] = glm::cross(axes_[1], axes_[2]);
    }
  }

  Vec3 to_world(const Vec3& point) const {
    const Vec3 offset = (point - anchor_) * cell_;
    const Vec3 aside = axes_[0] * offset.x + axes_[1] * offset.y;
    if (!bent_) return origin_ + aside + axes_[2] * offset.z;
    return glm::normalize(axes_[2] * radius_ + aside) * (glm::length(origin_) + offset.z);
  }

  Vec3 to_model(const Vec3& position) const {
    const auto along_axes = [this](const Vec3& v) {
      return Vec3(glm::dot(v, axes_[0]), glm::dot(v, axes_[1]), glm::dot(v, axes_[2]));
    };
    if (!bent_) return anchor_ + along_axes(position - origin_) / cell_;
    const Vec3 seen = along_axes(position);
    const double to_sea_level = radius_ / std::max(seen.z, 1e-3 * radius_);
    return anchor_ +
           Vec3(seen.x * to_sea_level, seen.y * to_sea_level, glm::length(position) - glm::length(origin_)) / cell_;
  }

  /// How thick a wall across each of the model's axes must be, in cells, for the lattice to leave no hole in it.
  Vec3 thinnest_whole() const {
    // Neighbouring columns are at most 1.2 cells apart.
    if (bent_) return {1.2, 1.2, 1};
    const auto slant = [](const Vec3& axis) { return std::abs(axis.x) + std::abs(axis.y) + std::abs(axis.z); };
    return {slant(axes_[0]), slant(axes_[1]), slant(axes_[2])};
  }

 private:
  bool bent_;
  double cell_;
  double radius_;
  Vec3 origin_;
  Vec3 anchor_{};  ///< The origin, in the model's coordinates.
  std::array<Vec3, 3> axes_{};
};

}  // namespace terrella
