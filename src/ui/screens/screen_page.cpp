#include <fmt/format.h>
#include <imgui_internal.h>

#include "base/text.hpp"
#include "ui/screens/screen_context.hpp"
#include "ui/window/gui.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

const PixelImage& picture_named(const Presentation& presentation, const std::string& name) {
  const auto found = presentation.pictures.find(name);
  if (found == presentation.pictures.end()) throw UsageError(fmt::format("there is no picture called '{}'", name));
  return found->second;
}

// Gives a control its id, and notes whether it was used.
template <typename Draw>
bool control(ScreenContext& context, Draw&& draw) {
  ImGui::PushID(context.controls++);
  const bool is_used = draw();
  ImGui::PopID();
  context.was_clicked = context.was_clicked || is_used;
  return is_used;
}

// A prism, lit from above.
void draw_block(ImDrawList& list, ImVec2 middle, float radius, const std::array<std::uint8_t, 3>& colour) {
  const auto corner = [&](int i) {
    return ImVec2(middle.x + radius * std::sin(float(radians(60 * i))),
                  middle.y - radius * std::cos(float(radians(60 * i))));
  };
  for (const auto& [first, light] : {std::pair(-1, 1.15), std::pair(1, 0.7), std::pair(3, 0.9)}) {
    const auto lit = [by = light](std::uint8_t value) { return std::uint8_t(std::min(value * by, 255.0)); };
    list.AddQuadFilled(middle, corner(first), corner(first + 1), corner(first + 2),
                       gui::colour_of({lit(colour[0]), lit(colour[1]), lit(colour[2])}));
  }
}

}  // namespace

void draw_slot(const Presentation& presentation, const Palette& palette, const ItemSlot& item, float side,
               bool is_hovered) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = {low.x + side, low.y + side};
  const float margin = std::round(side * 0.12F);
  list.AddRectFilled(low, high, is_hovered ? IM_COL32(66, 102, 153, 230) : IM_COL32(12, 18, 30, 170), 5);
  if (!item.picture.empty()) {
    list.AddImage(Gui::current().texture_of(picture_named(presentation, item.picture)),
                  {low.x + margin, low.y + margin}, {high.x - margin, high.y - margin});
  } else if (item.material) {
    draw_block(list, {low.x + side / 2, low.y + side / 2}, side / 2 - margin, palette[*item.material].colour);
  }
  if (item.is_dimmed) list.AddRectFilled(low, high, IM_COL32(12, 18, 30, 125), 5);
  list.AddRect(low, high, item.is_selected ? gui::accent : IM_COL32(255, 255, 255, 40), 5, 0, item.is_selected ? 3 : 1);
  if (!item.count) return;
  const std::string count =
      std::abs(double(*item.count)) < 10'000 ? std::to_string(*item.count) : fmt::format("{}k", *item.count / 1000);
  const ImVec2 size = gui::size_of_text(count);
  const ImVec2 corner = {high.x - size.x - 4, high.y - size.y - 2};
  gui::draw_text(list, {corner.x + 1, corner.y + 1}, IM_COL32_BLACK, count);
  gui::draw_text(list, corner, IM_COL32_WHITE, count);
}

void ScreenContext::fill(const std::function<void(ScreenPage&)>& contents) {
  // The group is ended even if the game throws.
  struct Group {
    Group() { ImGui::BeginGroup(); }
    ~Group() { ImGui::EndGroup(); }
  } const group;
  ScreenPage page(*this);
  contents(page);
}

entt::entity ScreenPage::subject() const { return context_.subject; }
void ScreenPage::close() { context_.is_closed = true; }

// NOLINTBEGIN(readability-make-member-function-const): each adds to the page, which Dear ImGui holds.
void ScreenPage::title(const std::string& text) {
  gui::title(printable(text));
  ImGui::EndGroup();
  ImGui::BeginGroup();
}

void ScreenPage::text(const std::string& text, Colour colour) {
  gui::text(printable(text), gui::colour_of(colour),
            ImGui::GetCursorPosX() + context_.text_width * ImGui::GetFontSize());
}

