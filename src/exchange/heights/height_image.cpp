#include "exchange/heights/height_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "exchange/dimensions.hpp"
#include "generate/heightmap/height_grid.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 6> sample_type_names = {"u8", "u16le", "u16be", "i16le", "i16be", "f32le"};

float raw_sample(const std::uint8_t* bytes, SampleType type) {
  const auto signed_sample = [](int bits) {
    return std::int16_t(bits) == customary_no_data ? NAN : float(std::int16_t(bits));
  };
  switch (type) {
    case SampleType::u8:
      return bytes[0];
    case SampleType::u16le:
      return float(bytes[0] | bytes[1] << 8);
    case SampleType::u16be:
      return float(bytes[1] | bytes[0] << 8);
    case SampleType::i16le:
      return signed_sample(bytes[0] | bytes[1] << 8);
    case SampleType::i16be:
      return signed_sample(bytes[1] | bytes[0] << 8);
    case SampleType::f32le:
      break;
  }
  return std::bit_cast<float>(bytes[0] | bytes[1] << 8 | bytes[2] << 16 | bytes[3] << 24);
}

HeightImage read_raw_heights(std::FILE* file, std::uintmax_t size, const RawGrid& grid) {
  require_grid_size(grid.width, grid.height);
  const std::size_t sample_bytes = grid.type == SampleType::u8 ? 1 : grid.type == SampleType::f32le ? 4 : 2;
  std::vector<std::uint8_t> row(std::size_t(grid.width) * sample_bytes);
  if (size != row.size() * std::size_t(grid.height)) {
    throw Error(fmt::format("has {} bytes, but {}x{}:{} needs {}", size, grid.width, grid.height,
                            sample_type_names.at(std::size_t(grid.type)), row.size() * std::size_t(grid.height)));
  }
  HeightImage image(grid.width, grid.height);
  for (std::size_t y = 0; y < std::size_t(grid.height); ++y) {
    if (std::fread(row.data(), 1, row.size(), file) != row.size()) throw Error("cannot read all of it");
    for (std::size_t x = 0; x < std::size_t(grid.width); ++x)
      image.row(y)[x] = raw_sample(&row[x * sample_bytes], grid.type);
  }
  return image;
}

}  // namespace

HeightImage::HeightImage(std::int64_t width, std::int64_t height) : width_(int(width)), height_(int(height)) {
  require_grid_size(width, height);
  samples_ = std::make_unique_for_overwrite<float[]>(std::size_t(width * height));  // NOLINT(modernize-avoid-c-arrays)
}

HeightImage read_height_image(const std::filesystem::path& path, const std::optional<RawGrid>& raw, Coverage coverage) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure == std::errc::not_supported) throw Error("cannot read: it is not a plain file");
  if (failure) throw Error("cannot read: " + failure.message());
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error(fmt::format("cannot read: {}", std::strerror(errno)));
  if (raw) return read_raw_heights(file.get(), size, *raw);
  if (size == 0) throw Error("is empty, not a heightmap");

  std::array<char, 4> first{};
  const std::string_view start(first.data(), std::fread(first.data(), 1, first.size(), file.get()));
  if (std::fseek(file.get(), 0, SEEK_SET) != 0) throw Error(fmt::format("cannot read: {}", std::strerror(errno)));
  using namespace std::string_view_literals;
  if (start == "\x89PNG") return read_png_heights(file.get());
  if (start.starts_with("\xff\xd8\xff")) return read_jpeg_heights(file.get());
  // The last two are BigTIFF.
  if (start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv)
    return read_tiff_heights(path, coverage);
  if (coverage == Coverage::region)
    throw Error("is neither a GeoTIFF nor an SRTM .hgt tile; if it is a zip, unpack it");
  throw Error("is not a PNG, JPEG or TIFF; if it is bare samples, give their layout with --heightmap-raw WxH:TYPE");
}

RawGrid parse_raw_grid(std::string_view what, std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::optional<std::vector<int>> size = parse_dimensions(text.substr(0, colon), 2, 1'000'000'000);
  if (colon == std::string_view::npos || !size)
    throw UsageError(fmt::format("{}: '{}' is not a layout; write WxH:TYPE, such as 1440x720:i16be", what, text));
  return {size->front(), size->back(), SampleType(parse_choice(what, text.substr(colon + 1), sample_type_names))};
}

}  // namespace terrella
