#include "generate/classic/classic_generator.hpp"

#include "generate/classic/props.hpp"
#include "generate/heightmap/inset_roofs.hpp"

namespace terrella {

ClassicGenerator::ClassicGenerator(Landscape landscape, const Lattice& lattice)
    : Generator(lattice, {.has_ground = landscape.has_ground(),
                          .has_sea = landscape.has_sea(),
                          .has_air = landscape.has_air(),
                          .has_props = landscape.has_props(),
                          .lowest = landscape.lowest(),
                          .highest = landscape.highest(),
                          .max_slope = landscape.max_slope(),
                          .max_bend = landscape.max_bend(),
                          .mountain_height = landscape.mountain_height(),
                          .cave_depth = landscape.cave_depth(),
                          .cave_spacing = Landscape::max_cave_spacing,
                          .shore_height = landscape.shore(0).margin}),
      landscape_(std::move(landscape)) {}

void ClassicGenerator::fill(Block& block, Aspects aspects) const {
  Survey survey;
  if (lattice().has_plumb_rows()) {
    columns_.survey(landscape_, block, lattice().sea_level_x(block.region.level), survey);
  } else {
    survey_cubes(landscape_, block, aspects, survey);
  }
  if (survey.has_caves)
    roof_tunnels(landscape_.insets(), block, [&survey](int at) { return survey.depth(at); }, survey.cave);
  fill_block(landscape_, survey, block);
  add_props(landscape_, lattice(), survey, block);
}

Chunk ClassicGenerator::generate_chunk(const ChunkKey& key) const {
  if (!lattice().contains(key)) return {};
  const auto [above, below] = margins(key);
  if (above > headroom(0)) return {};
  const bool under_soil = below > fringe(0) + landscape_.deepest_soil();
  const bool over_ground = above > fringe(0);
  const Region region = {key.patch, 0, key.index() * chunk_size, chunk_size};
  if (over_ground && !may_have_props(landscape_, lattice(), region)) return {};
  Block block;
  lattice().lay_out(region, block);
  fill(block, {.height = !under_soil || below < fringe(0) + landscape_.cave_depth(),
               .strata = !over_ground,
               .cover = !under_soil && !over_ground});
  lattice().conform(block, has_ground());
  return lattice().chunk_in(block, key);
}

void ClassicGenerator::sample(std::span<const Vec3> directions, double spacing, std::span<Surface> ground) const {
  std::vector<Ground> found(directions.size());
  landscape_.sample(directions, landscape_.resolution(spacing), found);
  std::ranges::transform(found, ground.begin(), [](const Ground& at) { return Surface{at.height, at.cover, at.soil}; });
}

void ClassicGenerator::sample_heights(std::span<const Vec3> directions, double spacing,
                                      std::span<float> heights) const {
  absl::InlinedVector<Ground, 128> found(directions.size());
  landscape_.sample(directions, landscape_.resolution(spacing), found, {.strata = false, .cover = false});
  std::ranges::transform(found, heights.begin(), &Ground::height);
}

}  // namespace terrella
