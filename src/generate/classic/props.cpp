#include "generate/classic/props.hpp"

#include <absl/container/inlined_vector.h>

#include "generate/limb.hpp"
#include "voxel/generator.hpp"

namespace terrella {
namespace {

// Space is cut into cubes this wide, with one random point in each. Those within half a pitch of sea level mark the
// places where a prop may stand, which spreads them evenly with no poles or seams.
constexpr double pitch = 8;
// No prop reaches further from its foot, sideways.
constexpr double prop_radius = 5.5;

using Limbs = absl::InlinedVector<Limb, 6>;

struct Site {
  Vec3 foot;
  std::uint64_t hash;
  Ground ground;
};

std::vector<Site> find_sites(const Landscape& landscape, const Lattice& lattice, const Sphere& around) {
  const Planet& planet = landscape.planet();
  const Vec3 middle = up_at(around.centre) * planet.radius;
  const double nearest = std::max(glm::length(around.centre) - around.radius, planet.radius + landscape.lowest());
  const double reach = std::min(around.radius * planet.radius / nearest * 1.1 + pitch / 2, 2 * planet.radius + pitch);
  const Int3 low(glm::floor((middle - reach) / pitch));
  const Int3 high(glm::floor((middle + reach) / pitch));

  // A cube whose middle is not between these holds no point near sea level.
  const double inner = planet.radius - 1.25 * pitch;
  const double outer = planet.radius + 1.25 * pitch;

  std::vector<Vec3> directions;
  std::vector<std::uint64_t> hashes;
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      const std::uint64_t row = mix(mix(~planet.seed, std::uint64_t(z)), std::uint64_t(y));
      const double aside = ((y + 0.5) * (y + 0.5) + (z + 0.5) * (z + 0.5)) * pitch * pitch;
      if (aside > outer * outer) continue;
      // The row meets that shell on either side of x = 0. Each bound has a cube to spare.
      const int far = int(std::sqrt(outer * outer - aside) / pitch) + 1;
      const int near = int(std::sqrt(std::max(inner * inner - aside, 0.0)) / pitch) - 2;
      for (int x = std::max(low.x, -far - 1); x <= std::min(high.x, far); ++x) {
        if (x >= -near && x < near) x = near;
        const double squared = (x + 0.5) * (x + 0.5) * pitch * pitch + aside;
        if (x > high.x || squared < inner * inner || squared > outer * outer) continue;
        const std::uint64_t hash = mix(row, std::uint64_t(x));
        const Vec3 jitter(unit_interval(hash, 0), unit_interval(hash, 1), unit_interval(hash, 2));
        const Vec3 point = (Vec3(x, y, z) + 0.15 + jitter * 0.7) * pitch;
        const double height = (glm::dot(point, point) - planet.radius * planet.radius) / (2 * planet.radius);
        if (std::abs(height) > pitch / 2 || glm::distance(point, middle) > reach) continue;
        directions.push_back(glm::normalize(point));
        hashes.push_back(hash);
      }
    }
  }

  std::vector<Ground> grounds(directions.size());
  landscape.sample(directions, landscape.resolution(0), grounds);
  std::vector<Site> sites;
  std::vector<Vec3> feet;
  for (std::size_t i = 0; i < directions.size(); ++i) {
    if (unit_interval(hashes[i], 3) * 256 >= grounds[i].prop_chance * planet.vegetation) continue;
    feet.push_back(lattice.snap(directions[i]) * (planet.radius + grounds[i].height));
    sites.push_back({feet.back(), mix(hashes[i], 0), grounds[i]});
  }

  if (landscape.cave_depth() > 0) {
    std::vector<float> caves(feet.size());
    landscape.tunnels().sample(feet, caves);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (landscape.cave_limits().apply(caves[i], 0, sites[i].ground.height) < 1.5F) sites[i].ground.prop = Prop::none;
    }
  }
  return sites;
}

