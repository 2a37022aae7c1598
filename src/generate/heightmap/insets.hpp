#pragma once

#include <memory>
#include <terrella/core/geometry.hpp>

#include "generate/heightmap/height_grid.hpp"

namespace terrella {

/// Where an inset's samples lie, in degrees.
struct InsetPlace {
  double north = 0;  ///< Of the first sample.
  double west = 0;
  double row_step = 0;
  double column_step = 0;

  void fields(auto& visit) { visit(north, west, row_step, column_step); }
};

/// A regional map of heights, in metres. Immutable, and bit-exact on every platform.
class Inset {
 public:
  /// `packed` is what `pack_heights` gives for the grid, if that is at hand. Throws a UsageError if it does not lie on
  /// the globe.
  Inset(HeightGrid grid, const InsetPlace& place, std::vector<std::uint8_t> packed = {});

  const InsetPlace& place() const { return place_; }
  const std::vector<std::uint8_t>& packed() const { return packed_; }
  std::uint64_t hash() const { return hash_; }
  const HeightGrid& grid() const { return levels_.front(); }
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }
  /// In metres for each radian.
  double steepest() const { return steepest_; }
  LatLon middle() const;
  /// Along its shorter side, in radians.
  double breadth() const;

  struct Location {
    double column = 0;  ///< Of the nearest point of it.
    double row = 0;
    double outside = 0;  ///< How far away that is, in radians.
    double inside = 0;   ///< How far from its edge, in samples.
  };
  /// `girth` is the cosine of the latitude.
  Location locate(LatLon place, double girth) const;
  /// Without the features narrower than an angle.
  double height_at(const Location& at, double angle) const;

 private:
  InsetPlace place_;
  std::vector<std::uint8_t> packed_;
  std::uint64_t hash_;
  std::vector<HeightGrid> levels_;  ///< Each has every second sample of the last, smoothed.
  double lowest_ = 0;
  double highest_ = 0;
  double steepest_ = 0;
};

/// A planet's insets. Each is true right up to its edge, and gives way to the planet's own ground across a skirt
/// outside that. Where they overlap, the later one wins.
class Insets {
 public:
  static constexpr std::size_t most = 64;

  /// Throws a UsageError past the limits on their number and their samples.
  void add(std::shared_ptr<const Inset> inset);
  const std::vector<std::shared_ptr<const Inset>>& all() const { return insets_; }
  bool empty() const { return insets_.empty(); }

  struct Laid {
    double height = 0;
    double share = 0;  ///< From 0, where the insets have no say, to 1.
  };
  /// Over ground of some height, without the features narrower than an angle.
  Laid lay(const Vec3& direction, double height, double angle) const;
  /// Whether any has a say within an angle of a place.
  bool are_near(const Vec3& direction, double angle) const;
  /// A bound on the slope that they add, in metres for each radian, over ground between two heights.
  double steepest(double lowest, double highest) const;
  /// Widens a range of heights to hold theirs.
  void include_in(double& lowest, double& highest) const;

 private:
  std::vector<std::shared_ptr<const Inset>> insets_;
};

}  // namespace terrella
