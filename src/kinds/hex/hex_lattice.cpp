#include "kinds/hex/hex_lattice.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "kinds/hex/grid/centres.hpp"

namespace terrella {
namespace {

bool is_pole(int patch) { return patch >= Column::north_pole_patch; }

ChunkKey chunk_of(Column column, int level, int x) {
  return ChunkKey::of(column.patch(), level, {x, column.x() >> 4, (column.y() - 1) >> 4});
}

// The chunks around one, in its own layer, itself included.
std::vector<Neighbour> beside(const GeodesicGrid& grid, const ChunkKey& key) {
  std::vector<Neighbour> found;
  const auto add = [&](Column column, int y, int z) {
    const Neighbour next = {chunk_of(column, key.level, key.x), {0, y, z}};
    const auto same = [&next](const Neighbour& other) { return other.key == next.key && other.side == next.side; };
    if (std::ranges::none_of(found, same)) found.push_back(next);
  };
  if (is_pole(key.patch)) {
    const Column pole = grid.column(key.patch, 0, 0);
    add(pole, 0, 0);
    for (const Column next : grid.neighbours(pole)) add(next, 0, 0);
    return found;
  }

  for (int z = -1; z <= 1; ++z) {
    for (int y = -1; y <= 1; ++y) {
      if (std::min(key.y + y, key.z + z) >= 0 && std::max(key.y + y, key.z + z) < grid.resolution() / chunk_size) {
        found.push_back({ChunkKey::of(key.patch, key.level, key.index() + Int3(0, y, z)), {0, y, z}});
      } else if (y == 0 || z == 0) {
        // The middle of an edge leads straight to the chunk across it, whichever way the seam turns.
        add(grid.column(key.patch, key.y * chunk_size + 8 + 9 * y, key.z * chunk_size + 8 + 9 * z), y, z);
      } else {
        // At a corner, whatever lies within three steps meets this chunk: four chunks, or three or five, or a pole.
        const Column corner = grid.column(key.patch, key.y * chunk_size + 8 + 8 * y, key.z * chunk_size + 8 + 8 * z);
        for (const Column near : grid.disk(corner, 2)) add(near, y, z);
      }
    }
  }
  return found;
}

}  // namespace

HexLattice::HexLattice(const Planet& planet)
    : HexLattice(planet, GeodesicGrid::with_spacing(planet.cell_size / planet.radius)) {}

HexLattice::HexLattice(const Planet& planet, const GeodesicGrid& grid)
    : Lattice({.has_cell_faces = true, .steps_up = true, .has_plumb_rows = true}, planet.radius,
              grid.spacing() * planet.radius, std::countr_zero(unsigned(grid.resolution() / chunk_size)), {0, 0, -1}),
      grid_(grid),
      floor_(planet.radius - grid.resolution() * 0.25 * cell_size()) {}

// A pole has a mesh only as a prism, so it enters the tree at level 0, under the first diamond that touches it.
std::vector<ChunkKey> HexLattice::roots() const {
  std::vector<ChunkKey> keys(root_level() == 0 ? 12 : 10);
  for (std::size_t patch = 0; patch < keys.size(); ++patch)
    keys[patch] = ChunkKey::of(int(patch), root_level(), Int3(0));
  return keys;
}

std::vector<ChunkKey> HexLattice::core_roots() const {
  std::vector<ChunkKey> keys = roots();
  for (ChunkKey& key : keys) key.x = -1;
  return keys;
}

std::vector<ChunkKey> HexLattice::children(const ChunkKey& key) const {
  std::vector<ChunkKey> keys = Lattice::children(key);
  const int last = grid_.resolution() / (2 * chunk_size) - 1;
  const bool north = key.patch == 0 && key.y == 0 && key.z == 0;
  const bool south = key.patch == 5 && key.y == last && key.z == last;
  if (key.level == 1 && (north || south)) {
    for (const int x : {2 * key.x, 2 * key.x + 1}) {
      keys.push_back(ChunkKey::of(north ? Column::north_pole_patch : Column::south_pole_patch, 0, {x, 0, 0}));
    }
  }
  return keys;
}

bool HexLattice::contains(const ChunkKey& key) const {
  if (key.level > root_level() || key.patch > Column::south_pole_patch) return false;
  const int layers = 1 << (root_level() - key.level);
  return std::min({key.x, key.y, key.z}) >= 0 && key.x < layers &&
         std::max(key.y, key.z) < (is_pole(key.patch) ? 1 : layers);
}

bool HexLattice::is_inland(const ChunkKey& key) const {
  return std::min(key.y, key.z) > 0 && std::max(key.y, key.z) < (1 << (root_level() - key.level)) - 1;
}

Int3 HexLattice::extent(const ChunkKey& key) const {
  return is_pole(key.patch) ? Int3(chunk_size, 1, 1) : Int3(chunk_size);
}

std::vector<Neighbour> HexLattice::neighbours(const ChunkKey& key) const {
  std::vector<Neighbour> around;
  around.reserve(26);
  const int layers = 1 << (root_level() - key.level);
  const auto add_column = [&](Neighbour next) {
    for (next.side.x = -1; next.side.x <= 1; ++next.side.x) {
      next.key.x = key.x + next.side.x;
      if (next.key != key && next.key.x >= 0 && next.key.x < layers) around.push_back(next);
    }
  };
  if (is_inland(key)) {
    for_each_row(3, [&](int y, int z) {
      const Int3 side(0, y - 1, z - 1);
      add_column({ChunkKey::of(key.patch, key.level, key.index() + side), side});
    });
  } else {
    std::ranges::for_each(beside(grid_at(key.level), key), add_column);
  }
  return around;
}

Row HexLattice::row(int patch, int level, int y, int z) const {
  const GeodesicGrid grid = grid_at(level);
  Column found = grid.column(patch, y, z + 1);
  if (is_pole(patch)) {
    // A pole's neighbours are laid out as a pentagon's are, without the third offset.
    const auto& offsets = GeodesicGrid::offsets;
    const auto slot = int(std::ranges::find(offsets, std::array{y, z}) - offsets.begin());
    if (slot < 6) found = grid.neighbours(found)[slot > 2 ? slot - 1 : slot];
  }
  const Vec3 up = grid.centre(found);
  return {found.patch(), found.x(), found.y() - 1, up * layer_radius(level == 0 ? 0.5 : 0), up};
}

void HexLattice::lay_out(const Region& region, Block& block) const {
  const GeodesicGrid grid = grid_at(region.level);
  const Int3& first = region.first;
  if (is_pole(region.patch) || std::min(first.y, first.z) < 0 ||
      std::max(first.y, first.z) + region.size > grid.resolution())
    return Lattice::lay_out(region, block);
  block.region = region;
  block.spacing = spacing(region.level);
  const double base = layer_radius(region.level == 0 ? 0.5 : 0);
  std::array<Vec3, Block::max_size> room;
  const std::span ups(room.data(), std::size_t(region.size));
  for (int z = 0; z < region.size; ++z) {
    centres_from(grid, grid.column(region.patch, first.y, first.z + z + 1), ups);
    for (int y = 0; y < region.size; ++y)
      block.row(y, z) = {region.patch, first.y + y, first.z + z, ups.data()[y] * base, ups.data()[y]};
  }
}

void HexLattice::conform(Block& block, bool has_ground) const {
  const Region& region = block.region;
  const int bedrock = has_ground ? std::clamp(1 - region.first.x, 0, region.size) : 0;
  const int top = std::clamp((layer_count() >> region.level) - region.first.x, 0, region.size);
  for_each_row(bedrock > 0 || top < region.size ? region.size : 0, [&](int y, int z) {
    const int first = Block::offset(0, y, z);
    std::fill_n(&block.density[first], bedrock, 255);
    std::fill_n(&block.material[first], bedrock, std::uint8_t(Material::bedrock));
    std::fill_n(&block.density[first + top], region.size - top, 0);
    std::fill_n(&block.material[first + top], region.size - top, 0);
  });
  if (region.level == 0) {
    for (std::uint8_t& density : block.density) density = is_solid(density) ? 255 : 0;
  }
}

Sphere HexLattice::bounds(const Region& region) const {
  const int span = region.size - 1;
  const auto at = [&](int y, int z) { return row(region.patch, region.level, region.first.y + y, region.first.z + z); };
  const double low = region.first.x * spacing(region.level);
  const double high = low + span * spacing(region.level);
  const Row middle = at(span / 2, span / 2);
  Sphere sphere = {middle.origin + middle.axis * ((low + high) / 2), 0};
  for (const Row& corner : {at(0, 0), at(0, span), at(span, 0), at(span, span)}) {
    for (const double along : {low, high}) {
      sphere.radius = std::max(sphere.radius, glm::distance(sphere.centre, corner.origin + corner.axis * along));
    }
  }
  return sphere;
}

Cell HexLattice::cell_at(const Vec3& position) const {
  const double layer = std::floor((glm::length(position) - floor_) / cell_size());
  return cell(grid_.column_at(up_at(position)), int(std::min(layer, 2e9)));
}

Vec3 HexLattice::centre(const Cell& cell) const { return grid_.centre(column(cell)) * layer_radius(cell.at.x + 0.5); }

absl::InlinedVector<Cell, 6> HexLattice::cells_beside(const Cell& cell) const {
  absl::InlinedVector<Cell, 6> cells;
  for (const Column next : grid_.neighbours(column(cell))) cells.push_back(HexLattice::cell(next, cell.at.x));
  return cells;
}

// The column's solid angle, as a fan of triangles (Van Oosterom and Strackee, 1983).
double HexLattice::volume_by_row(const Cell& cell) const {
  const Around<Vec3> corners = grid_.outline(column(cell));
  double angle = 0;
  for (int i = 2; i < corners.size(); ++i) {
    const auto& [a, b, c] = std::tie(corners[0], corners[i - 1], corners[i]);
    angle +=
        2 * std::atan2(glm::dot(a, glm::cross(b - a, c - a)), 1 + glm::dot(a, b) + glm::dot(b, c) + glm::dot(c, a));
  }
  return angle;
}

// A third of the difference of two cubes, in a form that keeps its precision on a large planet.
double HexLattice::volume_by_x(int x) const {
  const double low = layer_radius(x);
  const double high = layer_radius(x + 1);
  return cell_size() * (low * low + low * high + high * high) / 3;
}

std::vector<std::array<Vec3, 2>> HexLattice::edges(const Cell& cell) const {
  const Around<Vec3> corners = grid_.outline(column(cell));
  const double low = layer_radius(cell.at.x);
  const double high = layer_radius(cell.at.x + 1);
  std::vector<std::array<Vec3, 2>> lines;
  for (int i = 0; i < corners.size(); ++i) {
    lines.push_back({corners[i] * low, corners[i + 1] * low});
    lines.push_back({corners[i] * high, corners[i + 1] * high});
    lines.push_back({corners[i] * low, corners[i] * high});
  }
  return lines;
}

std::optional<CellRange> HexLattice::cells_within(const Sphere& sphere) const {
  const double distance = glm::length(sphere.centre);
  if (distance - sphere.radius < floor_ / 2 || distance > 2 * radius()) return std::nullopt;
  const Cell middle = cell_at(sphere.centre);
  // In spacings. The sphere's centre is at most two thirds of a ring from that of its own column.
  constexpr double narrowest_ring = 0.7;
  const double rings = sphere.radius / (distance - sphere.radius) / grid_.spacing() / narrowest_ring + 0.7;
  const Int3 half(int(sphere.radius / cell_size() + 0.501), int(rings), int(rings));
  const CellRange range = {middle.patch, middle.at - half, middle.at + half};
  if (is_pole(middle.patch) || std::min(range.low.y, range.low.z) < 1 ||
      std::max(range.high.y, range.high.z) >= grid_.resolution() - 1)
    return std::nullopt;
  return range;
}

}  // namespace terrella