// `thinnest` is the radius below which a limb would fall between samples.
Limbs grow(const Site& site, double thinnest, double scale) {
  const LocalFrame frame = LocalFrame::at(site.foot);
  const auto random = [&site](int index) { return unit_interval(mix(site.hash, std::uint64_t(index / 4)), index % 4); };
  const double size = (0.72 + 0.28 * random(0)) * scale;
  const auto above = [&](double height) { return site.foot + frame.up * (height * size); };
  const auto aside = [&](int index, double distance) {
    return (frame.east * (2 * random(index) - 1) + frame.north * (2 * random(index + 1) - 1)) * (distance * size);
  };
  Limbs limbs;
  const auto ball = [&](const Vec3& centre, double radius, Material material) {
    limbs.push_back({centre, centre, radius * size, radius * size, material});
  };
  const Vec3 root = site.foot - frame.up * 1.5;

  switch (site.ground.prop) {
    case Prop::broadleaf: {
      const Material leaves = random(1) < 0.12 ? Material::amber_leaves : Material::leaves;
      limbs.push_back({root, above(6.5), thinnest, thinnest, Material::trunk});
      ball(above(8.6), 3.1, leaves);
      const Vec3 bough = aside(2, 1.9);
      ball(above(7.2) + bough, 2.5, leaves);
      ball(above(6.8) - bough + aside(4, 0.5), 2.2, leaves);
      break;
    }
    case Prop::conifer:
      limbs.push_back({root, above(4), thinnest, thinnest, Material::trunk});
      limbs.push_back({above(5.6), above(9), 2.7 * size, 1.1 * size, Material::needles});
      limbs.push_back({above(9.6), above(14), 1.9 * size, thinnest, Material::needles});
      break;
    case Prop::cactus: {
      const Vec3 arm = glm::normalize(aside(2, 1) + frame.east * 1e-3) * (2 * size);
      limbs.push_back({root, above(5.5), thinnest, thinnest, Material::needles});
      limbs.push_back({above(2.4) - arm, above(2.4) + arm, thinnest, thinnest, Material::needles});
      limbs.push_back({above(2.4) + arm, above(4.2) + arm, thinnest, thinnest, Material::needles});
      break;
    }
    case Prop::boulder: {
      const Material rock = site.ground.soil == Material::sandstone ? Material::clay : Material::stone;
      ball(above(0.3), 1.3 + 1.2 * random(1) * random(6), rock);
      ball(above(0) + aside(2, 1.4), 1.4, rock);
      break;
    }
    case Prop::none:
      break;
  }
  return limbs;
}

// The parts of props that reach into a region.
struct Growth {
  // A limb shapes the density this many samples beyond its surface, for the sake of normals.
  double influence = 0;
  std::vector<Limb> limbs{};
};

Growth growth_in(const Landscape& landscape, const Lattice& lattice, const Region& region) {
  const double spacing = lattice.spacing(region.level);
  if (!landscape.has_props() || spacing > Landscape::max_prop_spacing) return {};
  const bool blocks = !lattice.has_partial_cells() && region.level == 0;
  Growth growth = {blocks ? 0.01 : 1.8};
  const double margin = growth.influence * spacing + 0.01;
  const Sphere around = lattice.bounds(region);
  const double thinnest = spacing * (blocks ? 0.55 : 0.78);
  // Full-grown trees would dwarf an asteroid.
  const double scale = glm::clamp(0.45 + lattice.radius() / 400, 0.0, 1.0);
  for (const Site& site :
       find_sites(landscape, lattice, {around.centre, around.radius + prop_radius + thinnest + margin})) {
    // Far levels keep the crowns alone, and sink them to where the trunks were.
    const bool far = spacing > 2.9;
    const Vec3 sink = far ? up_at(site.foot) * (-3 * scale) : Vec3(0);
    for (Limb limb : grow(site, far ? 0 : thinnest, scale)) {
      if (limb.from_radius == 0) continue;
      limb.from += sink;
      limb.to += sink;
      if (limb.bounds(margin).touches(around)) growth.limbs.push_back(limb);
    }
  }
  return growth;
}

}  // namespace

bool may_have_props(const Landscape& landscape, const Lattice& lattice, const Region& region) {
  return !growth_in(landscape, lattice, region).limbs.empty();
}

void add_props(const Landscape& landscape, const Lattice& lattice, const Survey& survey, Block& block) {
  if (!survey.may_reach(-Generator::prop_height, float(2 * block.spacing))) return;
  const Growth growth = growth_in(landscape, lattice, block.region);
  if (growth.limbs.empty()) return;
  const RowBundles bundles(block);
  for (const Limb& limb : growth.limbs) {
    for_each_sample_in(limb, growth.influence, block, bundles, [&](int i, double depth) {
      if (survey.depth(i) > -Generator::prop_height && survey.depth(i) < float(2 * block.spacing))
        add_solid(block, i, depth, limb.material);
    });
  }
}

}  // namespace terrella
