#include "ui/window/typesetting.hpp"

#include <pango/pangocairo.h>

#include "base/text.hpp"

namespace terrella {
namespace {

template <typename Object, typename Freed>
auto freed_by(Object* object, void (*free)(Freed*)) {
  return std::unique_ptr<Object, void (*)(Freed*)>(object, free);
}

}  // namespace

bool is_simple_text(std::string_view text) {
  // In UTF-8, U+0300 to U+037F start with 0xcc or 0xcd, and all from U+0500 with 0xd4 or more.
  return std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0xd4 || byte == 0xcc || byte == 0xcd; });
}

Typeset typeset(std::string_view text, float line_height, int width, std::size_t caret) {
  // The height of DejaVu's line, in ems.
  constexpr double ems_per_line = 1.164;
  constexpr int largest = 2048;
  const auto context = freed_by(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
  const auto options = freed_by(cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context.get(), options.get());
  const auto layout = freed_by(pango_layout_new(context.get()), g_object_unref);
  const auto font = freed_by(pango_font_description_from_string("DejaVu Sans"), pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), line_height / ems_per_line * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());
  pango_layout_set_width(layout.get(), width > 0 ? width * PANGO_SCALE : -1);
  pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
  const std::string shown = well_formed(clipped(text, 8000));
  pango_layout_set_text(layout.get(), shown.c_str(), -1);

  PangoRectangle box{};
  PangoRectangle cursor{};
  pango_layout_get_pixel_extents(layout.get(), nullptr, &box);
  pango_layout_get_cursor_pos(layout.get(), int(clipped(shown.c_str(), caret).size()), &cursor, nullptr);
  Typeset made = {{std::clamp(box.width, 1, largest), std::clamp(box.height, 1, largest)},
                  cursor.x / PANGO_SCALE - box.x};
  PixelImage& image = made.image;
  image.pixels.resize(std::size_t(image.width) * std::size_t(image.height));
  {
    const auto surface = freed_by(cairo_image_surface_create_for_data(image.pixels[0].data(), CAIRO_FORMAT_ARGB32,
                                                                      image.width, image.height, 4 * image.width),
                                  cairo_surface_destroy);
    const auto pen = freed_by(cairo_create(surface.get()), cairo_destroy);
    cairo_set_source_rgb(pen.get(), 1, 1, 1);
    cairo_move_to(pen.get(), -box.x, -box.y);
    pango_cairo_show_layout(pen.get(), layout.get());
  }
  // Cairo's pixels are blue first, and multiplied by their alpha.
  for (auto& pixel : image.pixels) {
    const auto plain = [alpha = pixel[3]](std::uint8_t value) {
      return std::uint8_t(alpha == 0 ? 255 : std::min(value * 255 / alpha, 255));
    };
    pixel = {plain(pixel[2]), plain(pixel[1]), plain(pixel[0]), pixel[3]};
  }
  return made;
}

}  // namespace terrella
