#include "generate/heightmap/heightmap.hpp"

#include <bit>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "generate/heightmap/portable_angles.hpp"

namespace terrella {
namespace {

std::uint64_t hash_with_placement(const HeightGrid& grid, const MapPlacement& placement) {
  validate(placement);
  std::uint64_t hash = grid.hash();
  for (const auto& [name, member] : placement_fields)
    hash = mix(hash, std::bit_cast<std::uint64_t>(placement.*member + 0.0));
  return hash;
}

// The code at or below which a share of the globe's area lies.
double code_above_share(const HeightGrid& grid, double share) {
  const auto [areas, total] = areas_by_code(grid);
  std::size_t code = 0;
  for (double below = areas[0]; below < share * total;) below += areas[++code];
  return double(code);
}

}  // namespace

CodeAreas areas_by_code(const HeightGrid& grid) {
  CodeAreas made = {std::vector<double>(65'536)};
  for (int y = 0; y < grid.height; ++y) {
    const double area = grid.girth(y);
    for (const std::uint16_t code : grid.row(y)) made.areas[code] += area;
    made.total += area * grid.width;
  }
  return made;
}

void validate(const MapPlacement& placement, const ParameterLabel& label) {
  const auto require = [&label](std::string_view name, double value, double low, double high) {
    require_range(label ? label(name) : std::string(name), value, low, high);
  };
  require("height_scale", placement.height_scale, -1e60, 1e60);
  require("height_offset", placement.height_offset, -1e60, 1e60);
  require("left_longitude", placement.left_longitude, -360, 360);
  require("detail", placement.detail, 0, 2);
}

void fit_to_planet(const HeightGrid& grid, const Planet& planet, MapPlacement& placement) {
  const auto [first, last] = std::ranges::minmax(grid.codes);
  const double lowest = grid.base + grid.step * first;
  const double highest = grid.base + grid.step * last;
  double sea_level = lowest < 0 && highest > 0 ? 0 : lowest;
  if (lowest < highest && (lowest >= 0 || highest <= 0)) {
    // Half a step more puts an ocean that the map draws as one flat value under water.
    const double code = has_sea(planet.preset) ? code_above_share(grid, 0.7) + 0.5 : code_above_share(grid, 0.5);
    sea_level = grid.base + grid.step * std::min(code, last - 0.5);
  }
  // A map crowds a whole world's ranges onto a small planet, so there they are kept lower than generated ones.
  const double mountain = mountain_height_for(planet.radius);
  const double peak = mountain * (0.3 + 0.7 * mountain / 8000) * planet.relief;
  placement.height_scale = lowest < highest ? peak / std::max(highest - sea_level, sea_level - lowest) : 1;
  placement.height_offset = -sea_level * placement.height_scale;
}

Heightmap::Heightmap(HeightGrid grid, const MapPlacement& placement, Packed packed)
    : placement_(placement),
      hash_(hash_with_placement(grid, placement)),
      packed_(packed ? std::move(packed) : std::make_shared<const std::vector<std::uint8_t>>(pack_heights(grid))),
      pyramid_(std::move(grid)),
      metres_per_code_(pyramid_.finest().step * placement.height_scale),
      metres_at_zero_(pyramid_.finest().base * placement.height_scale + placement.height_offset) {
  std::uint16_t first = UINT16_MAX;
  std::uint16_t last = 0;
  for (const std::uint16_t code : pyramid_.finest().codes) {
    first = std::min(first, code);
    last = std::max(last, code);
  }
  lowest_ = metres_at_zero_ + std::min(metres_per_code_ * first, metres_per_code_ * last);
  highest_ = metres_at_zero_ + std::max(metres_per_code_ * first, metres_per_code_ * last);
}

MapPoint Heightmap::locate(const Vec3& direction) const {
  using std::numbers::pi;
  const double turns = portable_atan2(direction.x, direction.z) / (2 * pi) - placement_.left_longitude / 360;
  const double from_axis = std::sqrt(direction.x * direction.x + direction.z * direction.z);
  return {turns - std::floor(turns), portable_atan2(from_axis, direction.y) / pi};
}

HeightPyramid::Reading Heightmap::read(MapPoint point, std::size_t level) const {
  const auto [code, roughness] = pyramid_.read(point, level);
  return {metres_at_zero_ + metres_per_code_ * code, std::abs(metres_per_code_) * roughness};
}

double Heightmap::steepest() const { return std::abs(metres_per_code_) * pyramid_.steepest(); }

double Heightmap::steepest_near(const Vec3& direction, double angle) const {
  return std::abs(metres_per_code_) * pyramid_.steepest_near(locate(direction), angle);
}

}  // namespace terrella
