#include "ui/hud/aim_hud.hpp"

#include <absl/strings/str_replace.h>

#include "base/text.hpp"
#include "game/entities/aiming.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

ImVec2 middle_of_window() {
  return {std::floor(ImGui::GetIO().DisplaySize.x / 2), std::floor(ImGui::GetIO().DisplaySize.y / 2)};
}

void draw_cross() {
  const ImVec2 middle = middle_of_window();
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const auto& [grow, colour] :
       {std::pair{1.0F, IM_COL32(0, 0, 0, 110)}, std::pair{0.0F, IM_COL32(255, 255, 255, 235)}}) {
    const float arm = std::round(ImGui::GetFontSize() * 0.45F) + grow;
    list.AddRectFilled({middle.x - arm, middle.y - 1 - grow}, {middle.x + arm, middle.y + 1 + grow}, colour);
    list.AddRectFilled({middle.x - 1 - grow, middle.y - arm}, {middle.x + 1 + grow, middle.y + arm}, colour);
  }
}

}  // namespace

void draw_crosshair(Play& game, const Play::Status& status) {
  const ImVec2 middle = middle_of_window();
  const float em = ImGui::GetFontSize();
  if (!status.dwelling) draw_cross();
  if (status.toolbox.progress > 0) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircle(middle, 1.1F * em, IM_COL32(0, 0, 0, 90), 32, 0.32F * em);
    list.PathArcTo(middle, 1.1F * em, float(radians(-90)), float(radians(360 * status.toolbox.progress - 90)), 32);
    list.PathStroke(gui::accent, 0, 0.22F * em);
  }
  const ImVec2 below = {middle.x, middle.y + 3 * em};
  SimulationState& state = game.session().state();
  if (status.toolbox.too_hard != Material::air) {
    const std::string name = absl::StrReplaceAll(state.terrain().palette()[status.toolbox.too_hard].name, {{"_", " "}});
    return gui::draw_tag(below, "Your tool cannot dig " + name, gui::alarm);
  }
  if (state.registry().view<UsePrompt>().empty()) return;
  const std::optional<AimHit> target = use_target(state, game.session().player());
  const auto* prompt =
      target && target->entity != entt::null ? state.registry().try_get<UsePrompt>(target->entity) : nullptr;
  if (prompt != nullptr && !prompt->text.empty())
    gui::draw_tag(below,
                  "[" + game.controls().label_of(Control::interact) + "]  " + printable(clipped(prompt->text, 200)),
                  IM_COL32_WHITE);
}

void draw_labels(const std::vector<WorldText>& labels, const Camera& camera) {
  const ImVec2 middle = middle_of_window();
  const double focal_length = middle.y / std::tan(camera.field_of_view / 2);
  const float em = ImGui::GetFontSize();
  for (const auto& [position, text, rgb, is_marker] : labels) {
    const Vec3 offset = position - camera.position;
    const double depth = glm::dot(offset, camera.ahead);
    if (!(depth > 0.1 || (is_marker && depth <= 0.1))) continue;
    const std::string words = printable(clipped(text, 200));
    glm::dvec2 at = glm::dvec2(glm::dot(offset, camera.right), glm::dot(offset, camera.down())) *
                    (focal_length / std::max(depth, 0.1));
    if (is_marker) {
      // One that is out of view goes to the edge to which the player should turn.
      const glm::dvec2 room(middle.x - gui::size_of_text(words).x / 2 - em, middle.y * 0.62);
      const bool is_to_the_side = std::abs(glm::dot(offset, camera.down())) < 0.5 * glm::length(offset);
      if (depth <= 0.1 && is_to_the_side) at = {std::copysign(room.x, at.x), 0};
      const double beyond = std::max(std::abs(at.x) / std::max(room.x, 1.0), std::abs(at.y) / room.y);
      if (beyond > 1 || depth <= 0.1) at /= std::max(beyond, 1e-9);
      const ImVec2 tip = {middle.x + float(at.x), middle.y + float(at.y)};
      ImGui::GetBackgroundDrawList()->AddNgonFilled(tip, 0.45F * em, IM_COL32(0, 0, 0, 150), 4);
      ImGui::GetBackgroundDrawList()->AddNgonFilled(tip, 0.33F * em, gui::colour_of(rgb), 4);
      at.y -= 0.7 * em;
    }
    gui::draw_tag({middle.x + float(at.x), middle.y + float(at.y)}, words, gui::colour_of(rgb));
  }
}

}  // namespace terrella
