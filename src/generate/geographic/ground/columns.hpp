#pragma once

#include <cstring>

#include "base/memo.hpp"
#include "generate/geographic/ground/climate.hpp"

namespace terrella::geographic {

/// All that cells need to know of the ground in their direction. Lengths are in metres.
struct Column {
  float height = 0;
  float lean = 1;  ///< Turns a depth into a distance from the slope.
  float fold = 0;
  float edge = 0;    ///< As NearWater's.
  float liquid = 0;  ///< 1 where there is a level of water, -1 for lava, and otherwise 0.
  float level = 0;   ///< Times the size of that.
  Covering covering;
};

/// The ground, worked out at the points of a grid on the cube's faces, and interpolated between them. So a place costs
/// the same whichever way cells lie, and however many chunks are stacked on it. Each level has its own grid.
/// Thread-safe.
class Columns {
 public:
  /// In squares.
  static constexpr int tile_side = 32;
  static constexpr int patch_side = 4;

  /// Of the points in some part of a grid.
  struct Extent {
    float lowest = HUGE_VALF;
    float highest = -HUGE_VALF;  ///< Of the ground, or of a liquid.
    float nearest_edge = HUGE_VALF;
    float lowest_level = HUGE_VALF;
    float highest_level = -HUGE_VALF;

    void include(const Extent& other) {
      *this = {std::min(lowest, other.lowest), std::max(highest, other.highest),
               std::min(nearest_edge, other.nearest_edge), std::min(lowest_level, other.lowest_level),
               std::max(highest_level, other.highest_level)};
    }
  };
  struct Tile {
    std::array<Column, std::size_t{tile_side + 1} * (tile_side + 1)> points;
    std::array<Extent, std::size_t{tile_side / patch_side} * (tile_side / patch_side)> patches;
  };

  /// They must outlive it.
  Columns(const Plan& plan, const Relief& relief, const Climate& climate)
      : plan_(plan), relief_(relief), climate_(climate) {}

  double spacing(int level) const { return std::ldexp(plan_.cell, level); }
  /// In squares along a face.
  int side(int level) const {
    return tile_side * side_for(plan_.radius, (level < 3 ? 1.55 : 1.15) * spacing(level) * tile_side);
  }

  /// Reads one place after another. It is quickest if they lie together.
  class Reader {
   public:
    Reader(const Columns& columns, int level) : columns_(columns), level_(level), side_(columns.side(level)) {}

    int side() const { return side_; }
    const Tile& tile(int face, int i, int j) {
      const std::uint64_t key = key_of(face, i, j);
      Held& held = held_[std::size_t((i & 3) | (j & 3) << 2)];
      if (held.key != key) [[unlikely]]
        held = {key, columns_.tile(level_, face, i, j)};
      return *held.tile;
    }
    /// The first corner of a square.
    const Column* corner(int face, unsigned i, unsigned j) {
      return &tile(face, int(i / tile_side), int(j / tile_side))
                  .points[i % tile_side + j % tile_side * (tile_side + 1)];
    }
    Covering covering_at(const Vec3& point) {
      const GridPoint place(FacePoint::of(point), side_);
      return covering(corner(place.face, unsigned(place.i), unsigned(place.j)), place.across, place.along);
    }
    /// Of any point over or under it, but for the covering.
    Column at(const Vec3& point) {
      const GridPoint place(FacePoint::of(point), side_);
      return interpolate(corner(place.face, unsigned(place.i), unsigned(place.j)), place.across, place.along);
    }

   private:
    struct Held {
      std::uint64_t key = UINT64_MAX;
      std::shared_ptr<const Tile> tile;
    };

    const Columns& columns_;
    int level_;
    int side_;
    std::array<Held, 16> held_;
  };

  /// The first four members of a Column.
  using Essentials = float __attribute__((vector_size(16)));
  static Essentials essentials(const Column* first, float across, float along) {
    std::array<Essentials, 4> corners;
    for (std::size_t i = 0; i < 4; ++i)
      std::memcpy(&corners[i], first + i % 2 + i / 2 * (tile_side + 1), sizeof(Essentials));
    return blend(blend(corners[0], corners[1], across), blend(corners[2], corners[3], across), along);
  }
  /// Of the cover that has most of a place.
  static Covering covering(const Column* first, float across, float along);
  /// All but the covering.
  static Column interpolate(const Column* first, float across, float along);

  /// Over all directions within an angle of a unit one.
  Extent extent(const Vec3& direction, double angle, int level) const;
  /// What a Reader of level 0 gives, at the cost of four points each rather than a tile. The lean and the
  /// fold are left out.
  void sample_sparsely(std::span<const Vec3> points, std::span<Column> columns) const;

 private:
  std::shared_ptr<const Tile> tile(int level, int face, int i, int j) const;
  void fill(int level, int face, int i, int j, Tile& tile) const;

  const Plan& plan_;
  const Relief& relief_;
  const Climate& climate_;
  Memo<std::pair<int, std::uint64_t>, Tile> tiles_{1024};
};

}  // namespace terrella::geographic
