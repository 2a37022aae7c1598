#include "generate/heightmap/flat_sea.hpp"

#include <algorithm>

namespace terrella {
namespace {

// One value that covers this much of the globe is no accident.
constexpr double least_flat_share = 0.05;
constexpr double shelf_slope = 0.5;

// How deep each sample of a sea is, in metres, if its floor falls evenly from the nearest shore.
std::vector<float> shelving_depths(const HeightGrid& grid, std::uint16_t sea, double radius, float deepest) {
  std::vector<float> depths(grid.codes.size());
  std::ranges::transform(grid.codes, depths.begin(), [=](std::uint16_t code) { return code == sea ? deepest : 0; });
  const auto width = std::size_t(grid.width);
  const auto follow = [&depths](std::size_t i, std::size_t from, float fall) {
    depths[i] = std::min(depths[i], depths[from] + fall);
  };
  for (int y = 0; y < grid.height; ++y) {
    const auto fall = float(shelf_slope * radius * grid.girth(y) * 2 * std::numbers::pi / grid.width);
    const std::size_t row = std::size_t(y) * width;
    // Twice round each way, since a row is a circle.
    for (std::size_t x = 1; x < 2 * width; ++x) follow(row + x % width, row + (x - 1) % width, fall);
    for (std::size_t x = 2 * width - 1; x > 0; --x) follow(row + (x - 1) % width, row + x % width, fall);
  }
  const auto fall = float(shelf_slope * radius * grid.row_pitch());
  for (std::size_t i = width; i < depths.size(); ++i) follow(i, i - width, fall);
  for (std::size_t i = depths.size() - 1; i >= width; --i) follow(i - width, i, fall);
  return depths;
}

}  // namespace

bool deepen_flat_sea(std::span<float> samples, const HeightGrid& grid, const MapPlacement& placement,
                     const Planet& planet) {
  const auto [areas, total] = areas_by_code(grid);
  const auto code = std::uint16_t(std::ranges::max_element(areas) - areas.begin());
  if (areas[code] < least_flat_share * total) return false;
  const auto metres = [&placement](float sample) { return sample * placement.height_scale + placement.height_offset; };
  const double floor = metres(samples[std::size_t(std::ranges::find(grid.codes, code) - grid.codes.begin())]);
  const double swimmable = 3 * std::max(planet.cell_size, 1.0);
  const bool has_land = std::ranges::any_of(samples, [&](float sample) { return metres(sample) > 0; });
  if (floor > 0 || floor <= -swimmable || !has_land) return false;

  const double deepest = std::min(5 * swimmable, 0.8 * Heightmap::deepest_share * planet.radius) + floor;
  const std::vector<float> depths = shelving_depths(grid, code, planet.radius, float(std::max(deepest, 0.0)));
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] -= float(depths[i] / placement.height_scale);
  return true;
}

}  // namespace terrella
