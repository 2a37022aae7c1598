#pragma once

#include "ui/hud/presentation.hpp"

namespace terrella {

/// What lies behind a ScreenPage while it is being filled, within a panel.
struct ScreenContext {
  const Presentation& presentation;
  const Palette& palette;
  entt::entity subject = entt::null;
  float text_width = 28;  ///< In ems.
  bool is_closed = false;
  bool was_clicked = false;
  int controls = 0;  ///< So far.

  void fill(const std::function<void(ScreenPage&)>& contents);
};

/// Over the last item, so many points wide. Throws a UsageError for a picture that the game lacks.
void draw_slot(const Presentation& presentation, const Palette& palette, const ItemSlot& item, float side,
               bool is_hovered);

}  // namespace terrella
