// A column has one ground, so the landscape is asked once for each row.

#include <cstring>

#include "generate/classic/survey.hpp"

namespace terrella {

void ColumnSurveyor::survey(const Landscape& landscape, const Block& block, double sea_level_x, Survey& survey) const {
  const Region& region = block.region;
  survey.grounds = *grounds_.get({region.patch, region.level, region.first.y, region.first.z, region.size}, [&] {
    std::vector<Vec3> directions;
    directions.reserve(std::size_t(region.size) * std::size_t(region.size));
    for_each_row(region.size, [&](int y, int z) { directions.push_back(block.row(y, z).axis); });
    auto grounds = std::make_shared<std::vector<Ground>>(directions.size());
    landscape.sample(directions, landscape.resolution(block.spacing), *grounds);
    return grounds;
  });
  std::array<float, Block::row_stride> altitudes{};
  for (int x = 0; x < Block::row_stride; ++x)
    altitudes.data()[x] = float((region.first.x + x - sea_level_x) * block.spacing);
  for_each_row(region.size, [&](int y, int z) {
    const int first = Block::offset(0, y, z);
    const auto ground = std::uint16_t(y + z * region.size);
    std::fill_n(&survey.ground[first], Block::row_stride, ground);
    std::fill_n(&survey.height[first], Block::row_stride, survey.grounds[ground].height);
    std::memcpy(&survey.altitude[first], altitudes.data(), sizeof altitudes);
  });
  survey.is_plumb = true;
  survey.sound(landscape, block);
  if (survey.has_caves) landscape.tunnels().sample_rows(block, survey.cave);
  survey.cover_depth = region.level == 0 ? 1.001F : 2.5F;
}

}  // namespace terrella
