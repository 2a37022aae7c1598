#include "generate/geographic/features/ores.hpp"

#include <bitset>

#include "generate/limb.hpp"

namespace terrella::geographic {

// Space is cut into cubes. Each may have one vein of each ore, which stays inside it.
void add_ores(const Plan& plan, const Lattice& lattice, const Survey& survey, Block& block) {
  constexpr double pitch = 16;
  if (block.spacing > 2.2 || plan.detail() == 0) return;
  const Sphere around = lattice.bounds(block.region);
  const Int3 low(glm::floor((around.centre - around.radius) / pitch));
  const Int3 high(glm::floor((around.centre + around.radius) / pitch));
  std::optional<RowBundles> bundles;
  for (const Geography::Ore& ore : plan.geography.ores) {
    if (!survey.may_reach(ore.shallowest, ore.deepest)) continue;
    std::bitset<256> hosts;
    for (const Material rock : ore.rocks) hosts.set(std::size_t(rock));
    if (ore.rocks.empty()) hosts.set().reset(std::size_t(Material::air));
    for_each_point(low, high, [&, seed = plan.dice[90][&ore - plan.geography.ores.data()]](const Int3& cube) {
      const Dice dice = seed[std::int64_t(std::uint64_t(std::uint32_t(cube.x)) << 32 | std::uint32_t(cube.y))][cube.z];
      if (unit_interval(dice.seed, 0) >= ore.share) return;
      const Vec3 middle = (Vec3(cube) + 0.5) * pitch;
      const double play = pitch / 2 - ore.radius;
      const Vec3 along = dice.offset(1) * (0.55 * play);
      const Vec3 centre = middle + dice.offset(0) * (0.45 * play);
      const Limb vein = {centre - along, centre + along, ore.radius, 0.7 * ore.radius};
      if (!vein.bounds(0).touches(around)) return;
      if (!bundles) bundles.emplace(block);
      for_each_sample_in(vein, 0, block, *bundles, [&](int at, double) {
        if (hosts[block.material[at]] && survey.depth[at] > ore.shallowest && survey.depth[at] < ore.deepest)
          block.material[at] = std::uint8_t(ore.material);
      });
    });
  }
}

}  // namespace terrella::geographic
