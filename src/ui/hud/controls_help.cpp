#include "ui/hud/controls_help.hpp"

#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

class ControlsList {
 public:
  ControlsList(const Settings& settings, Play& game) : settings_(settings), controls_(game.controls()) {}

  void add(std::initializer_list<Control> list, const std::string& does, const char* between = ", ") const {
    std::string keys;
    for (const Control control : list) {
      const std::string key = controls_.label_of(control);
      if (key.empty()) return;
      // "Ctrl+Z, Y" is shorter.
      const std::size_t repeated = keys.starts_with("Ctrl+") && key.starts_with("Ctrl+") ? 5 : 0;
      keys.append(keys.empty() ? "" : between).append(key, repeated);
    }
    if (keys == "Wheel Up, Wheel Down") keys = "Wheel";
    gui::text(keys, gui::accent);
    ImGui::SameLine(std::max(ImGui::GetFontSize() * 7.6F, gui::size_of_text(keys).x + ImGui::GetFontSize() * 1.2F));
    gui::text(does, gui::dim);
  }
  void add(Control control) const { add({control}, settings_.controls[std::size_t(control)].label); }
  void add_slots(std::size_t count, const std::string& does) const {
    if (count > 0) add({Control::first_slot, Control(std::size_t(Control::first_slot) + count - 1)}, does, " to ");
  }

 private:
  const Settings& settings_;
  const Controls& controls_;
};

void list_tools(const ControlsList& list, Play& game, const Play::Status& status) {
  using enum Control;
  const bool has_tools = game.controls().tools().is_offered();
  const bool drags = status.toolbox.piece != Toolbox::Piece::none && !status.dwelling;
  if (status.may.edit) {
    list.add({dig}, status.dwelling ? "Take a block" : drags ? "Drag an opening" : "Dig");
    list.add({use}, status.dwelling ? "Place a block"
                    : drags         ? "Drag out a piece"
                    : has_tools     ? "Use the tool"
                                    : "Build");
  }
  list.add_slots(game.controls().slots().size(), "Choose a slot");
  if (!has_tools) return;
  list.add_slots(game.controls().tools().materials().size(), "Material");
  const bool builds = game.controls().tools().offers_building();
  if (game.controls().tools().has_pages()) list.add(materials);
  if (builds) list.add(pick);
  if (status.dwelling) return;
  if (builds)
    list.add({piece}, status.toolbox.piece == Toolbox::Piece::pillar ? "Back to the brush" : "Wall, floor, roof...");
  list.add({larger_brush, smaller_brush}, drags ? "Wall height" : "Brush size");
  if (drags) return list.add({tool}, "Back to the brush");
  list.add({tool, shape}, "Tool, shape");
  if (!builds) return;
  list.add({side}, "Size one side alone");
  list.add(turn);
}

}  // namespace

void draw_controls_help(const Settings& settings, Play& game, const Play::Status& status) {
  using enum Control;
  const Abilities& may = status.may;
  const gui::Panel panel("help", {1, 0}, false);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {8, 1});
  const ControlsList list(settings, game);
  list.add({forward, left, back, right}, status.dwelling ? "Step, turn" : "Move", " ");
  for (std::size_t i = built_in_controls; i < settings.controls.size(); ++i) list.add(Control(i));
  list_tools(list, game, status);
  if (!game.session().state().rules().on_use.empty()) list.add(interact);
  if (!status.dwelling) {
    list.add(jump);
    list.add(sprint);
    if (may.fly) list.add({fly, descend}, "Fly or land, sink");
  }
  if (may.switch_mode && game.world().lattice().columns() != nullptr)
    list.add({cells}, status.dwelling ? "Walk freely" : "Cell by cell");
  if (may.undo) list.add({undo, redo}, "Undo, redo");
  if (may.paste && may.edit && !status.dwelling) list.add({copy, paste}, "Copy, paste");
  if (may.map) list.add(map);
  if (may.change_time) list.add(later);
  list.add({chat, command}, "Chat, command");
  if (game.session().round_trip()) list.add(players);
  list.add(lamp);
  list.add({help, screenshot}, "Hide, screenshot");
  list.add(menu);
  ImGui::PopStyleVar();
}

}  // namespace terrella
