#include <fmt/format.h>
#include <png.h>

#include <terrella/client/screen.hpp>

#include "base/os/files.hpp"

namespace terrella {

PixelImage read_png(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, std::size_t{256} << 20);
  png_image png = {.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> opened(&png, png_image_free);
  const auto fault = [&] {
    return Error(fmt::format("{}: cannot be read as a PNG: {}", path.string(), &png.message[0]));
  };
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) throw fault();
  if (std::max(png.width, png.height) > unsigned{PixelImage::max_size})
    throw Error(fmt::format("{}: is {}x{}; the limit is {} along a side", path.string(), png.width, png.height,
                            PixelImage::max_size));
  png.format = PNG_FORMAT_RGBA;
  PixelImage image = {int(png.width), int(png.height)};
  image.pixels.resize(std::size_t{png.width} * png.height);
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) throw fault();
  return image;
}

}  // namespace terrella
