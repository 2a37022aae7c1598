#include "terrain/terrain_kind.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "terrain/props.hpp"

namespace terrella {

std::vector<ChunkKey> TerrainKind::children(const ChunkKey& key) const {
  std::vector<ChunkKey> keys(8);
  for (int octant = 0; octant < 8; ++octant) keys[std::size_t(octant)] = key.child(octant);
  return keys;
}

Sphere TerrainKind::bounds(const ChunkKey& key) const {
  Sphere sphere = bounds(Region{key.patch, key.level, key.index() * chunk_size + lattice_shift_, chunk_size + 1});
  sphere.radius += 1.5 * cell_size_;
  return sphere;
}

Sphere TerrainKind::bounds(const ChunkKey& key, const CellBox& cells) const {
  std::array<Vec3, 8> corners{};
  Sphere sphere;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] =
        centre({key.patch, key.index() * chunk_size + cells.low + (cells.high - cells.low) * corner_of(int(i))});
    sphere.centre += corners[i] / 8.0;
  }
  for (const Vec3& corner : corners) sphere.radius = std::max(sphere.radius, glm::distance(sphere.centre, corner));
  sphere.radius += std::numbers::sqrt3 * cell_size_;
  return sphere;
}

std::vector<ChunkKey> TerrainKind::chunks_within(const Sphere& sphere) const {
  std::vector<ChunkKey> found;
  const ChunkKey start = cell_at(sphere.centre).chunk();
  if (contains(start)) {
    // Spreading out from the middle costs less than coming down through every level of a large planet.
    absl::flat_hash_set<ChunkKey> seen = {start};
    found.push_back(start);
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (const Neighbour& next : neighbours(found[i])) {
        if (seen.insert(next.key).second && bounds(next.key).touches(sphere)) found.push_back(next.key);
      }
    }
    return found;
  }
  for (std::vector<ChunkKey> open = roots(); !open.empty();) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!bounds(key).touches(sphere)) continue;
    if (key.level == 0) {
      found.push_back(key);
    } else {
      std::ranges::copy(children(key), std::back_inserter(open));
    }
  }
  return found;
}

Region TerrainKind::mesh_region(const ChunkKey& key) const {
  return {key.patch, key.level, key.index() * chunk_size + lattice_shift_ - 1, Block::max_size};
}

Region TerrainKind::seam_region(const ChunkKey& key) const {
  return {key.patch, key.level + 1, key.index() * (chunk_size / 2) + lattice_shift_ - 1, chunk_size / 2 + 3};
}

void TerrainKind::lay_out(const Region& region, Block& block) const {
  block.region = region;
  block.spacing = spacing(region.level);
  for_each_row(region.size, [&](int y, int z) {
    block.row(y, z) = row(region.patch, region.level, region.first.y + y, region.first.z + z);
  });
}

Chunk TerrainKind::generate(const ChunkKey& key) const {
  if (!contains(key)) return {};
  const auto [above, below] = margins(key);
  if (above > headroom(0)) return {};
  const bool under_soil = below > fringe(0) + landscape_.deepest_soil();
  const bool over_ground = above > fringe(0);
  const Region region = {key.patch, 0, key.index() * chunk_size, chunk_size};
  if (over_ground && !may_have_props(*this, region)) return {};
  Block block;
  generate(region, block,
           {.height = !under_soil || below < fringe(0) + landscape_.cave_depth(),
            .strata = !over_ground,
            .cover = !under_soil && !over_ground});
  return chunk_in(block, key);
}

Chunk TerrainKind::chunk_in(const Block& block, const ChunkKey& key) const {
  Cells cells{};
  const Int3 size = extent(key);
  const int first = Block::offset(key.index() * chunk_size - block.region.first);
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      std::memcpy(cells.density.data() + cell_index({0, y, z}), &block.density[first + Block::offset(0, y, z)],
                  chunk_size);
      std::memcpy(cells.material.data() + cell_index({0, y, z}), &block.material[first + Block::offset(0, y, z)],
                  chunk_size);
    }
  }
  return Chunk(cells);
}

// Cells are kept exactly, density and all, for four cells from a surface; a coarse level needs only its signs.
double TerrainKind::fringe(int level) const { return 4.5 * cell_size_ + spacing(level) / 8; }

double TerrainKind::headroom(int level) const {
  return std::max(landscape_.has_props() ? Landscape::prop_height : 0.0, fringe(level));
}

Filling TerrainKind::classify(const ChunkKey& key) const {
  const auto [above, below] = margins(key);
  return above > headroom(key.level)                           ? Filling::air
         : below > landscape_.cave_depth() + fringe(key.level) ? Filling::rock
         : below > fringe(key.level)                           ? Filling::buried
                                                               : Filling::mixed;
}

// The landscape is sampled on a 5³ lattice over the chunk. Between those points it strays by no more than its slope
// allows, at this level or any finer one.
TerrainKind::Margins TerrainKind::margins(const ChunkKey& key) const {
  if (!landscape_.has_ground()) return {HUGE_VAL, -HUGE_VAL};
  const double sea_level = planet().radius;
  const double step = spacing(key.level);
  const Sphere sphere = bounds(key);
  const double middle = glm::length(sphere.centre);
  const Margins rough = {middle - sphere.radius - sea_level - landscape_.highest(),
                         sea_level + landscape_.lowest() - middle - sphere.radius};
  if (rough.above > headroom(key.level) || rough.below > landscape_.cave_depth() + fringe(key.level)) return rough;

  constexpr int points = 5;
  constexpr int stride = chunk_size / (points - 1);
  const Int3 first = key.index() * chunk_size + lattice_shift_;
  std::array<Vec3, points * points * points> directions;
  std::array<double, directions.size()> altitudes{};
  // The points of a column have one ground.
  const bool columns = upright_axes() == 1;
  std::size_t sampled = 0;
  std::size_t count = 0;
  for_each_row(points, [&](int y, int z) {
    const Row along = row(key.patch, key.level, first.y + y * stride, first.z + z * stride);
    for (int x = 0; x < points; ++x, ++count) {
      const Vec3 position = along.origin + along.axis * ((first.x + x * stride) * step);
      if (!columns || x == 0) directions[sampled++] = up_at(position);
      altitudes[count] = glm::length(position) - sea_level;
    }
  });
  std::array<Ground, directions.size()> grounds;
  landscape_.sample(std::span(directions).first(sampled), landscape_.resolution(step), grounds,
                    {.strata = false, .cover = false});

  const double gap = sphere.radius / (points - 1);
  const double nearest = std::max(middle - sphere.radius, gap);
  const double to_sea_level = std::max(1.0, sea_level / nearest);
  // A coarse level's heights are averages over a few of its cells.
  const double slope = landscape_.max_slope_near(up_at(sphere.centre), (1.1 * sphere.radius + 4 * step) * to_sea_level);
  const double stray = slope * gap * to_sea_level;
  const double bulge = gap * gap / nearest + cell_size_;
  double above = 1e300;
  double below = 1e300;
  for (std::size_t i = 0; i < count; ++i) {
    const float height = grounds[columns ? i / points : i].height;
    above = std::min(above, altitudes[i] - std::min(height + stray, landscape_.highest()) - bulge);
    below = std::min(below, std::max(height - stray, landscape_.lowest()) - altitudes[i] - bulge);
  }
  return {above, below};
}

}  // namespace terrella
