#pragma once

#include "render/draw_batches.hpp"
#include "render/frustum.hpp"

namespace terrella {

/// A sprout, as shaders/sprig.vert reads it.
struct SprigInstance {
  glm::vec3 position;  ///< From the eye.
  float count;         ///< Of its sprigs. The last few are still growing.
  std::uint32_t surface;
  std::uint32_t
      look;  ///< A byte each for its material, its Sprig, the phase of the wind, and whether flowers are thick.
  std::uint32_t seed;
  std::uint32_t light;  ///< And then the shore.
};

/// Chooses the grass, leaves and pebbles of a frame. They thin out with distance, each shrinking before it goes.
class SprigBatches {
 public:
  explicit SprigBatches(const Gpu& gpu);

  /// `thickness` is as a quality has it.
  void fill(const Scene& scene, const DrawBatches& meshes, const Frustum& frustum, double thickness);
  const std::vector<SprigInstance>& instances() const { return instances_; }
  /// The instances must be bound as the vertices. Returns the number of triangles.
  std::size_t record(VkCommandBuffer commands) const;

 private:
  /// How many sprigs are drawn for the sprouts of each group.
  static constexpr std::array<std::uint32_t, 13> counts = {2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};

  GpuBuffer indices_;
  std::array<std::vector<SprigInstance>, counts.size()> groups_;
  std::vector<SprigInstance> instances_;
};

}  // namespace terrella
