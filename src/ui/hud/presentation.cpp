#include "ui/hud/presentation.hpp"

#include "base/text.hpp"
#include "game/simulation_state.hpp"
#include "ui/play/models.hpp"
#include "ui/window/gui.hpp"

namespace terrella {

void Presentation::draw_panels(Simulation& simulation) const {
  for (std::size_t i = 0; i < panels.size(); ++i) {
    Panel contents;
    panels[i].fill(simulation, contents);
    if (contents.lines_.empty()) continue;
    const gui::Panel panel(("game" + std::to_string(i)).c_str(), {float(panels[i].x), float(panels[i].y)}, false);
    for (const auto& [kind, text, rgb, share] : contents.lines_) {
      const ImU32 colour = IM_COL32(rgb[0], rgb[1], rgb[2], 255);
      if (kind == Panel::Line::Kind::title) gui::title(printable(text).c_str());
      if (kind == Panel::Line::Kind::text) gui::text(printable(text), colour);
      if (kind == Panel::Line::Kind::bar) gui::bar(share, printable(text), colour);
    }
  }
}

void Presentation::draw_models(Simulation& simulation, Scene& scene) const {
  Canvas canvas;
  for (const auto& draw : on_draw) draw(simulation, canvas);
  for (const auto& [model, pose, scale] : canvas.items_)
    add_model(scene, SimulationState::of(simulation).rules(), model, pose, scale);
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
