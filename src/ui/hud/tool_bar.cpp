#include "ui/hud/tool_bar.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "sim/building/pieces.hpp"
#include "ui/screens/screen_context.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

constexpr ImU32 unchosen = IM_COL32(150, 160, 175, 255);

std::string slot_key(const Settings& settings, std::size_t slot) {
  return std::string(clipped(key_label(settings.keys[std::size_t(Control::first_slot) + slot]), 4));
}

void add_word(const std::string& word, ImU32 colour) {
  gui::text(word, colour);
  ImGui::SameLine(0, ImGui::GetFontSize() * 0.35F);
}

void draw_choices(const Toolbox& toolbox, const ToolChoice& offered) {
  for (const Tool tool : {Tool::build, Tool::paint, Tool::smooth, Tool::flatten, Tool::pour, Tool::drain}) {
    if (is_for_liquids(tool) && !offered.offers_liquids()) break;
    add_word(std::string(name_of(tool)) + " ",
             tool == toolbox.tool && toolbox.piece == Toolbox::Piece::none ? gui::accent : unchosen);
  }
  if (!offered.offers_building()) return ImGui::NewLine();
  add_word("| ", unchosen);
  constexpr std::array pieces = {"wall ", "floor, roof ", "ramp ", "pillar"};
  for (std::size_t i = 0; i < pieces.size(); ++i)
    add_word(pieces[i], Toolbox::Piece(i + 1) == toolbox.piece ? gui::accent : unchosen);
  ImGui::NewLine();
}

// Full sizes, with the side that is being resized picked out.
void draw_sides(const Vec3& sides, std::optional<int> chosen) {
  for (int axis = 0; axis < 3; ++axis) {
    add_word(fmt::format("{:g}", std::round(sides[axis] * 10) / 10), axis == chosen ? gui::accent : IM_COL32_WHITE);
    add_word(axis < 2 ? "×" : "m", IM_COL32_WHITE);
  }
  constexpr std::array names = {"width", "depth", "height"};
  if (chosen) add_word(names.at(std::size_t(*chosen)), gui::accent);
}

void draw_piece(Play& game, const Play::Status& status) {
  const Toolbox& toolbox = status.toolbox;
  const std::optional<Brush>& piece = game.piece();
  if (!piece) return add_word(toolbox.stroking ? "cancelled" : "aim at something nearer", gui::dim);
  if (toolbox.stroking) {
    if (piece->tool == Tool::dig) add_word("opening", IM_COL32_WHITE);
    draw_sides(piece->sides, std::nullopt);
    return add_word("(width, depth, height)", gui::dim);
  }
  if (toolbox.piece == Toolbox::Piece::wall || toolbox.piece == Toolbox::Piece::pillar)
    add_word(fmt::format("{:.3g} m high,", wall_height_of(toolbox, status.may, game.world().lattice())),
             IM_COL32_WHITE);
  add_word(toolbox.piece == Toolbox::Piece::floor ? "drag it out; a roof begins at a wall's top" : "drag it out",
           gui::dim);
}

void draw_brush(Play& game, const Play::Status& status) {
  const Toolbox& toolbox = status.toolbox;
  const Vec3 sides = sides_allowed(toolbox, status.may, game.world().lattice());
  const std::optional<int> side = game.controls().tools().side();
  if (status.dwelling || (sides == Vec3(0) && !side)) return add_word("one block", IM_COL32_WHITE);
  add_word(printable(game.session().state().rules().shape_name(toolbox.shape)), IM_COL32_WHITE);
  if (toolbox.shape == Shape::sphere && toolbox.sides == Vec3(0) && !side) {
    add_word(fmt::format("{:.3g} m wide", sides.x), IM_COL32_WHITE);
  } else {
    draw_sides(glm::max(sides, game.world().lattice().cell_size()), side);
  }
  if (toolbox.turn != 0) add_word(fmt::format("turned {:.0f}°", toolbox.turn), gui::dim);
}

void draw_tools(const Settings& settings, Play& game, const Play::Status& status) {
  const Palette& palette = game.world().terrain().palette();
  const Toolbox& toolbox = status.toolbox;
  std::vector<Material> hotbar = game.controls().tools().materials();
  const std::size_t slots = hotbar.size();
  // One that has been picked goes at the end.
  if (toolbox.material != Material::air && std::ranges::count(hotbar, toolbox.material) == 0)
    hotbar.push_back(toolbox.material);
  const gui::Panel panel("tools", {0.5F, 1}, false);
  if (!status.dwelling) draw_choices(toolbox, game.controls().tools());
  const Tool tool = toolbox.piece == Toolbox::Piece::none && !status.dwelling ? toolbox.tool : Tool::build;
  if (tool != Tool::drain)
    add_word(
        printable(tool == Tool::pour ? game.world().nature()[toolbox.liquid].name : palette[toolbox.material].name) +
            ",",
        IM_COL32_WHITE);
  toolbox.piece != Toolbox::Piece::none && !status.dwelling ? draw_piece(game, status) : draw_brush(game, status);
  ImGui::NewLine();

  const float slot = ImGui::GetFontSize() * 2.8F;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t i = 0; i < hotbar.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 2);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 middle = {corner.x + slot / 2, corner.y + slot / 2};
    const auto [red, green, blue] = palette[hotbar[i]].colour;
    list.AddNgonFilled(middle, slot * 0.42F, IM_COL32(red, green, blue, 255), 6);
    if (hotbar[i] == toolbox.material) list.AddNgon(middle, slot * 0.47F, gui::accent, 6, 3);
    const std::string number = i < slots ? slot_key(settings, i) : "";
    const ImVec2 size = ImGui::CalcTextSize(number.c_str());
    list.AddText({middle.x - size.x / 2, middle.y - size.y / 2}, red + green > 340 ? IM_COL32_BLACK : IM_COL32_WHITE,
                 number.c_str());
    ImGui::Dummy({slot, slot});
  }
}

void draw_slots(const App& app, const Settings& settings, Play& game) {
  const std::vector<ItemSlot>& slots = game.controls().slots();
  if (slots.empty()) return;
  const gui::Panel panel("slots", {0.5F, 1}, false);
  const auto chosen = std::ranges::find(slots, true, &ItemSlot::is_selected);
  gui::text(chosen != slots.end() ? printable(chosen->label) : "", gui::dim);
  const float side = std::round(ImGui::GetFontSize() * 3.2F);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 4);
    ImGui::Dummy({side, side});
    draw_slot(Presentation::of(app), game.world().terrain().palette(), slots[i], side, false);
    const ImVec2 corner = ImGui::GetItemRectMin();
    gui::draw_text(*ImGui::GetWindowDrawList(), {corner.x + 4, corner.y + 1}, IM_COL32(255, 255, 255, 130),
                   slot_key(settings, i));
  }
}

}  // namespace

void draw_tool_bar(const App& app, const Settings& settings, Play& game, const Play::Status& status) {
  game.controls().tools().is_offered() ? draw_tools(settings, game, status) : draw_slots(app, settings, game);
}

}  // namespace terrella
