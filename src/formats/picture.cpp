#include "formats/picture.hpp"

#include <fmt/core.h>
#include <png.h>

#include <terrella/core/error.hpp>

namespace terrella {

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

}  // namespace terrella
