#include "exchange/heights/geotiff_tags.hpp"

#include <fmt/format.h>
#include <geo_normalize.h>
#include <geotiffio.h>
#include <xtiffio.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <pugixml.hpp>

#include "base/geometry.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

// Some versions of libtiff know GDAL's tags, and others hand them over as any unknown one, with a length.
std::string_view text_of_tag(TIFF* tiff, std::uint32_t number) {
  const TIFFField* tag = TIFFFindField(tiff, number, TIFF_ANY);
  if (tag == nullptr || TIFFFieldDataType(tag) != TIFF_ASCII) return {};
  const char* text = nullptr;
  std::uint32_t length = 1 << 20;
  if (TIFFFieldPassCount(tag) != 0) {
    TIFFGetField(tiff, number, &length, &text);
  } else {
    TIFFGetField(tiff, number, &text);
  }
  return text == nullptr ? std::string_view() : std::string_view(text, strnlen(text, length));
}

std::span<const double> numbers_of_tag(TIFF* tiff, std::uint32_t number) {
  std::uint16_t count = 0;
  const double* numbers = nullptr;
  TIFFGetField(tiff, number, &count, &numbers);
  return {numbers, numbers == nullptr ? 0U : count};
}

void ignore_complaint(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}

std::optional<int> code_of_key(GTIF* keys, geokey_t key) {
  unsigned short code = 0;
  return GTIFKeyGetSHORT(keys, key, &code, 0, 1) == 1 ? std::optional<int>(code) : std::nullopt;
}

// GDAL keeps these in its own tag or, for a file with a vertical datum, as the third axis of the placement.
void read_scale_and_offset(TIFF* tiff, GTIF* keys, MapTags& tags) {
  const std::span pixel = numbers_of_tag(tiff, TIFFTAG_GEOPIXELSCALE);
  const std::span tie = numbers_of_tag(tiff, TIFFTAG_GEOTIEPOINTS);
  if (keys != nullptr && code_of_key(keys, VerticalCSTypeGeoKey) && pixel.size() >= 3 && tie.size() >= 6 &&
      pixel[2] != 0) {
    tags.scale = pixel[2];
    tags.offset = tie[5] - tie[2] * pixel[2];
  }
  const std::string_view xml = text_of_tag(tiff, TIFFTAG_GDAL_METADATA);
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  for (const pugi::xml_node& item : document.child("GDALMetadata").children("Item")) {
    const std::string_view role = item.attribute("role").value();
    if (item.attribute("sample").as_int() != 0 || (role != "scale" && role != "offset")) continue;
    (role == "scale" ? tags.scale : tags.offset) = parse_number(item.child_value()).value_or(NAN);
  }
  if (!(std::abs(tags.scale) < 1e30 && std::abs(tags.offset) < 1e30) || tags.scale == 0)
    throw Error("is a TIFF whose scale or offset is not a usable number; mend or remove them");
}

