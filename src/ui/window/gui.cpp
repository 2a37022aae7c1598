#include "ui/window/gui.hpp"

#include <imgui_impl_vulkan.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "render/vulkan/resources.hpp"

namespace terrella {
namespace {

constexpr std::uint32_t image_count = 3;

// In points. Everything else is measured by it, so the HUD takes the same share of any window.
float font_size_for(const Window& window) {
  return std::round(16 * std::clamp(float(window.pixels().height) / window.density() / 760, 0.8F, 4.0F));
}

// The first is for text and the second for titles.
void add_fonts(float size, [[maybe_unused]] float density) {
#if IMGUI_VERSION_NUM < 19200
  // Later versions draw glyphs at the screen's density by themselves.
  size *= density;
  ImGui::GetIO().FontGlobalScale = 1 / density;
#endif
  constexpr const char* path = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  static constexpr std::array<ImWchar, 3> latin_greek_cyrillic = {0x20, 0x52f, 0};
  std::error_code failure;
  for (const float scale : {1.0F, 2.0F}) {
    ImFontConfig config;
    config.SizePixels = std::round(size * scale * 13 / 16);
    if (std::filesystem::exists(path, failure)) {
      fonts.AddFontFromFileTTF(path, size * scale, nullptr, scale == 1 ? latin_greek_cyrillic.data() : nullptr);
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
  for (const int part : {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Header})
    style.Colors[part] = {0.17F, 0.25F, 0.38F, 0.85F};
  for (const int part : {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered}) {
    style.Colors[part] = {0.26F, 0.4F, 0.6F, 1};
  }
  for (const int part : {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_NavHighlight})
    style.Colors[part] = ImColor(gui::accent);
}

}  // namespace

Gui::Gui(const Window& window, const Gpu& gpu, VkRenderPass pass)
    : gpu_(gpu), font_size_(font_size_for(window)), density_(window.density()) {
  // Versions of ImGui's Vulkan back end use different descriptor types, so the pool has all three.
  constexpr std::uint32_t textures = 16;
  const std::array<VkDescriptorPoolSize, 3> sizes = {{{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, textures},
                                                      {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, textures},
                                                      {VK_DESCRIPTOR_TYPE_SAMPLER, textures}}};
  descriptors_ = {gpu.device(), vkCreateDescriptorPool,
                  VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                             .maxSets = 2 * textures,
                                             .poolSizeCount = sizes.size(),
                                             .pPoolSizes = sizes.data()}};
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard | ImGuiConfigFlags_NoMouseCursorChange;
  add_fonts(font_size_, density_);
  set_style(font_size_ / 16);

  ImGui_ImplSDL2_InitForVulkan(window.handle());
  ImGui_ImplVulkan_InitInfo info = {};
  info.Instance = gpu.instance();
  info.PhysicalDevice = gpu.physical();
  info.Device = gpu.device();
  info.QueueFamily = gpu.queue_family();
  info.Queue = gpu.queue();
  info.DescriptorPool = descriptors_;
  info.MinImageCount = info.ImageCount = image_count;
  // Newer distributions have newer back ends.
#if IMGUI_VERSION_NUM >= 19230
  info.ApiVersion = VK_API_VERSION_1_1;
  info.PipelineInfoMain.RenderPass = pass;
  ImGui_ImplVulkan_Init(&info);
#elif IMGUI_VERSION_NUM >= 19030
  info.RenderPass = pass;
  ImGui_ImplVulkan_Init(&info);
#else
  ImGui_ImplVulkan_Init(&info, pass);
#endif
#if IMGUI_VERSION_NUM < 19000
  Commands upload(gpu);
  ImGui_ImplVulkan_CreateFontsTexture(upload.begin());
  upload.submit();
  upload.wait();
  ImGui_ImplVulkan_DestroyFontUploadObjects();
#endif
}

Gui::~Gui() {
  gpu_.wait_idle();
  ImGui_ImplVulkan_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

bool Gui::suits(const Window& window) const {
  return font_size_for(window) == font_size_ && std::abs(window.density() - density_) < 0.1F;
}

void Gui::handle(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

void Gui::begin_frame() {
  ImGui_ImplVulkan_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() { ImGui::Render(); }
void Gui::record(VkCommandBuffer commands) { ImGui_ImplVulkan_RenderDrawData(ImGui::GetDrawData(), commands); }

namespace gui {

Panel::Panel(const char* id, ImVec2 anchor, bool takes_input) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float margin = ImGui::GetFontSize() * 0.7F;
  const ImVec2 room = {std::max(screen.x - 2 * margin, 1.0F), std::max(screen.y - 2 * margin, 1.0F)};
  ImGui::SetNextWindowPos({margin + room.x * anchor.x, margin + room.y * anchor.y}, ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSizeConstraints({0, 0}, room);
  if (takes_input) ImGui::SetNextWindowBgAlpha(0.88F);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                   (takes_input ? 0
                                : ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing |
                                      ImGuiWindowFlags_NoScrollbar));
}

void text(const std::string& words, ImU32 colour, float wrap_at) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos(wrap_at);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void title(const char* words) {
  ImFont* font = ImGui::GetIO().Fonts->Fonts[1];
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(font, font->LegacySize);
#else
  ImGui::PushFont(font);
#endif
  text(words, accent);
  ImGui::PopFont();
  ImGui::Spacing();
}

void bar(double share, const std::string& label, ImU32 colour) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {menu_width() * 0.7F, ImGui::GetFontSize() * 1.4F};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, IM_COL32(0, 0, 0, 120), 4);
  if (share > 0)
    list.AddRectFilled(corner, {corner.x + size.x * float(std::min(share, 1.0)), corner.y + size.y}, colour, 4);
  list.AddText({corner.x + 6, corner.y + size.y * 0.14F}, IM_COL32_WHITE, label.c_str());
  ImGui::Dummy(size);
}

float menu_width() { return ImGui::GetFontSize() * 20; }
bool button(const char* label) { return ImGui::Button(label, {menu_width(), ImGui::GetFontSize() * 2}); }

}  // namespace gui

}  // namespace terrella
