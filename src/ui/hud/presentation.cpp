#include "ui/hud/presentation.hpp"

#include "base/text.hpp"
#include "game/simulation_state.hpp"
#include "ui/play/models.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {

void Presentation::draw_panels(Simulation& simulation) const {
  for (std::size_t i = 0; i < panels.size(); ++i) {
    Panel contents;
    panels[i].fill(simulation, contents);
    if (contents.lines_.empty()) continue;
    const gui::Panel panel(("game" + std::to_string(i)).c_str(), {float(panels[i].x), float(panels[i].y)}, false);
    for (const auto& [kind, text, rgb, share] : contents.lines_) {
      const ImU32 colour = gui::colour_of(rgb);
      if (kind == Panel::Line::Kind::title) gui::title(printable(text));
      if (kind == Panel::Line::Kind::text) gui::text(printable(text), colour);
      if (kind == Panel::Line::Kind::bar) gui::bar(share, printable(text), colour);
    }
  }
}

void Presentation::draw_canvas(Simulation& simulation, Scene& scene, std::vector<WorldText>& labels) const {
  Canvas canvas;
  for (const auto& draw : on_draw) draw(simulation, canvas);
  for (const auto& [number, axes, scale] : canvas.items_) {
    if (auto model = model_for(SimulationState::of(simulation).rules(), number))
      scene.figures.push_back({std::move(model), axes, scale});
  }
  for (auto& [place, text, colour, is_marker] : canvas.labels_)
    labels.push_back({place, std::move(text), colour, is_marker});
}

bool Presentation::direct_camera(Simulation& simulation, Camera& camera, bool shows_player) const {
  if (on_camera.empty()) return shows_player;
  CameraView view = {camera.position, camera.ahead, -camera.down(), camera.field_of_view, shows_player};
  for (const auto& handler : on_camera) handler(simulation, view);
  require_range("a camera's distance from the centre", glm::length(view.position), 0, 1e9);
  require_range("the length of a camera's direction", glm::length(view.ahead), 1e-100, 1e100);
  require_range("a camera's field of view", view.field_of_view, radians(0.1), radians(170));
  const Vec3 ahead = glm::normalize(view.ahead);
  const Vec3 right = glm::cross(ahead, view.up);
  camera = {view.position, ahead, glm::length(right) > 1e-9 ? glm::normalize(right) : LocalFrame::at(ahead).east,
            view.field_of_view};
  return view.shows_player;
}

std::vector<Material> hotbar_of(const App& app) {
  using enum Material;
  const Palette& palette = Rules::of(app).palette;
  std::vector<Material> materials = app.hotbar;
  std::erase_if(materials, [&palette](Material material) { return !palette.can_build_with(material); });
  if (materials.empty()) {
    for (const auto& [number, info] : palette.own()) materials.push_back(number);
    materials.insert(materials.end(), {stone, dirt, grass, sand, snow, planks, brick, slate, gold});
  }
  materials.resize(std::min<std::size_t>(materials.size(), 9));
  return materials;
}

}  // namespace terrella