// Where a GeoTIFF's samples lie.
class Georeference {
 public:
  explicit Georeference(GTIF* keys)
      : keys_(keys),
        // A tie point is at the corner of its pixel, unless samples are said to be points.
        to_sample_(code_of_key(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint ? 0 : 0.5),
        has_system_(GTIFGetDefn(keys, &system_) != 0) {}

  bool is_placed() const {
    double x = 0;
    double y = 0;
    return GTIFImageToPCS(keys_, &x, &y) != 0;
  }

  // Whether columns are meridians and rows are evenly spaced parallels, if the grid is not turned.
  bool is_equirectangular() const { return !is_projected() || system_.CTProjection == CT_Equirectangular; }

  // Longitudes of an equirectangular map run on past ±180°. They are NaN if the projection is unknown.
  LatLon place_of(double column, double row) {
    double x = column + to_sample_;
    double y = row + to_sample_;
    GTIFImageToPCS(keys_, &x, &y);
    if (!is_projected()) {
      const double unit = has_system_ && system_.UOMAngleInDegrees > 0 ? system_.UOMAngleInDegrees : 1;
      // The unit comes through radians, so for degrees it is a hair from 1.
      return std::abs(unit - 1) < 1e-9 ? LatLon{y, x} : LatLon{y * unit, x * unit};
    }
    if (!is_equirectangular()) return GTIFProj4ToLatLong(&system_, 1, &x, &y) != 0 ? LatLon{y, x} : LatLon{NAN, NAN};
    const auto angle = [this](double along, geokey_t origin) {
      return degrees((along * system_.UOMLengthInMeters - parameter(origin)) / system_.SemiMajor);
    };
    const double squeeze = std::cos(radians(parameter(ProjStdParallel1GeoKey)));
    return {parameter(ProjCenterLatGeoKey) + angle(y, ProjFalseNorthingGeoKey),
            parameter(ProjCenterLongGeoKey) + angle(x, ProjFalseEastingGeoKey) / squeeze};
  }

  std::string projection_name() const {
    char* found = nullptr;
    GTIFGetPCSInfo(system_.PCS, &found, nullptr, nullptr, nullptr);
    const std::unique_ptr<char, decltype(&GTIFFreeMemory)> name(found, GTIFFreeMemory);
    return name ? name.get() : GTIFValueName(ProjCoordTransGeoKey, system_.CTProjection);
  }

 private:
  bool is_projected() const { return has_system_ && system_.Model == ModelTypeProjected; }

  double parameter(geokey_t key) const {
    for (int i = 0; i < system_.nParms; ++i) {
      if (system_.ProjParmId[i] == key) return system_.ProjParm[i];
    }
    return 0;
  }

  GTIF* keys_;
  double to_sample_;
  GTIFDefn system_{};
  bool has_system_;
};

// The box around the edges of a map's pixels, as a warning gives it.
std::string extent_of(Georeference& reference, const GridLayout& stored) {
  LatLon low = {HUGE_VAL, HUGE_VAL};
  LatLon high = {-HUGE_VAL, -HUGE_VAL};
  for (int i = 0; i < 9; ++i) {
    const auto along = [](int halves, std::int64_t count) { return double(halves * count) / 2 - 0.5; };
    const auto [latitude, longitude] = reference.place_of(along(i % 3, stored.width), along(i / 3, stored.height));
    if (!(std::abs(latitude) <= 180 && std::abs(longitude) <= 720)) return "an area that is not given in degrees";
    low = {std::min(low.latitude, latitude), std::min(low.longitude, longitude)};
    high = {std::max(high.latitude, latitude), std::max(high.longitude, longitude)};
  }
  const auto rounded = [](double angle) { return std::round(angle * 100) / 100 + 0.0; };
  return fmt::format("latitudes {} to {} and longitudes {} to {}", rounded(low.latitude), rounded(high.latitude),
                     rounded(low.longitude), rounded(high.longitude));
}

// False, having changed nothing, unless the map goes all the way round, and at least half way from pole to pole.
bool place_on_globe(Georeference& reference, GridLayout& layout, MapTags& tags) {
  const auto width = double(layout.width);
  const auto height = double(layout.height);
  const LatLon first = reference.place_of(0, 0);
  const LatLon across = reference.place_of(width, 0);
  const LatLon down = reference.place_of(0, height);
  const double column_step = (across.longitude - first.longitude) / width;
  const double row_step = (down.latitude - first.latitude) / height;
  const bool is_upright = std::abs(across.latitude - first.latitude) < std::abs(row_step) / 2 &&
                          std::abs(down.longitude - first.longitude) < std::abs(column_step) / 2;
  if (!reference.is_equirectangular() || !is_upright) return false;

  const double columns = std::round(360 / std::abs(column_step));
  const double steps = std::round(180 / std::abs(row_step));
  const double north = std::max(first.latitude, down.latitude - row_step);
  // From the north pole to the northernmost samples. It is odd if they lie at the middles of bands of latitude.
  const double half_steps = std::round(2 * (90 - north) / std::abs(row_step));
  const bool on_poles = std::fmod(half_steps, 2) == 0;
  const double rows = steps + int{on_poles};
  const double first_row = std::floor(half_steps / 2);
  const bool goes_round = columns >= 1 && columns <= width + 1;
  if (!goes_round || !(steps >= 1 && 2 * height >= steps && first_row >= -1 && first_row + height <= rows + 1))
    return false;

  if (first_row > 1 || first_row + height < rows - 1)
    tags.warning = fmt::format("it covers only {}", extent_of(reference, layout));
  const double west = std::min(first.longitude, across.longitude - column_step);
  // Rounding keeps a map that starts at -180° there, however its pixels' size was rounded.
  const double left = std::round((west - std::abs(column_step) / 2) * 1e7) / 1e7;
  tags.left_longitude = std::abs(left) <= 360 ? left : std::remainder(left, 360);
  tags.seam_inset = width == columns + 1 ? 180 / columns : 0;
  tags.rows_on_poles = on_poles;
  layout = {std::int64_t(columns), std::int64_t(rows), std::int64_t(first_row), column_step < 0, row_step > 0};
  return true;
}

void place_region(Georeference reference, GridLayout& layout, MapTags& tags) {
  if (!reference.is_placed()) return;
  if (!reference.is_equirectangular()) {
    throw Error(fmt::format(
        "is in the projection '{}', and an inset must be in degrees; convert it with gdalwarp -t_srs EPSG:4326",
        clipped(reference.projection_name(), 80)));
  }
  const LatLon first = reference.place_of(0, 0);
  const LatLon across = reference.place_of(double(layout.width), 0);
  const LatLon down = reference.place_of(0, double(layout.height));
  const double column_step = (across.longitude - first.longitude) / double(layout.width);
  const double row_step = (down.latitude - first.latitude) / double(layout.height);
  if (!(std::abs(across.latitude - first.latitude) < std::abs(row_step) / 2 &&
        std::abs(down.longitude - first.longitude) < std::abs(column_step) / 2))
    throw Error("is turned from north; convert it with gdalwarp -t_srs EPSG:4326");
  tags.place = {std::max(first.latitude, down.latitude - row_step),
                std::min(first.longitude, across.longitude - column_step), std::abs(row_step), std::abs(column_step)};
  layout.from_right = column_step < 0;
  layout.from_bottom = row_step > 0;
}

}  // namespace

MapTags read_geotiff_tags(TIFF* tiff, Coverage coverage, GridLayout& layout) {
  const std::unique_ptr<GTIF, decltype(&GTIFFree)> keys(GTIFNewEx(tiff, ignore_complaint, nullptr), GTIFFree);
  MapTags tags;
  read_scale_and_offset(tiff, keys.get(), tags);
  if (coverage == Coverage::region) {
    if (keys) place_region(Georeference(keys.get()), layout, tags);
  } else if (!keys) {
    tags.warning = "its GeoTIFF keys are damaged, so it was taken to cover the whole globe, with north up";
  } else if (Georeference reference(keys.get()); reference.is_placed() && !place_on_globe(reference, layout, tags)) {
    tags.warning = fmt::format(
        "it covers {}{}, but was stretched over the whole globe; use an equirectangular map of the whole planet",
        extent_of(reference, layout), reference.is_equirectangular() ? "" : ", in another projection");
  }
  return tags;
}

std::optional<double> read_no_data_tag(TIFF* tiff) {
  const std::string_view text = text_of_tag(tiff, TIFFTAG_GDAL_NODATA);
  return text.empty() ? std::nullopt : std::optional(parse_number(text).value_or(NAN));
}

}  // namespace terrella
