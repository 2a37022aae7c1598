#include "ui/window/gui.hpp"

#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "ui/window/typesetting.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

// In points. Everything else is measured by it, so the HUD takes the same share of any window.
float font_size_for(const Window& window) {
  return std::round(16 * std::clamp(float(window.pixels().height) / window.density() / 760, 0.8F, 4.0F));
}

// The first is for text and the second for titles.
void add_fonts(float size, float density) {
  size *= density;
  ImGui::GetIO().FontGlobalScale = 1 / density;
  constexpr const char* path = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  static constexpr std::array<ImWchar, 3> latin_greek_cyrillic = {0x20, 0x4ff, 0};
  std::error_code failure;
  for (const float scale : {1.0F, 2.0F}) {
    ImFontConfig config;
    config.SizePixels = std::round(size * scale * 13 / 16);
    if (std::filesystem::exists(path, failure)) {
      fonts.AddFontFromFileTTF(path, size * scale, nullptr, latin_greek_cyrillic.data());
    } else {
      fonts.AddFontDefault(&config);
    }
  }
}

void set_style(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  ImGui::StyleColorsDark();
  style.WindowRounding = 8;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 5;
  style.WindowBorderSize = 0;
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {8, 5};
  style.ScaleAllSizes(scale);
  style.Colors[ImGuiCol_WindowBg] = {0.04F, 0.06F, 0.1F, 0.62F};
  for (const int part : {ImGuiCol_Button, ImGuiCol_FrameBg}) style.Colors[part] = {0.17F, 0.25F, 0.38F, 0.85F};
  style.Colors[ImGuiCol_Header] = {0.24F, 0.36F, 0.55F, 1};
  for (const int part : {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered}) {
    style.Colors[part] = {0.28F, 0.44F, 0.66F, 1};
  }
  for (const int part : {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_NavHighlight})
    style.Colors[part] = ImColor(gui::accent);
}

}  // namespace

Gui::Gui(const Window& window, const Gpu& gpu, VkRenderPass pass)
    : gpu_(gpu), font_size_(font_size_for(window)), density_(window.density()), renderer_(gpu, pass) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.UserData = this;
  io.ConfigFlags |=
      ImGuiConfigFlags_NavEnableKeyboard | ImGuiConfigFlags_NavEnableGamepad | ImGuiConfigFlags_NoMouseCursorChange;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  add_fonts(font_size_, density_);
  set_style(font_size_ / 16);
  ImGui_ImplSDL2_InitForVulkan(window.handle());

  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  font_texture_ = renderer_.upload(width, height, pixels);
  io.Fonts->SetTexID(font_texture_->id());
}

Gui::~Gui() {
  gpu_.wait_idle();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

bool Gui::suits(const Window& window) const {
  return font_size_for(window) == font_size_ && std::abs(window.density() - density_) < 0.1F;
}

void Gui::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

void Gui::begin_frame() {
  // By then no frame that showed a text is in flight, even if the window has refused some since.
  constexpr std::uint64_t frames_kept = 60;
  const std::uint64_t oldest = std::max(++frames_, frames_kept) - frames_kept;
  std::erase_if(texts_, [oldest](const auto& entry) { return entry.second.last_shown < oldest; });
  std::erase_if(passing_pictures_, [oldest](const auto& entry) { return entry.second.second < oldest; });
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() { ImGui::Render(); }

const Gui::ShapedText& Gui::shaped(const std::string& text, float width, std::size_t caret) {
  // Each is an allocation on the GPU, of which there may be only 4096. Past this, one text stands for all the rest.
  constexpr std::size_t most_texts = 1000;
  std::tuple key(text, ImGui::GetFontSize() * density_, int(width * density_), caret);
  if (texts_.size() >= most_texts && !texts_.contains(key)) key = {"\u2026", std::get<1>(key), 0, 0};
  ShapedText& found = texts_[key];
  if (!found.texture) {
    const auto [image, caret_at] = std::apply(typeset, key);
    found = {renderer_.upload(image.width, image.height, image.pixels.data()),
             {float(image.width) / density_, float(image.height) / density_},
             float(caret_at) / density_};
  }
  found.last_shown = frames_;
  return found;
}

ImTextureID Gui::texture_of(const PixelImage& picture) {
  constexpr int largest_blocky = 32;
  auto& texture = pictures_[&picture];
  if (!texture)
    texture = renderer_.upload(picture.width, picture.height, picture.pixels.data(),
                               std::max(picture.width, picture.height) <= largest_blocky);
  return texture->id();
}

ImTextureID Gui::passing_texture_of(const PixelImage& picture, std::uint64_t hash) {
  auto& [texture, last_shown] = passing_pictures_[hash];
  if (!texture) texture = renderer_.upload(picture.width, picture.height, picture.pixels.data());
  last_shown = frames_;
  return texture->id();
}

}  // namespace terrella
