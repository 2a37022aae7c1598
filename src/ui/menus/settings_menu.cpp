#include "ui/menus/settings_menu.hpp"

#include "ui/window/gui.hpp"
#include "ui/window/key_names.hpp"

namespace terrella {

bool SettingsMenu::handle(const SDL_Event& event) {
  const std::optional<KeyChange> change = key_change_in(event);
  if (!rebinding_ || !change || !change->down) return false;
  const SDL_Scancode key = change->key;
  // Keys are saved by name, so one whose name reads back as another key is refused.
  if (key != SDL_SCANCODE_ESCAPE && key_named("", key_name(key)) == key) {
    settings_.bind(*rebinding_, key);
  }
  rebinding_.reset();
  return true;
}

bool SettingsMenu::draw() {
  const gui::Panel panel("settings", {0.5F, 0.5F}, true);
  gui::title("Settings");
  ImGui::PushItemWidth(gui::menu_width());
  int quality = settings_.quality ? int(*settings_.quality) + 1 : 0;
  if (ImGui::Combo("Quality", &quality, "To suit the device\0Low\0Medium\0High\0")) {
    settings_.quality = quality > 0 ? std::optional(Quality(quality - 1)) : std::nullopt;
  }
  const auto slider = [](const char* label, double& value, double low, double high, const char* format) {
    ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &low, &high, format, ImGuiSliderFlags_AlwaysClamp);
  };
  bool automatic = !settings_.resolution;
  if (ImGui::Checkbox("Resolution to suit the device", &automatic))
    settings_.resolution = automatic ? std::nullopt : std::optional(1.0);
  if (settings_.resolution) slider("Resolution", *settings_.resolution, Settings::min_resolution, 1, "%.2f");
  slider("Field of view", settings_.field_of_view, Settings::min_field_of_view, Settings::max_field_of_view, "%.0f°");
  slider("Mouse speed", settings_.sensitivity, Settings::min_sensitivity, Settings::max_sensitivity, "%.2f");
  ImGui::PopItemWidth();
  ImGui::Checkbox("Invert the mouse", &settings_.invert_y);
  ImGui::SameLine();
  ImGui::Checkbox("Wait for the screen (vsync)", &settings_.vsync);
  ImGui::Separator();

  const float em = ImGui::GetFontSize();
  for (std::size_t i = 0; i < settings_.controls.size(); ++i) {
    if (i % 2 == 1) ImGui::SameLine(em * 17);
    ImGui::PushID(int(i));
    const std::string key = rebinding_ == Control(i) ? "Press a key" : key_label(settings_.keys[i]);
    if (ImGui::Button(key.c_str(), {em * 7, 0})) rebinding_ = Control(i);
    ImGui::PopID();
    ImGui::SameLine();
    gui::text(settings_.controls[i].label, gui::dim);
  }
  ImGui::Separator();
  const bool done = gui::button("Done");
  ImGui::SameLine();
  if (ImGui::Button("Defaults", {em * 8, em * 2})) settings_.reset();
  if (done) rebinding_.reset();
  return done;
}

}  // namespace terrella
