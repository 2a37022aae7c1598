#include "voxel/terrain/terrain_reader.hpp"

#include "base/bits.hpp"

namespace terrella {

constexpr std::size_t remembered_bounds = 2048;

void TerrainReader::read(const Cell& first, std::span<Voxel> voxels) {
  for (Cell cell = first; !voxels.empty();) {
    const auto count = std::min(voxels.size(), std::size_t(chunk_size - (cell.at.x & (chunk_size - 1))));
    const Chunk::RowCells row = chunk(cell.chunk()).row(cell.index());
    for (std::size_t i = 0; i < count; ++i) voxels[i] = row[std::size_t(cell.index()) % chunk_size + i];
    voxels = voxels.subspan(count);
    cell.at.x += int(count);
  }
}

std::optional<unsigned> TerrainReader::children_if_edited(const ChunkKey& key) {
  EditTree::Known known = edit_tree().peek(key);
  if (!known.children && ask_for_record(key)) known = edit_tree().peek(key);
  return known.record != nullptr || known.to_load ? known.children : std::nullopt;
}

// A few chunks that hold a whole sphere between them: one and its neighbours, at the finest level where they will do.
std::vector<ChunkKey> TerrainReader::chunks_around(const Sphere& sphere) {
  // No chunk is narrower than half its nominal width.
  const auto is_too_small = [&](int level) { return lattice().spacing(level) * chunk_size < 2.5 * sphere.radius; };
  ChunkKey middle = lattice().cell_at(sphere.centre).chunk();
  while (middle.level < lattice().root_level() && is_too_small(middle.level)) middle = middle.parent();
  if (middle.level == lattice().root_level() || !lattice().contains(middle)) return edit_tree().roots();
  const std::vector<Neighbour> neighbours = lattice().neighbours(middle);
  std::vector<ChunkKey> keys(neighbours.size() + 1, middle);
  std::ranges::transform(neighbours, keys.begin(), &Neighbour::key);
  return keys;
}

Sphere TerrainReader::bounds_of(const ChunkKey& key) {
  if (bounds_.empty()) return lattice().bounds(key);
  auto& known = bounds_[absl::Hash<ChunkKey>()(key) % remembered_bounds];
  if (known.first != key) known = {key, lattice().bounds(key)};
  return known.second;
}

bool TerrainReader::any_edit_within(const Sphere& sphere) {
  if (edit_tree().roots().empty()) return false;
  for (std::vector<ChunkKey> unvisited = chunks_around(sphere); !unvisited.empty();) {
    const ChunkKey key = unvisited.back();
    unvisited.pop_back();
    const std::optional<unsigned> children = children_if_edited(key);
    if (!children) continue;
    const Sphere bounds = bounds_of(key);
    if (!bounds.touches(sphere)) continue;
    // Stopping at chunks much smaller than the sphere keeps the cost the same however many edits there are.
    if (key.level == 0 || bounds.radius < sphere.radius / 2) return true;
    for (int octant = 0; octant < 8; ++octant) {
      if (has_octant(*children, octant)) unvisited.push_back(key.child(octant));
    }
  }
  return false;
}

double TerrainReader::top_towards(const Vec3& direction) {
  const double fringe = 4 * lattice().cell_size();
  double top = 0;
  if (generator().has_ground()) {
    const double slope = generator().max_slope_near(direction, 2 * fringe);
    top = planet().radius + generator().tallest() + fringe +
          std::min(generator().height_at(direction) + slope * 2 * lattice().cell_size(), generator().highest());
  }
  // One search passes through much the same chunks as the last.
  bounds_.resize(remembered_bounds);
  for (std::vector<ChunkKey> unvisited = edit_tree().roots(); !unvisited.empty();) {
    const ChunkKey key = unvisited.back();
    unvisited.pop_back();
    const Sphere bounds = bounds_of(key);
    const double along = glm::dot(bounds.centre, direction);
    if (bounds.distance_to(direction * std::max(along, top)) > fringe) continue;
    if (key.level == 0) top = std::max(top, along + bounds.radius + fringe);
    const unsigned children = key.level > 0 ? children_if_edited(key).value_or(0) : 0;
    for_each_bit(children, [&](int octant) { unvisited.push_back(key.child(octant)); });
  }
  return top;
}

double TerrainReader::clearance(const Vec3& point, double limit) {
  const double fringe = 4 * lattice().cell_size();
  double clear = limit;
  if (generator().has_ground()) {
    const double altitude = glm::length(point) - planet().radius - generator().tallest() - fringe;
    double natural = altitude - generator().highest();
    if (natural < limit) {
      natural =
          std::max(natural, (altitude - generator().height_at(up_at(point))) / (1 + 1.3 * generator().max_slope()));
    }
    clear = std::min(clear, natural);
  }
  while (clear > 0 && any_edit_within({point, clear + fringe})) clear = clear > fringe ? clear / 4 : 0;
  return std::max(clear, 0.0);
}

}  // namespace terrella
