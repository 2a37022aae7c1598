// Where columns lie on the sphere. Only +, -, ×, ÷ and square roots are used, so results are bit-exact everywhere.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <terrella/core/error.hpp>

#include "kinds/hex/grid/centres.hpp"

namespace terrella {
namespace {

// Projecting each face straight out leaves hexagons at its middle twice as large as those at its corners. Bending each
// barycentric weight b to b(1 - warp b) first evens them out to 1.05×.
constexpr double warp = 0.225;
// The spacing, at resolution 1, of hexagons that share the sphere's area: sqrt(4π / 10 / (√3 / 2)).
constexpr double unit_spacing = 1.2045910058552547;

struct Face {
  Vec3 tip;  // The diamond's northern or southern corner.
  Vec3 west;
  Vec3 east;
  Vec3 middle;
  std::array<Vec3, 3> dual;  // Dotted with a direction, these give its unnormalised weights.
};

// Faces 2p and 2p + 1 are the northern and southern halves of patch p.
std::array<Face, 20> make_faces() {
  const double root5 = std::sqrt(5.0);
  const double cos36 = std::numbers::phi / 2;
  const double cos72 = cos36 - 0.5;
  const double sin36 = std::sqrt(1 - cos36 * cos36);
  const double sin72 = std::sqrt(1 - cos72 * cos72);
  const std::array<Vec3, 5> upper = {Vec3(0, 1, 2) / root5, Vec3(2 * sin72, 1, 2 * cos72) / root5,
                                     Vec3(2 * sin36, 1, -2 * cos36) / root5, Vec3(-2 * sin36, 1, -2 * cos36) / root5,
                                     Vec3(-2 * sin72, 1, 2 * cos72) / root5};
  const auto lower = [&upper](std::size_t i) { return -upper[(i + 3) % 5]; };
  const auto face = [](const Vec3& tip, const Vec3& west, const Vec3& east) {
    const double volume = glm::dot(tip, glm::cross(west, east));
    return Face{tip,
                west,
                east,
                tip + west + east,
                {glm::cross(west, east) / volume, glm::cross(east, tip) / volume, glm::cross(tip, west) / volume}};
  };
  std::array<Face, 20> faces{};
  for (std::size_t i = 0; i < 5; ++i) {
    const Vec3& next = upper[(i + 1) % 5];
    faces[2 * i] = face({0, 1, 0}, upper[i], next);
    faces[2 * i + 1] = face(lower(i), upper[i], next);
    faces[2 * i + 10] = face(next, lower(i), lower(i + 1));
    faces[2 * i + 11] = face({0, -1, 0}, lower(i), lower(i + 1));
  }
  return faces;
}

const std::array<Face, 20>& icosahedron() {
  static const std::array<Face, 20> faces = make_faces();
  return faces;
}

const Face& face_of(Column column, bool southern) {
  return icosahedron()[2 * std::size_t(column.patch()) + (southern ? 1 : 0)];
}

[[gnu::always_inline]] inline Vec3 centre_in(const Face& face, bool southern, int n, int x, int y) {
  const Vec3 weights = (southern ? Vec3(x + y - n, n - y, n - x) : Vec3(n - x - y, x, y)) * (1.0 / n);
  const Vec3 bent = weights * (1.0 - warp * weights);
  // Rounding to a multiple of 2^-50 makes the sum of three centres exact, whatever their order.
  return (glm::normalize(face.tip * bent.x + face.west * bent.y + face.east * bent.z) + 6.0) - 6.0;
}

// The barycentric weights whose warped values are in the given proportions, by Newton's method on their common scale.
Vec3 unwarp(const Vec3& proportions) {
  const Vec3 shares = proportions / (proportions.x + proportions.y + proportions.z);
  double scale = 1 - warp * glm::dot(shares, shares);
  Vec3 weights{};
  for (int i = 0; i < 4; ++i) {
    const Vec3 roots = glm::sqrt(1.0 - shares * (4 * warp * scale));
    weights = (1.0 - roots) * (0.5 / warp);
    const Vec3 slopes = shares / roots;
    scale -= (weights.x + weights.y + weights.z - 1) / (slopes.x + slopes.y + slopes.z);
  }
  return weights;
}

}  // namespace

GeodesicGrid GeodesicGrid::with_spacing(double angle) {
  int resolution = 16;
  while (resolution < max_resolution && unit_spacing / resolution > angle * std::numbers::sqrt2) resolution *= 2;
  return GeodesicGrid(resolution);
}

double GeodesicGrid::spacing() const { return unit_spacing / n_; }

Vec3 GeodesicGrid::centre(Column column) const {
  if (column.is_pole()) return {0, column.patch_ == Column::north_pole_patch ? 1 : -1, 0};
  const bool southern = column.x_ + column.y_ > n_;
  return centre_in(face_of(column, southern), southern, n_, column.x_, column.y_);
}

void centres_from(const GeodesicGrid& grid, Column first, std::span<Vec3> centres) {
  const int n = grid.resolution();
  const int count = int(centres.size());
  const int northern = std::clamp(n - first.x() - first.y() + 1, 0, count);
  Vec3* const into = centres.data();
  const Face north = face_of(first, false);
  for (int i = 0; i < northern; ++i) into[i] = centre_in(north, false, n, first.x() + i, first.y());
  const Face south = face_of(first, true);
  for (int i = northern; i < count; ++i) into[i] = centre_in(south, true, n, first.x() + i, first.y());
}

Around<Vec3> GeodesicGrid::outline(Column column) const {
  const Vec3 middle = centre(column);
  Around<Vec3> centres;
  for (const Column next : neighbours(column)) centres.values[static_cast<std::size_t>(centres.count++)] = centre(next);
  Around<Vec3> corners = centres;
  for (int i = 0; i < centres.count; ++i) {
    corners.values[static_cast<std::size_t>(i)] = corner(middle, centres[i], centres[i + 1]);
  }
  return corners;
}

Column GeodesicGrid::column_at(const Vec3& direction) const {
  const double size = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  if (!(size > 0) || !std::isfinite(size)) throw UsageError("a direction must be finite and not zero");
  const Vec3 point = glm::normalize(direction / size);

  const std::array<Face, 20>& faces = icosahedron();
  std::size_t nearest = 0;
  double best = 0;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const double closeness = glm::dot(faces[i].middle, point);
    nearest = closeness > best ? i : nearest;
    best = std::max(best, closeness);
  }
  const auto& [to_tip, to_west, to_east] = faces[nearest].dual;
  const Vec3 exact = unwarp({glm::dot(to_tip, point), glm::dot(to_west, point), glm::dot(to_east, point)}) * double(n_);

