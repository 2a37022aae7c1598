#include "ui/play/ghost_mesh.hpp"

#include <absl/container/flat_hash_set.h>

#include <glm/mat3x3.hpp>

#include "base/geometry.hpp"
#include "kinds/hex/hex_lattice.hpp"

namespace terrella {
namespace {

// The polygon is convex, and faces away from a point that is inside the solid.
void add_polygon(GhostMesh& mesh, const std::vector<Vec3>& corners, const Vec3& inside, bool with_edges) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (with_edges) mesh.edges.push_back({corners[i], corners[(i + 1) % corners.size()]});
    if (i < 2) continue;
    const Vec3 normal = up_at(glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]));
    mesh.faces.push_back(
        {{corners[0], corners[i - 1], corners[i]}, glm::dot(normal, corners[0] - inside) > 0 ? normal : -normal});
  }
}

GhostMesh ghost_of_prisms(const HexLattice& lattice, const Edit& edit) {
  constexpr std::size_t most_with_edges = 400;
  absl::flat_hash_set<std::tuple<int, int, int, int>> changed;
  for (const auto& [key, writes] : edit.chunks) {
    for (const CellWrite& write : writes) {
      const Int3 at = key.index() * chunk_size + cell_local(write.index);
      changed.emplace(key.patch, at.x, at.y, at.z);
    }
  }
  const auto is_left = [&changed](const Cell& cell) {
    return !changed.contains({cell.patch, cell.at.x, cell.at.y, cell.at.z});
  };
  GhostMesh mesh;
  const bool with_edges = changed.size() <= most_with_edges;
  for (const auto& [patch, layer, y, z] : changed) {
    const Cell cell = {patch, {layer, y, z}};
    const auto beside = lattice.cells_beside(cell);
    const std::array is_bare = {is_left({patch, {layer - 1, y, z}}), is_left({patch, {layer + 1, y, z}})};
    if (!is_bare[0] && !is_bare[1] && std::ranges::none_of(beside, is_left)) continue;
    const Around<Vec3> outline = lattice.grid().outline(lattice.column(cell));
    const std::array radii = {lattice.layer_radius(layer), lattice.layer_radius(layer + 1)};
    const Vec3 centre = lattice.centre(cell);
    for (std::size_t end = 0; end < 2; ++end) {
      std::vector<Vec3> cap(outline.begin(), outline.end());
      for (Vec3& corner : cap) corner *= radii[end];
      if (is_bare[end]) add_polygon(mesh, cap, centre, with_edges);
    }
    for (int side = 0; side < outline.size(); ++side) {
      const auto& [from, to] = std::tie(outline[side - 1], outline[side]);
      if (is_left(beside[std::size_t(side)]))
        add_polygon(mesh, {from * radii[0], to * radii[0], to * radii[1], from * radii[1]}, centre, with_edges);
    }
  }
  return mesh;
}

// Builds solids in coordinates that run from -1 to 1 across a brush.
class ShapeGhost {
 public:
  explicit ShapeGhost(const Brush& brush) : shape_(brush) {}

  // An outline in the plane of two axes, drawn out along the third.
  void add_prism(const std::vector<glm::dvec2>& outline, int axis) {
    const auto at = [axis](const glm::dvec2& point, double along) {
      Vec3 corner(along);
      corner[(axis + 1) % 3] = point.x;
      corner[(axis + 2) % 3] = point.y;
      return corner;
    };
    glm::dvec2 middle(0);
    for (const glm::dvec2& point : outline) middle += point / double(outline.size());
    for (const double end : {-1.0, 1.0}) {
      std::vector<Vec3> cap(outline.size());
      std::ranges::transform(outline, cap.begin(), [&](const glm::dvec2& point) { return at(point, end); });
      add(cap, at(middle, 0), true);
    }
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const auto& [from, to] = std::tie(outline[i], outline[(i + 1) % outline.size()]);
      add({at(from, -1), at(to, -1), at(to, 1), at(from, 1)}, at(middle, 0), outline.size() <= 4);
    }
  }

  void add_ball() {
    const auto at = [](int ring, int slice) {
      const Vec3 direction = direction_of({90.0 - 15 * ring, 15.0 * slice});
      return Vec3(direction.z, direction.x, direction.y);
    };
    for_each_point({0, 0, 0}, {11, 23, 0}, [&](const Int3& quad) {
      add({at(quad.x, quad.y), at(quad.x + 1, quad.y), at(quad.x + 1, quad.y + 1), at(quad.x, quad.y + 1)}, {}, false);
    });
  }

  // A game's own shape is known only by its distances, so it is made of small cubes.
  void add_samples() {
    constexpr int cubes = 20;
    const auto middle = [](const Int3& cube) { return (Vec3(cube) + 0.5) * (2.0 / cubes) - 1.0; };
    const auto is_in = [&](const Int3& cube) { return shape_.distance(middle(cube) * shape_.half()) < 0; };
    for_each_point(Int3(-1), Int3(cubes - 1), [&](const Int3& cube) {
      const bool is_inside = is_in(cube);
      for (int axis = 0; axis < 3; ++axis) {
        const glm::dmat3 steps(1.0 / cubes);
        const Int3 next = cube + Int3(glm::dmat3(1)[axis]);
        if (is_in(next) == is_inside) continue;
        const Vec3 face = middle(cube) + steps[axis];
        const auto& [u, v] = std::tie(steps[(axis + 1) % 3], steps[(axis + 2) % 3]);
        add({face - u - v, face + u - v, face + u + v, face - u + v}, middle(is_inside ? cube : next), false);
      }
    });
  }

  GhostMesh take() { return std::move(mesh_); }

 private:
  void add(std::vector<Vec3> corners, const Vec3& inside, bool with_edges) {
    for (Vec3& corner : corners) corner = shape_.to_world(corner * shape_.half());
    add_polygon(mesh_, corners, shape_.to_world(inside * shape_.half()), with_edges);
  }

  BrushShape shape_;
  GhostMesh mesh_;
};

}  // namespace

GhostMesh GhostMesh::of(Terrain& terrain, const Brush& brush) {
  if (const HexLattice* prisms = terrain.lattice().columns()) return ghost_of_prisms(*prisms, resolve(terrain, brush));
  ShapeGhost ghost(brush);
  if (brush.outline) {
    ghost.add_samples();
  } else if (brush.shape == Shape::box) {
    ghost.add_prism({{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 2);
  } else if (brush.shape == Shape::ramp) {
    ghost.add_prism({{-1, -1}, {1, -1}, {1, 1}}, 0);
  } else if (brush.shape == Shape::cylinder) {
    std::vector<glm::dvec2> circle;
    for (int angle = 0; angle < 360; angle += 15)
      circle.emplace_back(std::cos(radians(angle)), std::sin(radians(angle)));
    ghost.add_prism(circle, 2);
  } else {
    ghost.add_ball();
  }
  return ghost.take();
}

}  // namespace terrella
