#include "render/sprig_batches.hpp"

#include "base/hash.hpp"
#include "render/vulkan/uploads.hpp"

namespace terrella {
namespace {

// In cells, at a thickness of 1.
constexpr float furthest_leaves = 58;

// `distance` is in cells, and `chance` from 0 to 1.
float count_of(Sprig sprig, float distance, float thickness, float chance) {
  const float scaled = distance / std::sqrt(thickness);
  if (sprig == Sprig::grass) return 80 * thickness / (1 + scaled * scaled / 64) * ramp(42.0F, 28.0F, scaled);
  if (sprig == Sprig::leaves) return 22 * thickness / (1 + scaled / 9) * ramp(furthest_leaves, 42.0F, scaled);
  return chance < 0.4F ? std::ceil(chance * 7.5F) * 2 * ramp(20.0F, 10.0F, scaled) : 0;
}

}  // namespace

SprigBatches::SprigBatches(const Gpu& gpu) {
  std::vector<std::uint16_t> indices;
  for (std::uint32_t kite = 0; kite < counts.back(); ++kite) {
    for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) indices.push_back(std::uint16_t(4 * kite + corner));
  }
  indices_ = upload_buffer(gpu, std::as_bytes(std::span(indices)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

void SprigBatches::fill(const Scene& scene, const DrawBatches& meshes, const Frustum& frustum, double thickness) {
  for (std::vector<SprigInstance>& group : groups_) group.clear();
  const double cell = scene.parts->lattice().cell_size();
  const double range = scene.mask ? -HUGE_VAL : furthest_leaves * std::sqrt(thickness) * cell;
  const MaterialTraits traits(scene.palette != nullptr ? *scene.palette : Palette());
  for (const auto& [item, placement, bounds, mesh_distance] : meshes.entries()) {
    if (placement->sprouts.empty() || item->fade == Fade::out || mesh_distance - bounds.radius > range ||
        !frustum.holds({bounds.centre, bounds.radius + cell}))
      continue;
    const Vec3 origin = Vec3(placement->origin) * placement->step - scene.camera.position;
    for (const auto& [at, light] : placement->sprouts) {
      const Vec3 position = origin + Vec3(at.steps()) * placement->step;
      const auto distance = float(glm::length(position) / cell);
      const glm::u64vec3 steps(placement->origin + glm::i64vec3(at.steps()));
      const std::uint64_t seed = mix(steps.x + (steps.y << 21), steps.z);
      const Sprig sprig = traits.sprigs[std::size_t(at.material)];
      const float count =
          std::min(count_of(sprig, distance, float(thickness), float(unit_interval(seed, 3))), float(counts.back()));
      // What faces well away is hidden by what it stands on.
      if (count < 0.3F || !frustum.holds({position, 1.2 * cell}) ||
          glm::dot(Vec3(at.normal()), position) > 0.4 * distance * cell + cell)
        continue;
      const auto phase = std::uint32_t((2 * steps.x + steps.y + 3 * steps.z) >> 7) & 255;
      const auto has_flowers = std::uint32_t(mix((steps.x >> 12) + (steps.y >> 12 << 21), steps.z >> 12) % 4 == 0);
      groups_[std::size_t(std::ranges::lower_bound(counts, std::uint32_t(std::ceil(count))) - counts.begin())]
          .push_back({position, count, at.surface,
                      std::uint32_t(at.material) | std::uint32_t(sprig) << 8 | phase << 16 | has_flowers << 24,
                      std::uint32_t(seed), light | std::uint32_t(std::uint8_t(at.shore)) << 24});
    }
  }
  instances_.clear();
  for (const std::vector<SprigInstance>& group : groups_)
    instances_.insert(instances_.end(), group.begin(), group.end());
}

std::size_t SprigBatches::record(VkCommandBuffer commands) const {
  vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT16);
  std::size_t triangles = 0;
  auto first = std::uint32_t(instances_.size());
  // The fullest are the nearest.
  for (std::size_t i = counts.size(); i-- > 0;) {
    const auto sprouts = std::uint32_t(groups_[i].size());
    first -= sprouts;
    if (sprouts > 0) vkCmdDrawIndexed(commands, 6 * counts[i], sprouts, 0, 0, first);
    triangles += std::size_t{2} * counts[i] * sprouts;
  }
  return triangles;
}

}  // namespace terrella
