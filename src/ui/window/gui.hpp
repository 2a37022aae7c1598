#pragma once

#include <map>

#include "ui/window/gui_renderer.hpp"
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
  void begin_frame();
  static void end_frame();
  void record(VkCommandBuffer commands) { renderer_.record(commands, *ImGui::GetDrawData()); }

  /// Text that Pango has drawn, in points.
  struct ShapedText {
    std::unique_ptr<const GuiRenderer::Texture> texture;
    ImVec2 size;
    float caret;
    std::uint64_t last_shown;
  };

  /// The one that widgets are being drawn with.
  static Gui& current() { return *static_cast<Gui*>(ImGui::GetIO().UserData); }
  // What these give is valid for the frame.
  /// At the size of the present font. A `width` of 0 does not wrap.
  const ShapedText& shaped(const std::string& text, float width, std::size_t caret = 0);
  /// The picture must outlive this.
  ImTextureID texture_of(const PixelImage& picture);
  /// For one that need not: it is known by a hash of its pixels, and dropped once it is no longer shown.
  ImTextureID passing_texture_of(const PixelImage& picture, std::uint64_t hash);

 private:
  const Gpu& gpu_;
  float font_size_;
  float density_;
  GuiRenderer renderer_;
  std::unique_ptr<const GuiRenderer::Texture> font_texture_;
  std::map<std::tuple<std::string, float, int, std::size_t>, ShapedText> texts_;
  std::map<const PixelImage*, std::unique_ptr<const GuiRenderer::Texture>> pictures_;
  std::map<std::uint64_t, std::pair<std::unique_ptr<const GuiRenderer::Texture>, std::uint64_t>> passing_pictures_;
  std::uint64_t frames_ = 0;
};

}  // namespace terrella
