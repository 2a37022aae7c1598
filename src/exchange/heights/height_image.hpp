#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <terrella/world/heightmap.hpp>

#include "generate/heightmap/insets.hpp"

namespace terrella {

/// What a map is taken to be of.
enum class Coverage : std::uint8_t { globe, region };

/// What a file says about its samples. Only a GeoTIFF says anything.
struct MapTags {
  std::optional<double> left_longitude;
  /// If the map's last column repeated its first, and was dropped: the angle from its left edge to that column's
  /// samples, in degrees. Users know that seam as the edge.
  double seam_inset = 0;
  bool rows_on_poles = false;
  // Heights are sample × scale + offset.
  double scale = 1;
  double offset = 0;
  std::string warning;
  std::optional<InsetPlace> place;  ///< Of a region.
};

/// A heightmap's samples as a file gives them, row by row from the top. Gaps are NaN.
class HeightImage {
 public:
  /// Throws an Error if that is over the limit. The samples are left unset, so a file that only claims to be large
  /// takes no memory.
  HeightImage(std::int64_t width, std::int64_t height);

  int width() const { return width_; }
  int height() const { return height_; }
  std::span<float> samples() { return {samples_.get(), std::size_t(width_) * std::size_t(height_)}; }
  float* row(std::size_t y) { return &samples_[y * std::size_t(width_)]; }

  /// The sample for a colour: its value if it is grey, and otherwise its brightness, with the weights of Rec. 601.
  float grey_of(float red, float green, float blue) {
    if (red == green && green == blue) return red;
    has_colours_ = true;
    return 0.299F * red + 0.587F * green + 0.114F * blue;
  }
  bool has_colours() const { return has_colours_; }

  MapTags tags;

 private:
  int width_;
  int height_;
  std::unique_ptr<float[]> samples_;  // NOLINT(modernize-avoid-c-arrays): a vector would touch every page.
  bool has_colours_ = false;
};

/// In signed 16-bit samples this means no data, unless the file names another value. SRTM began the custom.
inline constexpr int customary_no_data = -32'768;

/// Reads a raw grid, or else a PNG, JPEG or TIFF, told by its first bytes. Throws an Error to follow the file's name.
HeightImage read_height_image(const std::filesystem::path& path, const std::optional<RawGrid>& raw,
                              Coverage coverage = Coverage::globe);

/// WxH:TYPE, as users write it. Throws a UsageError that starts with `what`.
RawGrid parse_raw_grid(std::string_view what, std::string_view text);

// Each of these is in a file of its own, beside its library's header. None applies gamma or reads alpha.
HeightImage read_png_heights(std::FILE* file);
HeightImage read_jpeg_heights(std::FILE* file);
HeightImage read_tiff_heights(const std::filesystem::path& path, Coverage coverage);

}  // namespace terrella
