#include "generate/geographic/features/plants.hpp"

#include "generate/geographic/features/forms.hpp"

namespace terrella::geographic {
namespace {

constexpr double site_pitch = 6.8;
constexpr int grove_side = 4;
// A limb shapes the density this many samples beyond its surface, for the sake of normals.
constexpr double limb_influence = 1.4;
// The radius, in samples, below which a limb would fall between them.
constexpr double thinnest_limb = 0.78;

}  // namespace

Plants::Plants(const Plan& plan, const Lattice& lattice, const Relief& relief, const Climate& climate,
               const Tunnels* tunnels)
    : plan_(plan),
      lattice_(lattice),
      relief_(relief),
      climate_(climate),
      tunnels_(tunnels),
      // Full-grown trees would dwarf an asteroid.
      scale_(std::min(0.4 + plan.radius / 500, 1.0)),
      side_(side_for(plan.radius, site_pitch * grove_side)) {
  const Geography& geography = plan.geography;
  for (const Geography::Biome& biome : geography.biomes) {
    std::vector<Choice>& choices = stands_.emplace_back();
    for (const auto& [name, share] : biome.stands) {
      if (plan.planet.vegetation == 0 || plan.cell > 2 || plan.detail() == 0) break;
      const Geography::Plant& plant = *std::ranges::find(geography.plants, name, &Geography::Plant::name);
      choices.push_back({&plant, share * plan.planet.vegetation});
      tallest_ = std::max(tallest_, height_of(plant, lattice.cell_size()) + 6);
      spread_ = std::max(spread_, spread_of(plant, lattice.cell_size()));
    }
  }
}

const Geography::Plant* Plants::choose(const Land& land, const Climate::Place& place, Dice dice) const {
  const Geography::Habitat habitat = plan_.geography.biomes[place.covering.biome].habitat;
  const bool is_wet = land.edge < 2.5 * plan_.cell || land.height < 0.6 * plan_.cell;
  if (is_wet && (habitat == Geography::Habitat::land || habitat == Geography::Habitat::shore || land.is_lava))
    return nullptr;
  double roll = dice(2);
  for (const auto& [plant, share] : stands_[place.covering.biome]) {
    // Trees gather in thickets, and leave glades.
    roll -= share * (plant->form < Geography::Form::cactus ? place.thicket : 1);
    if (roll < 0) return plant;
  }
  return nullptr;
}

Plants::Grove Plants::make_grove(int face, int i, int j) const {
  constexpr std::size_t sites = std::size_t{grove_side} * grove_side;
  const Dice dice = plan_.dice[70][std::int64_t(key_of(face, i, j))];
  std::array<Vec3, sites> directions;
  for (int site = 0; site < int(sites); ++site) {
    const int row = site / grove_side;
    const auto along = [&](int grove, int place, int roll) {
      return (grove + (place + dice[site].between(roll, 0.12, 0.88)) / grove_side) / side_;
    };
    directions[std::size_t(site)] = FacePoint{face, along(i, site % grove_side, 0), along(j, row, 1)}.direction();
  }
  std::array<Land, sites> land;
  relief_.sample(directions, plan_.cell, land);
  for (Land& at : land) at.steepness = 0;
  std::array<Climate::Place, sites> places;
  climate_.sample(directions, land, plan_.cell, places);

  // Each that has a plant is tried at its foot, and on three sides of that.
  absl::InlinedVector<std::pair<const Geography::Plant*, Dice>, sites> chosen;
  absl::InlinedVector<Vec3, 4 * sites> tried;
  const auto stance_of = [this](const Geography::Plant& plant) {
    return plant.form >= Geography::Form::arch ? 0.7 * spread_of(plant, lattice_.cell_size()) : 1.5;
  };
  for (std::size_t site = 0; site < sites; ++site) {
    const Dice own = dice[std::int64_t(site)];
    const Geography::Plant* plant = choose(land[site], places[site], own);
    if (plant == nullptr) continue;
    chosen.emplace_back(plant, own);
    const LocalFrame frame = LocalFrame::at(lattice_.snap(directions[site]));
    const double stance = stance_of(*plant) / plan_.radius;
    for (const Vec3& way :
         {Vec3(0), frame.north, frame.east * 0.87 - frame.north * 0.5, frame.east * -0.87 - frame.north * 0.5})
      tried.push_back(up_at(frame.up + way * stance));
  }
  absl::InlinedVector<Land, 4 * sites> footing(tried.size());
  relief_.sample(tried, plan_.cell, footing);

  Grove grove;
  for (std::size_t n = 0; n < chosen.size(); ++n) {
    const auto [plant, own] = chosen[n];
    const auto [lowest, highest] = std::ranges::minmax(std::span(footing).subspan(4 * n, 4), {}, &Land::height);
    const bool is_broad = plant->form >= Geography::Form::arch;
    if (highest.height - lowest.height > stance_of(*plant) * (is_broad ? 0.45 : 1.7) ||
        (is_broad && lowest.edge < 3 * plan_.cell))
      continue;
    const Vec3 foot = tried[4 * n] * (plan_.radius + (is_broad ? lowest.height : footing[4 * n].height));
    float cave = HUGE_VALF;
    if (tunnels_ != nullptr) tunnels_->sample({&foot, 1}, {&cave, 1});
    if (cave < 2) continue;

    const auto first = std::uint32_t(grove.limbs.size());
    const bool is_prefab = plant->form == Geography::Form::prefab;
    const double size = is_prefab ? 1 : scale_ * own.between(3, 0.62, 1);
    if (!is_prefab) grow(*plant, foot, size, own[4], grove.limbs);
    const double height = height_of(*plant, lattice_.cell_size()) * size;
    const double depth = is_prefab ? height : is_broad ? 0.65 * height : 2;
    const Sphere bounds = {foot + tried[4 * n] * ((height - depth) / 2),
                           glm::length(Vec3(spread_of(*plant, lattice_.cell_size()) * size, (height + depth) / 2, 0))};
    grove.plants.push_back({plant, bounds, foot, int(own.seed % 4), first, std::uint32_t(grove.limbs.size()) - first});
  }
  return grove;
}

template <typename Visit>
bool Plants::any_near(const Sphere& sphere, double spacing, Visit&& visit) const {
  if (tallest_ == 0 || spacing > Climate::max_plant_spacing) return false;
  const Sphere grown = {sphere.centre, sphere.radius + (limb_influence + thinnest_limb) * spacing};
  const double nearest = std::max(glm::length(sphere.centre) - grown.radius, plan_.radius + relief_.lowest());
  bool has_found = false;
  for_each_face_near(up_at(sphere.centre), (grown.radius + spread_ + lattice_.cell_size()) / nearest, side_,
                     [&](int face, glm::ivec2 low, glm::ivec2 high) {
                       for_each_point(Int3(low, 0), Int3(high, 0), [&](const Int3& at) {
                         if (has_found) return;
                         const auto grove = groves_.get(key_of(face, at.x, at.y), [&] {
                           return std::make_shared<Grove>(make_grove(face, at.x, at.y));
                         });
                         has_found = std::ranges::any_of(grove->plants, [&](const Standing& standing) {
                           return standing.bounds.touches(grown) && visit(*grove, standing);
                         });
                       });
                     });
  return has_found;
}

bool Plants::may_reach(const Sphere& sphere, double spacing) const {
  const double margin = (limb_influence + thinnest_limb) * spacing;
  return any_near(sphere, spacing, [&](const Grove& grove, const Standing& standing) {
    return standing.limb_count == 0 ||
           std::ranges::any_of(std::span(grove.limbs).subspan(standing.first_limb, standing.limb_count),
                               [&](const Limb& limb) { return limb.bounds(margin).touches(sphere); });
  });
}

void Plants::add(const Survey& survey, Block& block) const {
  const double spacing = block.spacing;
  if (!survey.may_reach(-tallest_, 3 * spacing + 8)) return;
  const bool is_blocks = !lattice_.has_partial_cells() && block.region.level == 0;
  const double influence = is_blocks ? 0.01 : limb_influence;
  const double thinnest = spacing * (is_blocks ? 0.62 : thinnest_limb);
  // Far levels keep only what is thick, and sink crowns to where their trunks were.
  const bool is_far = spacing > 1.45 * std::max(plan_.cell, 2.0);
  const Sphere around = lattice_.bounds(block.region);
  std::optional<RowBundles> bundles;
  any_near(around, spacing, [&](const Grove& grove, const Standing& standing) {
    if (!bundles) bundles.emplace(block);
    if (standing.plant->form == Geography::Form::prefab) stamp_prefab(standing, *bundles, block);
    for (Limb limb : std::span(grove.limbs).subspan(standing.first_limb, standing.limb_count)) {
      const bool is_crown = limb.material == standing.plant->crown;
      if (block.region.level > 0 && !is_crown && limb.from_radius < 0.3 * spacing &&
          (is_far || glm::distance(limb.from, standing.foot) > 2))
        continue;
      if (is_far && standing.plant->form < Geography::Form::cactus) {
        const Vec3 sink = up_at(standing.foot) * (0.3 * glm::dot(limb.from - standing.foot, up_at(standing.foot)));
        limb.from -= sink;
        limb.to -= sink;
      }
      const double least = is_far ? 0.45 * spacing : thinnest;
      limb.from_radius = std::max(limb.from_radius, least);
      limb.to_radius = std::max(limb.to_radius, least);
      // What is flattened must stay as thick as that too.
      const double flattest = limb.from_radius * limb.from_radius / (least * least) - 1;
      if (const double flatness = glm::dot(limb.squash, limb.squash); flatness > flattest)
        limb.squash *= std::sqrt(std::max(flattest, 0.0) / flatness);
      if (!limb.bounds(influence * spacing + 0.01).touches(around)) continue;
      for_each_sample_in(limb, influence, block, *bundles, [&](int at, double depth) {
        if (survey.depth[at] > -tallest_ && survey.depth[at] < 3 * spacing + 8)
          add_solid(block, at, depth, limb.material);
      });
    }
    return false;
  });
}

// Its cells are cubes, and each sample takes the one that it is in.
void Plants::stamp_prefab(const Standing& standing, const RowBundles& bundles, Block& block) const {
  const auto& [size, cells, sunk] = standing.plant->prefab;
  const LocalFrame frame = LocalFrame::at(standing.foot);
  const std::array ways = {frame.east, frame.north, -frame.east, -frame.north, frame.east};
  const double cell = lattice_.cell_size();
  // On a whole layer, and with its middle in a cell.
  const double floor = std::floor((glm::length(standing.foot) - plan_.radius) / cell + 0.5) * cell + plan_.radius;
  const Int3 extent(size[0], size[1], size[2]);
  const Vec3 middle = Vec3(Int3(extent.x / 2, extent.y / 2, sunk)) + Vec3(0.5, 0.5, 0);
  bundles.for_each_row_near(standing.bounds, [&, &materials = cells](int y, int z) {
    for (int x = 0; x < block.region.size; ++x) {
      const Vec3 offset = (block.position(block.row(y, z), x) - frame.up * floor) / cell;
      const Vec3 place =
          middle + Vec3(glm::dot(offset, ways[std::size_t(standing.turns)]),
                        glm::dot(offset, ways[std::size_t(standing.turns) + 1]), glm::dot(offset, frame.up));
      const Int3 at(glm::floor(place));
      if (glm::clamp(at, Int3(0), extent - 1) != at) continue;
      const Material material = materials.data()[at.x + extent.x * (at.y + extent.y * at.z)];
      if (material == Material::air) continue;
      block.density[Block::offset(x, y, z)] = 255;
      block.material[Block::offset(x, y, z)] = std::uint8_t(material);
    }
  });
}

}  // namespace terrella::geographic
