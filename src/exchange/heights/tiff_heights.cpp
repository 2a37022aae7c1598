#include <fmt/format.h>
#include <xtiffio.h>

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstring>
#include <mutex>
#include <utility>

#include "exchange/heights/geotiff_tags.hpp"
#include "generate/heightmap/height_grid.hpp"

namespace terrella {
namespace {

// One strip or tile, decoded. It allows the largest map to be a single strip of floats.
constexpr tmsize_t largest_tiff_block = tmsize_t{1} << 30;

using TiffSample = double (*)(const std::uint8_t* row, std::size_t index);

template <typename T>
double whole_bytes_sample(const std::uint8_t* row, std::size_t index) {
  T value{};
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return double(value);
}

template <std::size_t Bits>
double packed_bits_sample(const std::uint8_t* row, std::size_t index) {
  return row[index * Bits / 8] >> (8 - Bits - index * Bits % 8) & ((1 << Bits) - 1);
}

TiffSample tiff_sample_reader(int format, int bits) {
  struct Known {
    int format;
    int bits;
    TiffSample read;
  };
  constexpr std::array<Known, 11> known = {{{SAMPLEFORMAT_UINT, 1, packed_bits_sample<1>},
                                            {SAMPLEFORMAT_UINT, 2, packed_bits_sample<2>},
                                            {SAMPLEFORMAT_UINT, 4, packed_bits_sample<4>},
                                            {SAMPLEFORMAT_UINT, 8, whole_bytes_sample<std::uint8_t>},
                                            {SAMPLEFORMAT_UINT, 16, whole_bytes_sample<std::uint16_t>},
                                            {SAMPLEFORMAT_UINT, 32, whole_bytes_sample<std::uint32_t>},
                                            {SAMPLEFORMAT_INT, 8, whole_bytes_sample<std::int8_t>},
                                            {SAMPLEFORMAT_INT, 16, whole_bytes_sample<std::int16_t>},
                                            {SAMPLEFORMAT_INT, 32, whole_bytes_sample<std::int32_t>},
                                            {SAMPLEFORMAT_IEEEFP, 32, whole_bytes_sample<float>},
                                            {SAMPLEFORMAT_IEEEFP, 64, whole_bytes_sample<double>}}};
  for (const Known& each : known) {
    if (each.format == (format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format) && each.bits == bits)
      return each.read;
  }
  throw Error(fmt::format(
      "is a TIFF with an unusual type of {}-bit sample; save it as 16-bit integers or 32-bit floats", bits));
}

class TiffReader {
 public:
  explicit TiffReader(const std::filesystem::path& path) {
    static std::once_flag knows_geotiff;
    std::call_once(knows_geotiff, XTIFFInitialize);
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_tiff_block + largest_tiff_block / 4);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, &problem_);
    // Every tag that it does not know draws a warning.
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
    if (!tiff_) throw damage();
  }

  HeightImage read(Coverage coverage) {
    const auto width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    require_grid_size(width, height);
    read_sample_format();
    GridLayout layout = oriented_layout(width, height);
    MapTags tags = read_geotiff_tags(tiff_.get(), coverage, layout);
    HeightImage image(layout.width, layout.height);
    image.tags = std::move(tags);
    const bool tiled = TIFFIsTiled(tiff_.get()) != 0;
    const std::uint32_t block_width = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const std::uint32_t block_height = field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    block_bytes_ = tiled ? TIFFTileSize(tiff_.get()) : TIFFStripSize(tiff_.get());
    row_bytes_ = tiled ? TIFFTileRowSize(tiff_.get()) : TIFFScanlineSize(tiff_.get());
    if (block_bytes_ <= 0 || row_bytes_ <= 0 || block_width == 0 || block_height == 0) throw damage();
    if (block_bytes_ > largest_tiff_block / planes_)
      throw Error("is a TIFF with strips or tiles of over 1 GiB; save it with smaller ones");
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would touch every page.
    const auto block = std::make_unique_for_overwrite<std::uint8_t[]>(std::size_t(block_bytes_ * planes_));

    for (std::size_t top = 0; top < height; top += block_height) {
      const std::size_t rows = std::min<std::size_t>(block_height, height - top);
      for (std::size_t left = 0; left < width; left += block_width) {
        const bool present = decode(std::uint32_t(left), std::uint32_t(top), tmsize_t(rows), block.get());
        for (std::size_t y = 0; y < rows; ++y) {
          const auto row = layout.first_row + std::int64_t(layout.from_bottom ? height - 1 - top - y : top + y);
          if (row < 0 || row >= layout.height) continue;
          float* into = image.row(std::size_t(row));
          for (std::size_t x = 0; x < std::min<std::size_t>(block_width, width - left); ++x) {
            const std::size_t column = layout.from_right ? width - 1 - left - x : left + x;
            if (std::cmp_less(column, layout.width))
              into[column] = present ? pixel(&block[y * std::size_t(row_bytes_)], x, image) : NAN;
          }
        }
      }
    }
    for (std::int64_t row = 0; row < layout.height; ++row) {
      const bool was_read = row >= layout.first_row && row < layout.first_row + height;
      for (std::int64_t x = was_read ? width : 0; x < layout.width; ++x) image.row(std::size_t(row))[x] = NAN;
    }
    return image;
  }

