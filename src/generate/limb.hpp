#pragma once

#include "voxel/row_bundles.hpp"

namespace terrella {

/// A cone with rounded ends; a ball if they coincide. Trees, rocks, veins and caverns are made of these.
struct Limb {
  Vec3 from;
  Vec3 to;
  double from_radius = 0;
  double to_radius = 0;
  Material material = Material::air;
  Vec3 squash{};  ///< It is thinner along this, by a factor of the root of 1 more than its square.

  Sphere bounds(double margin) const {
    return {(from + to) / 2.0, glm::distance(from, to) / 2 + std::max(from_radius, to_radius) + margin};
  }
};

/// Calls `visit(offset, depth)` for each of a block's samples that lies in a limb, or within `influence` of it. Both
/// that and the depth are in samples.
template <typename Visit>
void for_each_sample_in(const Limb& limb, double influence, const Block& block, const RowBundles& bundles,
                        Visit&& visit) {
  const Sphere bounds = limb.bounds(influence * block.spacing + 0.01);
  const Vec3 axis = limb.to - limb.from;
  const double per_length = 1 / std::max(glm::dot(axis, axis), 1e-9);
  const double widest = std::max(limb.from_radius, limb.to_radius) + (influence + 0.1) * block.spacing;
  bundles.for_each_row_near(bounds, [&](int y, int z) {
    const Row& row = block.row(y, z);
    // Most rows that cross a long limb's sphere pass it by.
    const Vec3 across = glm::cross(axis, row.axis);
    const double apart = glm::dot(row.origin - limb.from, across);
    const double squared_across = glm::dot(across, across);
    if (squared_across > 1e-4 && apart * apart > widest * widest * squared_across) return;
    const auto [from, to] = row.span_within(bounds, block.spacing, block.region.first.x, block.region.size);
    for (int x = from; x < to; ++x) {
      const Vec3 offset = block.position(row, x) - limb.from;
      const double along = glm::clamp(glm::dot(offset, axis) * per_length, 0.0, 1.0);
      const double radius = limb.from_radius + (limb.to_radius - limb.from_radius) * along;
      const Vec3 away = axis * along - offset;
      const double squashed = glm::dot(away, limb.squash);
      const double squared = glm::dot(away, away) + squashed * squashed;
      const double furthest = radius + (influence + 0.01) * block.spacing;
      if (squared > furthest * furthest) continue;
      const double depth = (radius - std::sqrt(squared)) / block.spacing;
      if (depth >= -influence) visit(Block::offset(x, y, z), depth);
    }
  });
}

/// Adds ground to a sample that lies so many samples deep in it. What was solid keeps its material.
inline void add_solid(Block& block, int offset, double depth, Material material) {
  const std::uint8_t density = encode_density(float(depth));
  if (is_solid(density) && !is_solid(block.density[offset])) block.material[offset] = std::uint8_t(material);
  block.density[offset] = std::max(block.density[offset], density);
}

}  // namespace terrella
