#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <terrella/core/error.hpp>
#include <terrella/terrain/planet.hpp>

namespace terrella {

enum class SampleType : std::uint8_t { u8, u16le, u16be, i16le, i16be, f32le };

/// The layout of a file that is nothing but samples, row by row from the north-west.
struct RawGrid {
  int width = 0;
  int height = 0;
  SampleType type = SampleType::u8;
};

struct HeightmapOptions {
  /// Metres = sample × scale + offset. Each wins over a GeoTIFF's own. With only one from either, the other is 1 or 0.
  /// With neither, or if the planet has no room for the file's, the map is fitted to the planet's radius, preset and
  /// relief.
  std::optional<double> height_scale{};
  std::optional<double> height_offset{};
  double left_longitude = -180;  ///< Of the map's left edge, in degrees.
  double detail = 1;             ///< The strength of the hills, caves and trees that go on top, from 0 (none) to 2.
  std::optional<RawGrid> raw{};  ///< For a file with no header.
  /// Hears one line for each doubtful thing in the map: that it has colours or gaps, or is not of the whole globe.
  std::function<void(const std::string&)> warn{};
  /// A `left_longitude` other than -180 wins over a GeoTIFF's own. With this, so does -180.
  bool force_left_longitude = false;
};

/// The planet with its heights from an equirectangular map of the whole globe, north up: a PNG, JPEG, TIFF or raw file
/// of up to 2^28 samples. A GeoTIFF is placed as its tags say. A sea that the map draws as one flat value is given a
/// depth. The planet holds the map from then on, and so does a world made from it.
///
/// Throws an Error that names the file if it cannot be read, and a UsageError if an option is out of range or the
/// heights reach down more than a quarter of the radius, or up more than a half.
Planet with_heightmap(Planet planet, const std::filesystem::path& path, const HeightmapOptions& options = {});

/// The same from samples in memory, in rows of `width` from the north-west. A NaN is a gap, and is filled in.
Planet with_heightmap(Planet planet, std::span<const float> samples, int width, const HeightmapOptions& options = {});

/// The planet with a regional map of heights, in metres, laid in its true place over whatever ground it has. The file
/// is a GeoTIFF in degrees, or an SRTM tile under its own name, such as N36W113.hgt. Its voids are filled, and `warn`
/// hears of that. It is true up to its edges, and gives way to the planet's own ground outside them. Later insets lie
/// over earlier ones: there may be 64, with 2^28 samples in all.
///
/// Throws an Error that names the file if it cannot be read or is in a projection, and a UsageError if the planet has
/// no room for its heights.
Planet with_inset(Planet planet, const std::filesystem::path& path,
                  const std::function<void(const std::string&)>& warn = {});
int count_insets(const Planet& planet);

/// A planet's heightmap as it is placed, after any fitting. Heights are in metres.
struct HeightmapInfo {
  int width = 0;
  int height = 0;
  double height_scale = 1;
  double height_offset = 0;
  double left_longitude = -180;
  double detail = 1;
  double lowest = 0;
  double highest = 0;
};

HeightmapInfo info_of(const Heightmap& map);

}  // namespace terrella
