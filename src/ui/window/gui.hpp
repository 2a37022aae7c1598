#pragma once

#include <imgui.h>

#include <string>

#include "ui/window/window.hpp"

namespace terrella {

/// Dear ImGui, joined to the window and the GPU, in the game's style.
class Gui {
 public:
  Gui(const Window& window, const Gpu& gpu, VkRenderPass pass);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// False once the window has another size or density than its fonts were made for.
  bool suits(const Window& window) const;
  static void handle(const SDL_Event& event);
  /// Widgets go between these two.
  static void begin_frame();
  static void end_frame();
  static void record(VkCommandBuffer commands);

 private:
  const Gpu& gpu_;
  float font_size_;
  float density_;
  vk::DescriptorPool descriptors_;
};

namespace gui {

inline constexpr ImU32 accent = IM_COL32(255, 205, 110, 255);
inline constexpr ImU32 dim = IM_COL32(190, 200, 215, 255);
inline constexpr ImU32 alarm = IM_COL32(255, 130, 110, 255);

/// A borderless panel that fits its contents. `anchor` is from (0, 0) to (1, 1), on both it and the screen. It is drawn
/// while this object lives.
class Panel {
 public:
  Panel(const char* id, ImVec2 anchor, bool takes_input);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::End(); }
};

/// Shows any text as it is: none of it is taken for a format or a label's id.
void text(const std::string& words, ImU32 colour = IM_COL32_WHITE, float wrap_at = -1);
void title(const char* words);
/// Filled by a share from 0 to 1.
void bar(double share, const std::string& label, ImU32 colour);
/// As wide as a menu.
bool button(const char* label);
float menu_width();

}  // namespace gui

}  // namespace terrella
