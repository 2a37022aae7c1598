#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace terrella {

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
void title(const std::string& words);
/// The same two, for drawing by hand.
ImVec2 size_of_text(const std::string& words);
void draw_text(ImDrawList& list, ImVec2 corner, ImU32 colour, const std::string& words);
/// Words on a dark patch, under all panels. `foot` is the middle of its lower edge.
void draw_tag(ImVec2 foot, const std::string& words, ImU32 colour);
/// Returns whether Enter was pressed.
bool text_field(const std::string& label, const char* hint, std::span<char> text);
/// A row of a list.
bool selectable_text(int id, const std::string& words, bool is_selected);
inline ImU32 colour_of(const std::array<std::uint8_t, 3>& rgb) { return IM_COL32(rgb[0], rgb[1], rgb[2], 255); }
/// Filled by a share from 0 to 1.
void bar(double share, const std::string& label, ImU32 colour);
/// As wide as a menu.
bool button(const char* label);
float menu_width();

}  // namespace gui

}  // namespace terrella
