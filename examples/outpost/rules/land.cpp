// The planet: lodes that come to the surface, veins of ore below, and ruins.

#include <terrella/terrain/geography.hpp>
#include <terrella/terrain/pass.hpp>

#include "rules/rules.hpp"

namespace outpost {
namespace {

constexpr double ruin_radius = 9;

double lode_spacing(Item item) {
  constexpr std::array metres = {45.0, 40.0, 65.0, 95.0, 190.0};
  return metres.at(std::size_t(item));
}

std::vector<tl::ScatteredPoint> lodes_in(const tl::Planet& planet, Item item, const Vec3& centre, double radius) {
  return tl::scatter_over_planet(planet, planet.seed * 16 + std::size_t(item), lode_spacing(item), centre, radius);
}

// The distance to a rod between two points, which narrows from one radius to another.
double rod(const Vec3& point, const Vec3& from, const Vec3& to, double first_radius, double last_radius) {
  const double along = std::clamp(glm::dot(point - from, to - from) / glm::dot(to - from, to - from), 0.0, 1.0);
  return glm::distance(point, from + (to - from) * along) - (first_radius + (last_radius - first_radius) * along);
}

// These two take a point in metres from where the lode meets the ground, with z up.
void shape_lode(tl::TerrainSample& sample, const Vec3& point, Item item, tl::Material material) {
  const double roughness = 0.5 * tl::noise_at(7, sample.position * 0.6);
  sample.add(item == Item::wood ? rod(point, {0, 0, -2}, {0.6, 0, 3.5}, 1.5, 0.9)
                                : rod(point, {0, 0, -2}, {0, 0, 0.6}, 1.6, 2.2) + roughness,
             material);
}

void shape_ruin(tl::TerrainSample& sample, const Vec3& point, tl::Material crystal) {
  const double out = std::sqrt(point.x * point.x + point.y * point.y);
  sample.carve(std::max({out - ruin_radius - std::clamp(point.z, 0.0, 4.0), -point.z, point.z - 20}));
  sample.add(std::max({out - ruin_radius + std::min(point.z, 0.0), point.z, -point.z - 5}), tl::Material::slate);
  // Eight pillars are the mirror images of one, each broken off at its own height.
  const Vec3 folded(std::max(std::abs(point.x), std::abs(point.y)), std::min(std::abs(point.x), std::abs(point.y)),
                    point.z);
  const double height = 5 + 4 * tl::noise_at(3, tl::up_at(sample.position) * 30.0);
  sample.add(std::max(rod(folded, {6.6, 2.8, 0}, {6.6, 2.8, 9}, 1.05, 0.9), point.z - height), tl::Material::limestone);
  for (const Vec3& tip : {Vec3(0.3, 0, 4.6), Vec3(2.2, 1, 2.6), Vec3(-2, 1.2, 3), Vec3(-0.4, -2.3, 2.4)})
    sample.add(rod(point, {0, 0, -0.3}, tip, 1.4, 0.55), crystal);
}

void add_lodes(const tl::TerrainBatch& batch, Item item, tl::Material material) {
  const double reach = item == Item::crystal ? 25 : 6;
  if (batch.spacing > reach / 2) return;
  for (const tl::ScatteredPoint& lode : lodes_in(batch.planet, item, batch.centre, batch.radius + reach)) {
    const Vec3 up = tl::up_at(lode.position);
    const double height = batch.ground_height(up);
    const Vec3 foot = up * (batch.planet.radius + height);
    if (height < 1 || glm::distance(foot, batch.centre) > batch.radius + reach) continue;
    const Vec3 east = glm::normalize(glm::cross(Vec3(0.01, 1, 0), up));
    const Vec3 north = glm::cross(up, east);
    for (tl::TerrainSample& sample : batch.samples) {
      const Vec3 offset = sample.position - foot;
      if (glm::dot(offset, offset) > reach * reach) continue;
      const Vec3 point(glm::dot(offset, east), glm::dot(offset, north), glm::dot(offset, up));
      item == Item::crystal ? shape_ruin(sample, point, material) : shape_lode(sample, point, item, material);
    }
  }
}

// Copper and iron are nearer to the surface than they are by nature, and there is no ore that the game has no use for.
tl::Geography geography() {
  tl::Geography made = tl::geography_of(tl::Preset::continents);
  made.ores = {{.material = tl::Material::copper_ore, .shallowest = 3, .deepest = 30, .share = 0.8},
               {.material = tl::Material::iron_ore, .shallowest = 8, .deepest = 80, .share = 0.8}};
  return made;
}

}  // namespace

std::optional<Item> Parts::item_from(tl::Material material) const {
  using enum tl::Material;
  if (material == copper_ore) return Item::copper;
  if (material == iron_ore) return Item::iron;
  if (material == this->crystal) return Item::crystal;
  if (material == trunk || material == planks) return Item::wood;
  for (const tl::Material rock : {stone, brick, limestone, slate, basalt, sandstone}) {
    if (material == rock) return Item::stone;
  }
  return std::nullopt;
}

void add_land(tl::Game& game, Parts& parts) {
  parts.crystal = game.add_material({.name = "sky_crystal",
                                     .colour = {90, 235, 255},
                                     .roughness = 0.12F,
                                     .glow = 0.8F,
                                     .textured_like = tl::Material::crystal});
  const tl::TerrainPass pass = {
      .name = "outpost-1", .above = 22, .below = 22, .shape = [parts](const tl::TerrainBatch& batch) {
        add_lodes(batch, Item::wood, tl::Material::trunk);
        add_lodes(batch, Item::stone, tl::Material::stone);
        add_lodes(batch, Item::copper, tl::Material::copper_ore);
        add_lodes(batch, Item::iron, tl::Material::iron_ore);
        add_lodes(batch, Item::crystal, parts.crystal);
      }};
  const tl::Planet planet = {.preset = tl::Preset::continents,
                             .radius = 425,
                             .seed = 1,
                             .relief = 0.6,
                             .land = 0.5,
                             .caves = 0.7,
                             .vegetation = 0.6};
  game.planet = tl::with_pass(tl::with_geography(planet, geography()), pass);
}

std::vector<Vec3> lodes_near(tl::World& world, Item item, const Vec3& place, double range) {
  std::vector<Vec3> found;
  for (const tl::ScatteredPoint& lode : lodes_in(world.planet(), item, place, range)) {
    if (glm::distance(lode.position, tl::up_at(place) * world.planet().radius) < range) found.push_back(lode.position);
  }
  std::ranges::sort(found, {}, [&](const Vec3& lode) { return glm::distance(lode, place); });
  return found;
}

}  // namespace outpost
