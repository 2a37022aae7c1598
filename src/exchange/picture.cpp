#include "exchange/picture.hpp"

#include <fmt/format.h>
#include <png.h>

#include <exception>
#include <terrella/core/error.hpp>

#include "exchange/c_errors.hpp"

namespace terrella {
namespace {

struct PngWriter {
  explicit PngWriter(OutputFile& output) : file(output) {}
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  // A failure waits until the library has returned.
  static void take(png_structp png, png_bytep bytes, std::size_t count) {
    auto& writer = *static_cast<PngWriter*>(png_get_io_ptr(png));
    try {
      if (!writer.failure) writer.file.write(std::as_bytes(std::span(bytes, count)));
    } catch (...) {
      writer.failure = std::current_exception();
    }
  }

  OutputFile& file;
  std::exception_ptr failure;
  CErrorTrap trap{"cannot encode the heights"};
  png_structp png = nullptr;
  png_infop info = nullptr;
};

}  // namespace

void require_png(const std::filesystem::path& path) {
  if (extension_of(path) != ".png")
    throw UsageError(fmt::format("{}: the name of a picture must end in .png", path.string()));
}

void write_png(const Picture& picture, OutputFile& file) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = png_uint_32(picture.width);
  image.height = png_uint_32(picture.height);
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::byte> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
    throw Error(fmt::format("{}: cannot encode the picture: {}", file.path().string(), &image.message[0]));
  }
  file.write({bytes.data(), size});
  file.commit();
}

// The library's simple interface would mark 16-bit samples as linear light, and editors would then convert them.
void write_png(const HeightGrid& grid, std::string comment, OutputFile& file) {
  PngWriter writer(file);
  std::string key = "Comment";
  png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = key.data(), .text = comment.data()};
  writer.trap.run([&] {
    writer.png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, &writer.trap,
        [](png_structp failed, const char* message) {
          static_cast<CErrorTrap*>(png_get_error_ptr(failed))->fail(message);
        },
        nullptr);
    writer.info = png_create_info_struct(writer.png);
    if (writer.info == nullptr) writer.trap.fail("out of memory");
    png_set_write_fn(writer.png, &writer, PngWriter::take, [](png_structp) {});
    png_set_IHDR(writer.png, writer.info, png_uint_32(grid.width), png_uint_32(grid.height), 16, PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(writer.png, writer.info, &text, 1);
    png_write_info(writer.png, writer.info);
    png_set_swap(writer.png);
    for (int y = 0; y < grid.height; ++y)
      png_write_row(writer.png, reinterpret_cast<png_const_bytep>(grid.row(y).data()));
    png_write_end(writer.png, nullptr);
  });
  if (writer.failure) std::rethrow_exception(writer.failure);
  file.commit();
}

}  // namespace terrella
