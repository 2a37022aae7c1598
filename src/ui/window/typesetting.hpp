#pragma once

#include <terrella/client/screen.hpp>

namespace terrella {

/// Whether Dear ImGui's own font will do for some text: Latin, Greek and Cyrillic, with no combining marks.
bool is_simple_text(std::string_view text);

struct Typeset {
  PixelImage image;  ///< White, but for glyphs that have colours of their own.
  int caret = 0;     ///< From the left.
};

/// Draws text in any script, in the system's fonts, with Pango. Sizes are in pixels, and the caret's place in bytes. A
/// `width` of 0 does not wrap.
Typeset typeset(std::string_view text, float line_height, int width, std::size_t caret = 0);

}  // namespace terrella
