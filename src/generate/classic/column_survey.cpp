// A column has one ground, so the landscape is asked once for each row. Caves are sampled at every fourth layer.

#include <cstring>

#include "generate/classic/survey.hpp"

namespace terrella {
namespace {

void survey_caves(const Landscape& landscape, const Block& block, Survey& survey) {
  constexpr int stride = 4;
  const int size = block.region.size;
  const int skipped = block.region.first.x & (stride - 1);
  const int per_row = (skipped + size + stride - 2) / stride + 1;
  std::vector<Vec3> points(std::size_t(size) * std::size_t(size) * std::size_t(per_row));
  Vec3* point = points.data();
  for_each_row(size, [&](int y, int z) {
    for (int i = 0; i < per_row; ++i) *point++ = block.position(block.row(y, z), i * stride - skipped);
  });
  std::vector<float> caves(points.size() + Block::row_stride);
  landscape.sample_caves(points, caves);
  const float* along = caves.data();
  for_each_row(size, [&](int y, int z) {
    std::array<float, Block::row_stride + stride> row;
    for (std::size_t i = 0; i < row.size() / stride; ++i) {
      for (std::size_t k = 0; k < stride; ++k)
        row[i * stride + k] = along[i] + (along[i + 1] - along[i]) * (float(k) / stride);
    }
    std::memcpy(&survey.cave[Block::offset(0, y, z)], row.data() + skipped, Block::row_stride * sizeof(float));
    along += per_row;
  });
}

}  // namespace

void survey_columns(const Landscape& landscape, const Block& block, Aspects aspects, double sea_level_x,
                    Survey& survey) {
  const Region& region = block.region;
  std::vector<Vec3> directions;
  directions.reserve(std::size_t(region.size) * std::size_t(region.size));
  for_each_row(region.size, [&](int y, int z) { directions.push_back(block.row(y, z).axis); });

  survey.grounds.resize(directions.size());
  landscape.sample(directions, landscape.resolution(block.spacing), survey.grounds, aspects);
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
  survey.sound(landscape, block);
  if (survey.has_caves) survey_caves(landscape, block, survey);
  survey.cover_depth = region.level == 0 ? 1.001F : 2.5F;
}

}  // namespace terrella
