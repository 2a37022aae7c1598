#pragma once

#include <tiffio.h>

#include <optional>

#include "exchange/heights/height_image.hpp"

namespace terrella {

/// How a TIFF's samples, in the order in which they are stored, become a map with north up and east to the right.
struct GridLayout {
  std::int64_t width = 0;  ///< Of the map. Samples that fall outside it are dropped, and any that it lacks are gaps.
  std::int64_t height = 0;
  std::int64_t first_row = 0;  ///< The one that gets the northernmost samples.
  bool from_right = false;
  bool from_bottom = false;
};

/// Reads GeoTIFF's placement and GDAL's scale and offset. `layout` is changed only for a region, or a map that goes
/// round the globe. XTIFFInitialize must have been called before the file was opened.
MapTags read_geotiff_tags(TIFF* tiff, Coverage coverage, GridLayout& layout);

/// The sample that stands for no data, if GDAL's tag is there. It may be NaN.
std::optional<double> read_no_data_tag(TIFF* tiff);

}  // namespace terrella