 private:
  static int note_error(TIFF* /*tiff*/, void* problem, const char* /*module*/, const char* format, va_list values) {
    auto& text = *static_cast<std::array<char, 256>*>(problem);
    if (text[0] == 0) std::vsnprintf(text.data(), text.size(), format, values);
    return 1;
  }

  Error damage() const {
    return Error(fmt::format("is a truncated, damaged or unsupported TIFF ({})",
                             problem_[0] != 0 ? problem_.data() : "its samples are incomplete"));
  }

  template <typename T>
  T field(std::uint32_t tag, T otherwise = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), tag, &otherwise);
    return otherwise;
  }

  GridLayout oriented_layout(std::uint32_t width, std::uint32_t height) const {
    const int orientation = field<std::uint16_t>(TIFFTAG_ORIENTATION);
    if (orientation > ORIENTATION_BOTLEFT) throw Error("is a TIFF that is stored on its side; save it upright");
    return {width, height, 0, orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT,
            orientation == ORIENTATION_BOTRIGHT || orientation == ORIENTATION_BOTLEFT};
  }

  void read_sample_format() {
    const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    sample_ = tiff_sample_reader(format, bits);
    const auto channels = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const bool planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    int model = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (model == PHOTOMETRIC_YCBCR && !planar && field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
      TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      model = PHOTOMETRIC_RGB;
    }
    is_rgb_ = model == PHOTOMETRIC_RGB && channels >= 3;
    const bool has_palette = model == PHOTOMETRIC_PALETTE && format == SAMPLEFORMAT_UINT && bits <= 16 &&
                             TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &colours_[0], &colours_[1], &colours_[2]) != 0;
    if (!is_rgb_ && !has_palette && model != PHOTOMETRIC_MINISBLACK && model != PHOTOMETRIC_MINISWHITE)
      throw Error("is a TIFF that is neither grey nor RGB; save it as grey");
    planes_ = planar && is_rgb_ ? 3 : 1;
    stride_ = planar ? 1 : channels;

    const bool is_short = format == SAMPLEFORMAT_INT && bits == 16;
    no_data_ = read_no_data_tag(tiff_.get()).value_or(is_short ? customary_no_data : NAN);
    // The tag is decimal text, which a float sample matches only once it too is a float.
    if (format == SAMPLEFORMAT_IEEEFP && bits == 32 && std::abs(no_data_) < 1e38) no_data_ = float(no_data_);
  }

  // False for a block that the file leaves out, as GDAL does where there is no data.
  bool decode(std::uint32_t left, std::uint32_t top, tmsize_t rows, std::uint8_t* into) {
    TIFF* tiff = tiff_.get();
    const bool tiled = TIFFIsTiled(tiff) != 0;
    for (int plane = 0; plane < planes_; ++plane, into += block_bytes_) {
      const std::uint32_t index = tiled ? TIFFComputeTile(tiff, left, top, 0, std::uint16_t(plane))
                                        : TIFFComputeStrip(tiff, top, std::uint16_t(plane));
      if (TIFFGetStrileOffset(tiff, index) == 0 && TIFFGetStrileByteCount(tiff, index) == 0) return false;
      const tmsize_t size = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, into, block_bytes_);
      if (size < rows * row_bytes_) throw damage();
    }
    return true;
  }

  float pixel(const std::uint8_t* row, std::size_t x, HeightImage& image) const {
    const auto narrow = [](double value) { return std::abs(value) < 1e30 ? float(value) : NAN; };
    const auto channel = [&](std::size_t i) {
      return planes_ == 3 ? sample_(row + i * std::size_t(block_bytes_), x) : sample_(row, x * stride_ + i);
    };
    const double first = channel(0);
    if (is_rgb_) {
      const float grey = image.grey_of(narrow(first), narrow(channel(1)), narrow(channel(2)));
      return first == no_data_ && grey == first ? NAN : grey;
    }
    if (first == no_data_) return NAN;
    if (colours_[0] == nullptr) return narrow(first);
    // A palette's entries are 16 bits wide, but are read as the 8 that a PNG's have.
    const auto entry = [&](std::size_t i) { return float(colours_[i][std::size_t(first)] >> 8); };
    return image.grey_of(entry(0), entry(1), entry(2));
  }

  std::array<char, 256> problem_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
  TiffSample sample_ = nullptr;
  std::array<std::uint16_t*, 3> colours_{};
  double no_data_ = NAN;
  bool is_rgb_ = false;
  int planes_ = 1;
  std::size_t stride_ = 1;  // In samples, from one pixel to the next.
  tmsize_t block_bytes_ = 0;
  tmsize_t row_bytes_ = 0;
};

}  // namespace

HeightImage read_tiff_heights(const std::filesystem::path& path, Coverage coverage) {
  return TiffReader(path).read(coverage);
}

}  // namespace terrella
