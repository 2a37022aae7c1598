#include "ui/window/widgets.hpp"

#include "base/text.hpp"
#include "ui/window/gui.hpp"
#include "ui/window/typesetting.hpp"

namespace terrella {

namespace gui {
namespace {

void draw_shaped(ImDrawList& list, ImVec2 corner, ImU32 colour, const Gui::ShapedText& shaped) {
  corner = {std::round(corner.x), std::round(corner.y)};
  list.AddImage(shaped.texture->id(), corner, {corner.x + shaped.size.x, corner.y + shaped.size.y}, {0, 0}, {1, 1},
                colour);
}

}  // namespace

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
  if (!is_simple_text(words)) {
    const Gui::ShapedText& shaped =
        Gui::current().shaped(words, wrap_at > 0 ? std::max(wrap_at - ImGui::GetCursorPosX(), 40.0F) : 0);
    draw_shaped(*ImGui::GetWindowDrawList(), ImGui::GetCursorScreenPos(), colour, shaped);
    return ImGui::Dummy(shaped.size);
  }
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos(wrap_at);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

ImVec2 size_of_text(const std::string& words) {
  return is_simple_text(words) ? ImGui::CalcTextSize(words.data(), words.data() + words.size())
                               : Gui::current().shaped(words, 0).size;
}

void draw_text(ImDrawList& list, ImVec2 corner, ImU32 colour, const std::string& words) {
  if (!is_simple_text(words)) return draw_shaped(list, corner, colour, Gui::current().shaped(words, 0));
  list.AddText(corner, colour, words.data(), words.data() + words.size());
}

void draw_tag(ImVec2 foot, const std::string& words, ImU32 colour) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 size = size_of_text(words);
  const ImVec2 corner = {std::round(foot.x - size.x / 2), std::round(foot.y - size.y)};
  list.AddRectFilled({corner.x - 4, corner.y - 1}, {corner.x + size.x + 4, corner.y + size.y + 1},
                     IM_COL32(10, 15, 25, 140), 4);
  draw_text(list, corner, colour, words);
}

// Dear ImGui still does the editing of text that it cannot show, unseen.
bool text_field(const std::string& label, const char* hint, std::span<char> text) {
  const bool is_simple = is_simple_text(text.data());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = {ImGui::CalcItemWidth(), ImGui::GetFrameHeight()};
  int caret = -1;
  const auto note_caret = [](ImGuiInputTextCallbackData* field) {
    *static_cast<int*>(field->UserData) = field->CursorPos;
    return 0;
  };
  ImGui::PushID(label.c_str());
  ImGui::PushStyleColor(ImGuiCol_Text, is_simple ? IM_COL32_WHITE : 0);
  const bool is_entered = ImGui::InputTextWithHint(
      "##field", hint, text.data(), text.size(),
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackAlways, note_caret, &caret);
  ImGui::PopStyleColor();
  ImGui::PopID();
  if (!is_simple) {
    const Gui::ShapedText& shaped = Gui::current().shaped(text.data(), 0, std::size_t(std::max(caret, 0)));
    const float margin = ImGui::GetStyle().FramePadding.x;
    const ImVec2 start = {corner.x + std::min(margin, size.x - margin - shaped.caret),
                          corner.y + (size.y - shaped.size.y) / 2};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
    draw_shaped(list, start, IM_COL32_WHITE, shaped);
    if (caret >= 0)
      list.AddLine({start.x + shaped.caret, start.y}, {start.x + shaped.caret, start.y + shaped.size.y}, accent);
    list.PopClipRect();
  }
  if (!label.empty()) {
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    gui::text(label);
  }
  return is_entered;
}

// As a label, "##" in the words would hide the rest.
bool selectable_text(int id, const std::string& words, bool is_selected) {
  ImGui::PushID(id);
  const float left = ImGui::GetCursorPosX();
  const bool is_chosen = ImGui::Selectable("##row", is_selected);
  ImGui::SameLine(left);
  text(printable(words));
  ImGui::PopID();
  return is_chosen;
}

void title(const std::string& words) {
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
  draw_text(list, {corner.x + 6, corner.y + size.y * 0.14F}, IM_COL32_WHITE, label);
  ImGui::Dummy(size);
}

float menu_width() { return ImGui::GetFontSize() * 20; }
bool button(const char* label) { return ImGui::Button(label, {menu_width(), ImGui::GetFontSize() * 2}); }

}  // namespace gui

}  // namespace terrella
