#include "voxel/generator.hpp"

#include <algorithm>

namespace terrella {

void Generator::generate(const Region& region, Block& block) const {
  lattice_.lay_out(region, block);
  fill(block);
  lattice_.conform(block, has_ground() && traits_.has_floor);
}

Chunk Generator::generate_chunk(const ChunkKey& key) const {
  if (!lattice_.contains(key) || classify(key) == Filling::air) return {};
  Block block;
  generate({key.patch, 0, key.index() * chunk_size, chunk_size}, block);
  return lattice_.chunk_in(block, key);
}

void Generator::sample_heights(std::span<const Vec3> directions, double spacing, std::span<float> heights) const {
  std::vector<Surface> ground(directions.size());
  sample(directions, spacing, ground);
  std::ranges::transform(ground, heights.begin(), [](const Surface& surface) { return float(surface.height); });
}

float Generator::height_at(const Vec3& direction) const {
  float height = 0;
  sample_heights({&direction, 1}, 0, {&height, 1});
  return height;
}

bool Generator::is_sea(const Vec3& point) const {
  return has_sea() && glm::length(point) < radius() && height_at(up_at(point)) < traits_.shore_height;
}

double Generator::sinking_at(double level) const {
  constexpr double least = 0.03;
  const double of_sea = has_sea() ? -sea_surface_altitude() / lattice_.cell_size() : least;
  return std::lerp(least, of_sea, ramp(1.0, 0.1, std::abs(level)));
}

void Generator::liquids_at(std::span<const Vec3> /*points*/, int /*level*/, std::span<NaturalLiquid> liquids) const {
  std::ranges::fill(liquids, NaturalLiquid());
}

NaturalLiquid Generator::liquid_over(const Vec3& point) const {
  const double altitude = glm::length(point) - radius();
  NaturalLiquid liquid;
  if (traits_.has_liquids && altitude < highest()) liquids_at({&point, 1}, 0, {&liquid, 1});
  return liquid.level > altitude ? liquid : NaturalLiquid();
}

LatLon spiral_place(int index, int count, double band) {
  const double sine = (2 * (index + 0.5) / count - 1) * band;
  return {degrees(std::asin(sine)), std::fmod(index * 360 / std::numbers::phi, 360) - 180};
}

Spawn Generator::find_spawn() const {
  constexpr int tries = 20'000;
  // From the equator northward, and then up from the south pole.
  for (int i = 0; has_sea() && i < tries; ++i) {
    const LatLon place = spiral_place((i + tries / 2) % tries, tries, 1);
    if (height_at(direction_of(place)) > traits_.shore_height + 1) return {place};
  }
  return {};
}

// Cells are kept exactly, density and all, for four cells from a surface; a coarse level needs only its signs.
double Generator::fringe(int level) const { return 4.5 * lattice_.cell_size() + lattice_.spacing(level) / 8; }

double Generator::headroom(int level) const { return std::max(has_props() ? tallest() : 0.0, fringe(level)); }

Filling Generator::classify_with(const ChunkKey& key, Room room) const {
  const auto [above, below] = margins(key);
  return above > headroom(key.level) + room.above                      ? Filling::air
         : below > traits_.cave_depth + fringe(key.level) + room.below ? Filling::rock
         : below > fringe(key.level)                                   ? Filling::buried
                                                                       : Filling::mixed;
}

// The ground is sampled on a 5³ lattice over the chunk. Between those points it strays by no more than its slope
// allows, at this level or any finer one.
Generator::Margins Generator::margins(const ChunkKey& key) const {
  if (!has_ground()) return {HUGE_VAL, -HUGE_VAL};
  const double sea_level = radius();
  const double step = lattice_.spacing(key.level);
  const Sphere sphere = lattice_.bounds(key);
  const double middle = glm::length(sphere.centre);
  const Margins rough = {middle - sphere.radius - sea_level - highest(), sea_level + lowest() - middle - sphere.radius};
  if (rough.above > headroom(key.level) || rough.below > traits_.cave_depth + fringe(key.level)) return rough;

  constexpr int points = 5;
  constexpr int stride = chunk_size / (points - 1);
  const Int3 first = lattice_.mesh_region(key).first + 1;
  std::array<Vec3, points * points * points> directions;
  std::array<double, directions.size()> altitudes{};
  // The points of a column have one ground.
  const bool columns = lattice_.has_plumb_rows();
  std::size_t sampled = 0;
  std::size_t count = 0;
  for_each_row(points, [&](int y, int z) {
    const Row along = lattice_.row(key.patch, key.level, first.y + y * stride, first.z + z * stride);
    for (int x = 0; x < points; ++x, ++count) {
      const Vec3 position = along.origin + along.axis * ((first.x + x * stride) * step);
      if (!columns || x == 0) directions[sampled++] = up_at(position);
      altitudes[count] = glm::length(position) - sea_level;
    }
  });
  std::array<float, directions.size()> heights;
  sample_heights(std::span(directions).first(sampled), step, std::span(heights).first(sampled));

  const double gap = sphere.radius / (points - 1);
  const double nearest = std::max(middle - sphere.radius, gap);
  const double to_sea_level = std::max(1.0, sea_level / nearest);
  // A coarse level's heights are averages over a few of its cells.
  const double slope = max_slope_near(up_at(sphere.centre), (1.1 * sphere.radius + 4 * step) * to_sea_level);
  const bool is_small = key.level > 0 && sphere.radius < 0.1 * sea_level;
  const double stray = std::min(slope, is_small ? traits_.max_bend : HUGE_VAL) * gap * to_sea_level;
  const double bulge = gap * gap / nearest + lattice_.cell_size();
  double above = 1e300;
  double below = 1e300;
  for (std::size_t i = 0; i < count; ++i) {
    const float height = heights[columns ? i / points : i];
    above = std::min(above, altitudes[i] - std::min(height + stray, highest()) - bulge);
    below = std::min(below, std::max(height - stray, lowest()) - altitudes[i] - bulge);
  }
  return {above, below};
}

}  // namespace terrella
