#include "physics/ground_shape.hpp"

#include <terrella/core/error.hpp>

namespace terrella {
namespace {

// In cells: the width of a tile, and how far along any axis a triangle reaches from its middle.
constexpr double tile_cells = 3;
constexpr double triangle_reach = 1;

Vec3 normal_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return up_at(glm::cross(b - a, c - a));
}

}  // namespace

GroundShape::GroundShape(TerrainReader& terrain)
    : terrain_(terrain), tile_size_(tile_cells * terrain.lattice().cell_size()) {
  // Bullet takes its "custom" type for a distance field.
  m_shapeType = FAST_CONCAVE_MESH_PROXYTYPE;
}

void GroundShape::fill(Tile& tile, const Int3& at, std::span<const Triangle> triangles) const {
  constexpr double least_bend = 0.003;
  // The two triangles of an edge may differ in their last bits. Its ends never lie as oddly as these steps do.
  const auto end_at = [&](const Vec3& point) {
    const Int3 steps(glm::floor((point / tile_size_ - Vec3(at)) * 9973.0 + 0.37));
    return TileKey{steps.x, steps.y, steps.z};
  };
  absl::flat_hash_map<std::pair<TileKey, TileKey>, const Triangle*> by_edge;
  by_edge.reserve(3 * triangles.size());
  for (const Triangle& triangle : triangles) {
    for (std::size_t i = 0; i < 3; ++i)
      by_edge[{end_at(triangle.corners[i]), end_at(triangle.corners[(i + 1) % 3])}] = &triangle;
  }
  for (const Triangle& triangle : triangles) {
    const auto& [a, b, c] = triangle.corners;
    if (tile_at((a + b + c) / 3.0) != at) continue;
    GroundSurface::Facet facet = {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)), normal_of(triangle),
                                  triangle.corners};
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = triangle.corners[i];
      const Vec3& to = triangle.corners[(i + 1) % 3];
      const auto other = by_edge.find(std::pair(end_at(to), end_at(from)));
      const Vec3 beyond = other != by_edge.end() ? normal_of(*other->second) : facet.normal;
      const double sine = -glm::dot(beyond, glm::cross(facet.normal, up_at(to - from)));
      const float bend = facet.bends[int(i)] = float(sine > 0 && glm::dot(beyond, facet.normal) < 0 ? 1 : sine);
      if (bend > least_bend && end_at(from) < end_at(to))
        tile.surface.ridges.push_back({from, to, {facet.normal, beyond}, bend});
    }
    tile.low = glm::min(tile.low, facet.low);
    tile.high = glm::max(tile.high, facet.high);
    tile.surface.facets.push_back(facet);
  }
}

const GroundShape::Tile& GroundShape::tile(const Int3& at) const {
  const auto [entry, is_new] = tiles_.try_emplace(TileKey{at.x, at.y, at.z});
  Tile& found = entry->second;
  found.is_used = true;
  if (!is_new) return found;
  // It reaches far enough to hold the neighbours of the tile's own.
  const Capsule around = {(Vec3(at) + 0.5) * tile_size_, {}, (0.87 + 0.7 * triangle_reach / tile_cells) * tile_size_};
  std::vector<Triangle> triangles;
  try {
    terrain_.parts().collider().collect_triangles(terrain_, around, triangles);
  } catch (const Error&) {
    fault_ = std::current_exception();
  }
  fill(found, at, triangles);
  return found;
}

// A large box is mostly air, which is passed over.
void GroundShape::for_each_tile(const Int3& first, const Int3& last, absl::FunctionRef<void(const Int3&)> visit) const {
  constexpr double few = 512;
  const Vec3 span(last - first + 1);
  if (span.x * span.y * span.z <= few) return for_each_point(first, last, visit);
  const double radius = (glm::length(span) / 2 + 1) * tile_size_;
  try {
    if (terrain_.clearance((Vec3(first) + span / 2.0) * tile_size_, radius) >= radius) return;
  } catch (const Error&) {
    fault_ = std::current_exception();
    return;
  }
  const int axis = span.x > std::max(span.y, span.z) ? 0 : span.y > span.z ? 1 : 2;
  Int3 end = last;
  Int3 start = first;
  start[axis] += int(span[axis] / 2);
  end[axis] = start[axis] - 1;
  for_each_tile(first, end, visit);
  for_each_tile(start, last, visit);
}

void GroundShape::collect(const Vec3& low, const Vec3& high, GroundSurface& found) const {
  const double margin = triangle_reach * terrain_.lattice().cell_size();
  found.facets.clear();
  found.ridges.clear();
  for_each_tile(tile_at(low - margin), tile_at(high + margin), [&](const Int3& at) {
    const Tile& near = tile(at);
    if (!boxes_meet(near.low, near.high, low, high)) return;
    std::ranges::copy_if(near.surface.facets, std::back_inserter(found.facets), [&](const GroundSurface::Facet& facet) {
      return boxes_meet(facet.low, facet.high, low, high);
    });
    std::ranges::copy_if(near.surface.ridges, std::back_inserter(found.ridges), [&](const GroundSurface::Ridge& ridge) {
      return boxes_meet(glm::min(ridge.from, ridge.to), glm::max(ridge.from, ridge.to), low, high);
    });
  });
}

void GroundShape::processAllTriangles(btTriangleCallback* callback, const btVector3& low, const btVector3& high) const {
  GroundSurface found;
  collect(from_bullet(low), from_bullet(high), found);
  int number = 0;
  for (const GroundSurface::Facet& facet : found.facets) {
    std::array corners = {to_bullet(facet.corners[0]), to_bullet(facet.corners[1]), to_bullet(facet.corners[2])};
    callback->processTriangle(corners.data(), 0, number++);
  }
}

void GroundShape::getAabb(const btTransform& /*transform*/, btVector3& low, btVector3& high) const {
  high = to_bullet(Vec3(terrain_.lattice().ceiling()));
  low = -high;
}

void GroundShape::forget(const Sphere& changed) {
  if (tiles_.empty()) return;
  for_each_point(tile_at(changed.centre - changed.radius), tile_at(changed.centre + changed.radius),
                 [this](const Int3& at) { tiles_.erase(TileKey{at.x, at.y, at.z}); });
}

void GroundShape::tidy() {
  constexpr std::size_t fewest = 8192;
  if (fault_) {
    tiles_.clear();
    std::rethrow_exception(std::exchange(fault_, nullptr));
  }
  if (tiles_.size() <= std::max(next_sweep_, fewest)) return;
  absl::erase_if(tiles_, [](auto& entry) { return !std::exchange(entry.second.is_used, false); });
  next_sweep_ = tiles_.size() + fewest;
}

}  // namespace terrella