void ScreenPage::bar(double share, const std::string& label, Colour colour) {
  gui::bar(share, printable(label), gui::colour_of(colour));
}

void ScreenPage::picture(const std::string& name, double lines) {
  const PixelImage& image = picture_named(context_.presentation, name);
  const float height = float(lines > 0.1 ? std::min(lines, 100.0) : 0.1) * ImGui::GetFontSize();
  ImGui::Image(Gui::current().texture_of(image), {height * float(image.width) / float(image.height), height});
}

bool ScreenPage::button(const std::string& label, bool is_enabled) {
  const std::string words = printable(label);
  const ImVec2 size = gui::size_of_text(words);
  const float em = ImGui::GetFontSize();
  return control(context_, [&] {
    ImGui::BeginDisabled(!is_enabled);
    const bool is_pressed = ImGui::Button("##button", {std::max(size.x + 1.4F * em, 5 * em), 1.8F * em});
    ImGui::EndDisabled();
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    gui::draw_text(*ImGui::GetWindowDrawList(), {(low.x + high.x - size.x) / 2, (low.y + high.y - size.y) / 2},
                   is_enabled ? IM_COL32_WHITE : IM_COL32(255, 255, 255, 100), words);
    return is_pressed;
  });
}

bool ScreenPage::check_box(const std::string& label, bool& is_on) {
  const bool has_changed = control(context_, [&] { return ImGui::Checkbox("##box", &is_on); });
  ImGui::SameLine();
  gui::text(printable(label));
  return has_changed;
}

bool ScreenPage::list(const std::vector<std::string>& rows, std::size_t& chosen, int lines) {
  return control(context_, [&] {
    const float line = ImGui::GetTextLineHeightWithSpacing();
    if (!ImGui::BeginListBox("##list", {gui::menu_width() * 0.7F, line * (float(std::max(lines, 1)) + 0.4F)}))
      return false;
    const std::size_t before = chosen;
    ImGuiListClipper shown;
    shown.Begin(int(rows.size()), line);
    while (shown.Step()) {
      for (int i = shown.DisplayStart; i < shown.DisplayEnd; ++i) {
        if (gui::selectable_text(i, rows[std::size_t(i)], std::size_t(i) == chosen)) chosen = std::size_t(i);
      }
    }
    ImGui::EndListBox();
    return chosen != before;
  });
}

bool ScreenPage::text_field(const std::string& label, std::string& text, std::size_t max_bytes) {
  std::vector<char> typed(std::min<std::size_t>(max_bytes, 1 << 16) + 1);
  clipped(text, typed.size() - 1).copy(typed.data(), typed.size() - 1);
  ImGui::SetNextItemWidth(gui::menu_width() * 0.7F);
  const bool is_entered = control(context_, [&] { return gui::text_field(printable(label), "", typed); });
  text = typed.data();
  return is_entered;
}

ScreenPage::Click ScreenPage::slot(const ItemSlot& item) {
  const float side = std::round(ImGui::GetFontSize() * 3.2F);
  Click click = Click::none;
  control(context_, [&] {
    if (ImGui::InvisibleButton("##slot", {side, side})) click = Click::left;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) click = Click::right;
    return click != Click::none;
  });
  draw_slot(context_.presentation, context_.palette, item, side, ImGui::IsItemHovered());
  if (ImGui::IsItemHovered() && !item.label.empty()) {
    ImGui::BeginTooltip();
    gui::text(printable(item.label));
    ImGui::EndTooltip();
  }
  return click;
}

void ScreenPage::same_line() { ImGui::SameLine(); }
void ScreenPage::gap() { ImGui::Dummy({0, ImGui::GetFontSize() * 0.5F}); }

void ScreenPage::next_column() {
  ImGui::EndGroup();
  ImGui::SameLine(0, ImGui::GetFontSize() * 1.5F);
  // Or else the first line would be pushed down to the baseline of the last column's buttons.
  ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset = 0;
  ImGui::BeginGroup();
}
// NOLINTEND(readability-make-member-function-const)

}  // namespace terrella
