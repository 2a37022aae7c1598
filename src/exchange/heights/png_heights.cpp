#include <png.h>

#include <vector>

#include "exchange/c_errors.hpp"
#include "exchange/heights/height_image.hpp"

namespace terrella {
namespace {

struct PngReader {
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  CErrorTrap trap{"is a truncated or damaged PNG"};
  png_structp png = nullptr;
  png_infop info = nullptr;
};

}  // namespace

HeightImage read_png_heights(std::FILE* file) {
  PngReader reader;
  auto& png = reader.png;
  auto& info = reader.info;
  reader.trap.run([&] {
    png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, &reader.trap,
        [](png_structp failed, const char* message) {
          static_cast<CErrorTrap*>(png_get_error_ptr(failed))->fail(message);
        },
        [](png_structp, const char*) {});
    info = png_create_info_struct(png);
    if (info == nullptr) reader.trap.fail("out of memory");
    png_init_io(png, file);
    // The image's own limit has a clearer message.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
  });
  const png_uint_32 width = png_get_image_width(png, info);
  const png_uint_32 height = png_get_image_height(png, info);
  HeightImage image(width, height);
  reader.trap.run([&] {
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png);
    png_set_packing(png);
    png_read_update_info(png, info);
  });

  const std::size_t sample_bytes = png_get_bit_depth(png, info) / 8U;
  const std::size_t channels = png_get_channels(png, info);
  std::vector<png_byte> row(png_get_rowbytes(png, info));
  const auto sample = [&](std::size_t i) {
    return float(sample_bytes == 2 ? row[2 * i] << 8 | row[2 * i + 1] : row[i]);
  };
  // An interlaced file is seven small images. Spreading them out here saves holding the whole of it twice.
  const bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
  for (png_uint_32 pass = 0; pass < (interlaced ? 7 : 1); ++pass) {
    const png_uint_32 columns = interlaced ? PNG_PASS_COLS(width, pass) : width;
    const png_uint_32 rows = interlaced ? PNG_PASS_ROWS(height, pass) : height;
    for (png_uint_32 y = 0; y < rows && columns > 0; ++y) {
      reader.trap.run([&] { png_read_row(png, row.data(), nullptr); });
      float* into = image.row(interlaced ? PNG_ROW_FROM_PASS_ROW(y, pass) : y);
      for (png_uint_32 x = 0; x < columns; ++x) {
        const std::size_t i = x * channels;
        into[interlaced ? PNG_COL_FROM_PASS_COL(x, pass) : x] =
            channels < 3 ? sample(i) : image.grey_of(sample(i), sample(i + 1), sample(i + 2));
      }
    }
  }
  reader.trap.run([&] { png_read_end(png, nullptr); });
  return image;
}

}  // namespace terrella
