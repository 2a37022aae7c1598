#include "generate/classic/rainfall.hpp"

#include <algorithm>

#include "base/geometry.hpp"

namespace terrella {
namespace {

constexpr int rain_columns = 192;
constexpr int rain_rows = 96;

std::size_t rain_cell(int x, int y) {
  return std::size_t(std::clamp(y, 0, rain_rows - 1) * rain_columns + (x + 2 * rain_columns) % rain_columns);
}

// Rising air waters the equator and the temperate belts, and sinking air dries the subtropics between them.
float belt_wetness(float latitude) {
  return 0.24F - 0.5F * ramp(6.0F, 19.0F, latitude) + 0.24F * ramp(29.0F, 44.0F, latitude) +
         0.2F * ramp(46.0F, 56.0F, latitude);
}

}  // namespace

Rainfall::Rainfall(const Heightmap& map, double mountain) : wetness_(std::size_t{rain_columns} * rain_rows) {
  const std::size_t level = map.level_for(std::numbers::pi / rain_rows);
  std::vector<float> heights(rain_columns);
  for (int y = 0; y < rain_rows; ++y) {
    const double down = (y + 0.5) / rain_rows;
    const auto latitude = float(std::abs(90 - 180 * down));
    for (int x = 0; x < rain_columns; ++x)
      heights[std::size_t(x)] = float(map.read({(x + 0.5) / rain_columns, down}, level).height / mountain);

    // Trade winds blow from the east, and further from the equator most weather comes from the west.
    const float westerly = 0.1F + 0.55F * ramp(30.0F, 42.0F, latitude);
    for (const int heading : {1, -1}) {
      float vapour = 0;
      // The first lap only finds how damp the air is where the second begins.
      for (int step = -rain_columns; step < rain_columns; ++step) {
        const float height = heights[rain_cell(heading * step, 0)];
        vapour = height < 0 ? std::min(vapour + 0.13F, 1.0F) : vapour * (0.93F - 0.4F * ramp(0.05F, 0.5F, height));
        if (step < 0) continue;
        wetness_[rain_cell(heading * step, y)] +=
            (heading > 0 ? westerly : 1 - westerly) * (belt_wetness(latitude) + 0.5F * (vapour - 0.4F));
      }
    }
  }
  for (int pass = 0; pass < 3; ++pass) {
    const std::vector<float> before = wetness_;
    for (int y = 0; y < rain_rows; ++y) {
      for (int x = 0; x < rain_columns; ++x) {
        wetness_[rain_cell(x, y)] =
            (before[rain_cell(x, y - 1)] + before[rain_cell(x, y + 1)]) * 0.25F + before[rain_cell(x, y)] * 0.5F;
      }
    }
  }
}

float Rainfall::at(MapPoint point) const {
  if (wetness_.empty()) return 0;
  const double x = point.across * rain_columns + 0.5;
  const double y = point.down * rain_rows + 0.5;
  const auto right = float(x - int(x));
  const auto below = float(y - int(y));
  const auto in_row = [&](int row) {
    return wetness_[rain_cell(int(x) - 1, row)] * (1 - right) + wetness_[rain_cell(int(x), row)] * right;
  };
  return in_row(int(y) - 1) * (1 - below) + in_row(int(y)) * below;
}

}  // namespace terrella
