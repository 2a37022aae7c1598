#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <terrella/core/math.hpp>
#include <vector>

namespace terrella {

/// The one address of a hexagon or pentagon. Only a GeodesicGrid makes them, so equal columns compare equal.
class Column {
 public:
  static constexpr int north_pole_patch = 10;
  static constexpr int south_pole_patch = 11;

  /// The north pole, which every grid has.
  Column() = default;

  /// 0 to 4 are the northern diamonds and 5 to 9 the southern ones; each pole is a patch of its own.
  int patch() const { return patch_; }
  /// In [0, resolution); 0 at a pole.
  int x() const { return x_; }
  /// In [1, resolution]; 1 at a pole.
  int y() const { return y_; }
  bool is_pole() const { return patch_ >= north_pole_patch; }

  auto operator<=>(const Column&) const = default;

 private:
  friend class GeodesicGrid;
  Column(int patch, int x, int y) : patch_(patch), x_(x), y_(y) {}

  std::int32_t patch_ = north_pole_patch;
  std::int32_t x_ = 0;
  std::int32_t y_ = 1;
};

/// One value for each side or corner of a column, anticlockwise as seen from space: six, or five for a pentagon.
template <typename T>
struct Around {
  std::array<T, 6> values{};
  int count = 0;

  int size() const { return count; }
  const T* begin() const { return values.data(); }
  const T* end() const { return values.data() + count; }
  /// The index wraps around, in both directions.
  const T& operator[](int index) const { return values[static_cast<std::size_t>((index % count + count) % count)]; }
};

/// A column and the neighbour that one faces from it.
struct Heading {
  Column column;
  int side = 0;  ///< An index into `neighbours(column)`.
  /// A pentagon has no side straight ahead, so a walk bears left and right by turns. This is the next turn.
  bool bear_left = true;

  bool operator==(const Heading&) const = default;
};

/// A unit sphere tiled with 10n² + 2 columns: twelve pentagons, and hexagons whose areas differ by at most 1.10×.
///
/// The icosahedron is cut into ten diamonds of n × n columns. Each owns its two eastern edges, but not its northern or
/// southern tip:
///
///                  (0,0)                 N     N     N     N     N
///               x  /   \  y             / \   / \   / \   / \   / \          longitude 0 is the western
///                 /     \              < 0 > < 1 > < 2 > < 3 > < 4 >         corner of patch 0
///           (n,0) ------- (0,n)         \ / \ / \ / \ / \ / \ / \ / \        .
///                 \     /                  < 5 > < 6 > < 7 > < 8 > < 9 >
///                  \   /                    \ /   \ /   \ /   \ /   \ /
///                  (n,n)                     S     S     S     S     S
///
/// A grid is immutable, cheap to copy and safe to use from any thread. Its results are the same on every platform.
/// Columns belong to the grid, or to a grid of the same resolution, that made them.
class GeodesicGrid {
 public:
  static constexpr int max_resolution = 1 << 28;
  /// The steps in (x, y) to a column's neighbours, anticlockwise. A pentagon lacks the third.
  static constexpr std::array<std::array<int, 2>, 6> offsets = {{{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};

  /// Throws UsageError unless the resolution is from 2 to `max_resolution`.
  explicit GeodesicGrid(int resolution);

  /// The grid, of a resolution that is a power of two and at least 16, whose spacing is nearest to an angle in radians.
  static GeodesicGrid with_spacing(double angle);

  int resolution() const { return n_; }
  std::int64_t column_count() const { return 10 * std::int64_t{n_} * n_ + 2; }
  /// The mean angle between neighbours, in radians.
  double spacing() const;

  /// The column at (x, y) in a patch. Up to two steps past a diamond's edges, it is that of the patch beyond.
  /// Throws UsageError further out, or for an unknown patch. For a pole's patch, x and y are ignored.
  Column column(int patch, int x, int y) const;
  /// The column whose outline holds a direction, of any length. Throws UsageError if it is zero or not finite.
  Column column_at(const Vec3& direction) const;

  /// A unit vector. The column (2x, 2y) of a grid twice as fine has the same centre.
  Vec3 centre(Column column) const;
  /// Unit vectors. Corner i lies between neighbours i and i + 1, and all three columns give it the same bits.
  Around<Vec3> outline(Column column) const;
  /// The corner where three columns meet, from their centres in any order.
  static Vec3 corner(const Vec3& a, const Vec3& b, const Vec3& c) { return glm::normalize(a + b + c); }

  bool is_pentagon(Column column) const { return column.is_pole() || (column.x_ == 0 && column.y_ == n_); }
  Around<Column> neighbours(Column column) const;

  /// Moves to the column ahead, and faces away from the one left behind.
  Heading step(Heading heading) const;
  /// Moves to the column behind, and faces the one left behind.
  Heading step_back(Heading heading) const;
  /// Turns left by so many sides; right if negative.
  Heading turn(Heading heading, int sides) const;

  /// Every column exactly `steps` away, once each and in no stated order.
  std::vector<Column> ring(Column middle, int steps) const;
  /// Every column at most `steps` away, once each, nearest rings first.
  std::vector<Column> disk(Column middle, int steps) const;

 private:
  Column resolve(int patch, int x, int y) const;
  Heading cross(Heading heading) const;
  Heading about_face(Heading heading) const;

  int n_;
};

}  // namespace terrella

/// \cond
template <>
struct std::hash<terrella::Column> {
  std::size_t operator()(const terrella::Column& column) const noexcept {
    return (static_cast<std::size_t>(column.x()) * 0x10000019U + static_cast<std::size_t>(column.y())) * 13 +
           static_cast<std::size_t>(column.patch());
  }
};
/// \endcond