  // Round to the lattice, and let the weight that moved furthest make up the sum.
  glm::ivec3 whole(exact + 0.5);
  const Vec3 moved = glm::abs(exact - Vec3(whole));
  const int furthest = moved.x > moved.y && moved.x > moved.z ? 0 : moved.y > moved.z ? 1 : 2;
  whole[furthest] += n_ - whole.x - whole.y - whole.z;
  const int patch = static_cast<int>(nearest / 2);
  Column found = nearest % 2 == 0 ? resolve(patch, whole.y, whole.z) : resolve(patch, n_ - whole.z, n_ - whole.y);

  // The lattice's cells and the outlines differ by a sliver, which is wider on the edges of a face. `spread` is 1 on
  // the border of a lattice cell.
  const Vec3 rest = exact - Vec3(whole);
  const double spread = std::max({rest.x, rest.y, rest.z}) - std::min({rest.x, rest.y, rest.z});
  const bool on_edge = std::min({whole.x, whole.y, whole.z}) <= 1;
  if (spread < (on_edge ? 0.5 : 1 - 2.0 / n_ - 1e-4)) return found;
  for (int moves = 0; moves < 3; ++moves) {
    const Around<Vec3> corners = outline(found);
    int worst = -1;
    double least = 0;
    for (int side = 0; side < corners.count; ++side) {
      const Vec3& from = corners[side - 1];
      const double inside = glm::dot(glm::cross(from, corners[side] - from), point - from);
      worst = inside < least ? side : worst;
      least = std::min(least, inside);
    }
    if (worst < 0) break;
    found = neighbours(found)[worst];
  }
  return found;
}

}  // namespace terrella
