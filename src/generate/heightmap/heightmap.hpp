#pragma once

#include <array>
#include <memory>

#include "generate/heightmap/height_pyramid.hpp"
#include "generate/planet.hpp"

namespace terrella {

/// How a grid of samples lies on a planet.
struct MapPlacement {
  double height_scale = 1;  ///< Metres = sample × scale + offset.
  double height_offset = 0;
  double left_longitude = -180;
  double detail = 1;  ///< The strength of what is generated on top, from 0 to 2.
};

/// The numbers of a placement by name, for records, reports and messages.
inline constexpr std::array<std::pair<std::string_view, double MapPlacement::*>, 4> placement_fields = {
    {{"height_scale", &MapPlacement::height_scale},
     {"height_offset", &MapPlacement::height_offset},
     {"left_longitude", &MapPlacement::left_longitude},
     {"detail", &MapPlacement::detail}}};

/// Throws a UsageError that names the first value out of range, as `label` calls it if that is given.
void validate(const MapPlacement& placement, const ParameterLabel& label = {});

/// How much of the globe has each of a grid's codes.
struct CodeAreas {
  std::vector<double> areas;
  double total = 0;
};
CodeAreas areas_by_code(const HeightGrid& grid);

/// Sets a scale and an offset that suit a planet's size and `relief`. Where samples have both signs, zero stays sea
/// level. Otherwise a sea covers as much of the globe as Earth's does, and a dry planet has half below sea level.
void fit_to_planet(const HeightGrid& grid, const Planet& planet, MapPlacement& placement);

/// A planet's heights, from a map. Immutable, thread-safe and bit-exact on every platform.
class Heightmap {
 public:
  using Packed = std::shared_ptr<const std::vector<std::uint8_t>>;

  /// Every height must lie within these shares of the planet's radius, which is the room that both kinds have.
  static constexpr double deepest_share = 0.25;
  static constexpr double highest_share = 0.5;

  /// `packed` is what `pack_heights` gives for the grid, if that is at hand. Throws a UsageError for a placement that
  /// is out of range.
  Heightmap(HeightGrid grid, const MapPlacement& placement, Packed packed = {});

  const MapPlacement& placement() const { return placement_; }
  const Packed& packed() const { return packed_; }
  /// Of the samples and the placement.
  std::uint64_t hash() const { return hash_; }
  int width() const { return pyramid_.finest().width; }
  int height() const { return pyramid_.finest().height; }
  bool has_rows_on_poles() const { return pyramid_.finest().rows_on_poles; }
  /// In metres above sea level.
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

  /// As HeightPyramid's.
  double pitch(std::size_t level) const { return pyramid_.pitch(level); }
  std::size_t level_for(double angle) const { return pyramid_.level_for(angle); }

  MapPoint locate(const Vec3& direction) const;
  /// In metres.
  HeightPyramid::Reading read(MapPoint point, std::size_t level) const;
  /// In metres for each radian.
  double steepest() const;
  double steepest_near(const Vec3& direction, double angle) const;

 private:
  MapPlacement placement_;
  std::uint64_t hash_;
  Packed packed_;
  HeightPyramid pyramid_;
  double metres_per_code_;
  double metres_at_zero_;
  double lowest_;
  double highest_;
};

}  // namespace terrella
