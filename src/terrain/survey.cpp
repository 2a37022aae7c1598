#include "terrain/survey.hpp"

namespace terrella {
namespace {

// Density stops changing this many samples from a surface.
constexpr float density_range = 128 / density_per_cell;

}  // namespace

bool Survey::reaches(const Block& block, float shallowest, float deepest) const {
  const int size = block.region.size;
  for (int z = 0; z < size; ++z) {
    int found = 0;
    for (int y = 0; y < size; ++y) {
      const int first = Block::offset(0, y, z);
      for (int i = first; i < first + size; ++i) found |= int(depth(i) > shallowest) & int(depth(i) < deepest);
    }
    if (found != 0) return true;
  }
  return false;
}

bool Survey::needs_caves(const Landscape& landscape, const Block& block) const {
  if (landscape.cave_depth() == 0 || block.spacing > Landscape::max_cave_spacing) return false;
  const float range = (density_range + 1) * float(block.spacing);
  return reaches(block, -range, float(landscape.cave_depth()) + range);
}

void fill_block(const Landscape& landscape, const Survey& survey, Block& block) {
  const int size = block.region.size;
  const auto spacing = float(block.spacing);
  const float per_metre = 1 / spacing;
  const float cover = spacing * survey.cover_depth;
  for_each_row(size, [&](int y, int z) {
    const int first = Block::offset(0, y, z);
    // Local copies, of a whole stride, let the compiler vectorise without fear of aliasing or a remainder.
    std::array<float, Block::row_stride> solidity{};
    std::array<std::uint8_t, Block::row_stride> density{};
    std::array<std::int8_t, Block::row_stride> shore{};
    for (int x = 0; x < Block::row_stride; ++x) solidity.data()[x] = survey.depth(first + x);
    if (survey.has_caves) {
      for (int x = 0; x < Block::row_stride; ++x) {
        float& depth = solidity.data()[x];
        depth = std::min(depth, landscape.limit_cave(survey.cave[first + x], depth, survey.height[first + x]));
      }
    }
    for (int x = 0; x < Block::row_stride; ++x) {
      density.data()[x] = encode_density(solidity.data()[x] * per_metre);
      shore.data()[x] = landscape.encode_shore(survey.height[first + x]);
    }
    std::ranges::copy(density, &block.density[first]);
    std::ranges::copy(shore, &block.shore[first]);
    for (int i = first; i < first + size; ++i) {
      block.material[i] =
          std::uint8_t(is_solid(block.density[i]) ? landscape.material(survey.grounds[survey.ground[i]],
                                                                       survey.depth(i), survey.altitude[i], cover)
                                                  : Material::air);
    }
  });
}

}  // namespace terrella
