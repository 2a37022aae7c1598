#include <cstdio>
#include <vector>

#include "exchange/c_errors.hpp"
#include "exchange/heights/height_image.hpp"

// These need <cstdio> first, and the second needs the first.
#include <jpeglib.h>

#include <jerror.h>

namespace terrella {
namespace {

struct JpegReader {
  JpegReader() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = fail;
    // The library only warns of missing or corrupt data, and makes the rest of the picture up.
    errors.emit_message = [](j_common_ptr common, int level) {
      const int code = common->err->msg_code;
      if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR) fail(common);
    };
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg); }

  static void fail(j_common_ptr common) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    common->err->format_message(common, message.data());
    static_cast<CErrorTrap*>(common->client_data)->fail(message.data());
  }

  CErrorTrap trap{"is a truncated, damaged or unsupported JPEG"};
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
};

}  // namespace

HeightImage read_jpeg_heights(std::FILE* file) {
  JpegReader reader;
  jpeg_decompress_struct& jpeg = reader.jpeg;
  reader.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file);
    jpeg_read_header(&jpeg, TRUE);
  });
  if (jpeg.num_components != 1 && jpeg.num_components != 3) throw Error("is a CMYK JPEG; save it as grey or RGB");
  HeightImage image(jpeg.image_width, jpeg.image_height);
  reader.trap.run([&] { jpeg_start_decompress(&jpeg); });

  const auto channels = std::size_t(jpeg.output_components);
  std::vector<JSAMPLE> row(jpeg.output_width * channels);
  for (std::size_t y = 0; y < jpeg.output_height; ++y) {
    JSAMPLE* pixel = row.data();
    reader.trap.run([&] { jpeg_read_scanlines(&jpeg, &pixel, 1); });
    for (std::size_t x = 0; x < jpeg.output_width; ++x, pixel += channels)
      image.row(y)[x] = channels == 1 ? float(pixel[0]) : image.grey_of(pixel[0], pixel[1], pixel[2]);
  }
  reader.trap.run([&] { jpeg_finish_decompress(&jpeg); });
  return image;
}

}  // namespace terrella
