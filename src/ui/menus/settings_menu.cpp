#include "ui/menus/settings_menu.hpp"
#include <algorithm>

#include "ui/window/key_names.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {

bool SettingsMenu::handle(const SDL_Event& event) {
  const std::optional<KeyChange> change = key_change_in(event);
  if (!rebinding_ || !change) return false;
  // Ctrl may be the start of a chord, so by itself it counts when it is let go.
  if (change->down == change->key.is_ctrl()) return change->down;
  const Key key = change->has_ctrl ? change->chord : change->key;
  const bool cancels = key.code == SDL_SCANCODE_ESCAPE && *rebinding_ != Control::menu;
  // Keys are saved by name, so one whose name reads back as another key is refused.
  if (!cancels && !key_name({key.code}).empty() && key_named("", key_name(key)) == key) {
    note_swap(std::ranges::find(settings_.keys, key) - settings_.keys.begin());
    settings_.bind(*rebinding_, key);
  }
  rebinding_.reset();
  return true;
}

bool SettingsMenu::handle(const Gamepads::Change& change) {
  if (!rebinding_ || !change.down) return false;
  if (change.button != "start" || *rebinding_ == Control::menu) {
    note_swap(std::ranges::find(settings_.buttons, change.button) - settings_.buttons.begin());
    settings_.bind(*rebinding_, change.button);
  }
  rebinding_.reset();
  return true;
}

void SettingsMenu::note_swap(std::ptrdiff_t holder) {
  const bool is_swap = holder < std::ssize(settings_.controls) && Control(holder) != rebinding_;
  swapped_ = is_swap ? std::optional(Control(holder)) : std::nullopt;
}

std::string SettingsMenu::binding_of(Control control) const {
  const std::string name = shows_buttons_ ? settings_.buttons[std::size_t(control)] : key_label(settings_.key(control));
  return name.empty() ? "none" : name;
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
  if (ImGui::Checkbox("Resolution to hold a frame rate", &automatic))
    settings_.resolution = automatic ? std::nullopt : std::optional(1.0);
  if (settings_.resolution) slider("Resolution", *settings_.resolution, Settings::min_resolution, 1, "%.2f");
  if (!settings_.resolution) slider("Frames a second", settings_.frame_rate, Settings::min_frame_rate, 240, "%.0f");
  slider("Field of view", settings_.field_of_view, Settings::min_field_of_view, Settings::max_field_of_view, "%.0f°");
  slider("Mouse speed", settings_.sensitivity, Settings::min_sensitivity, Settings::max_sensitivity, "%.2f");
  ImGui::PopItemWidth();
  ImGui::PushItemWidth(ImGui::GetFontSize() * 6);
  slider("Volume", settings_.volumes.master, 0, 1, "%.2f");
  ImGui::SameLine();
  slider("Effects", settings_.volumes.effects, 0, 1, "%.2f");
  ImGui::SameLine();
  slider("Wind and waves", settings_.volumes.ambience, 0, 1, "%.2f");
  ImGui::PopItemWidth();
  ImGui::Checkbox("Invert the mouse", &settings_.invert_y);
  ImGui::SameLine();
  ImGui::Checkbox("Wait for the screen (vsync)", &settings_.vsync);
  ImGui::Separator();

  const float em = ImGui::GetFontSize();
  const std::size_t columns = ImGui::GetIO().DisplaySize.x > em * 61 ? 3 : 2;
  ImGui::BeginChild("controls", {em * 19 * float(columns), std::max(ImGui::GetIO().DisplaySize.y - em * 22, em * 6)});
  for (std::size_t i = 0; i < settings_.controls.size(); ++i) {
    if (i % columns > 0) ImGui::SameLine(em * 18.5F * float(i % columns));
    ImGui::PushID(int(i));
    const std::string key = rebinding_ == Control(i) ? "Press a key" : binding_of(Control(i));
    if (ImGui::Button((key + "###key").c_str(), {em * 7, 0})) rebinding_ = Control(i);
    ImGui::PopID();
    ImGui::SameLine();
    gui::text(settings_.controls[i].label, swapped_ == Control(i) ? gui::accent : gui::dim);
  }
  ImGui::EndChild();
  ImGui::Separator();
  const bool done = gui::button("Done");
  ImGui::SameLine();
  if (ImGui::Button("Defaults", {em * 8, em * 2})) settings_.reset();
  ImGui::SameLine();
  ImGui::Checkbox("Gamepad", &shows_buttons_);
  if (swapped_) {
    ImGui::SameLine();
    gui::text(settings_.controls[std::size_t(*swapped_)].label + " is now " + binding_of(*swapped_), gui::accent);
  }
  if (done) rebinding_ = swapped_ = std::nullopt;
  return done;
}

}  // namespace terrella
