#pragma once

#include <terrella/client/app.hpp>

#include "render/scene.hpp"

namespace terrella {

/// What an App has besides its Game.
struct Presentation {
  struct PlacedPanel {
    double x;
    double y;
    std::function<void(Simulation&, Panel&)> fill;
  };

  static const Presentation& of(const App& app) { return *app.presentation_; }

  void draw_panels(Simulation& simulation) const;
  void draw_models(Simulation& simulation, Scene& scene) const;

  std::string title;
  std::vector<PlacedPanel> panels;
  std::vector<std::function<void(Simulation&, Canvas&)>> on_draw;
};

/// From one to nine materials.
std::vector<Material> hotbar_of(const App& app);

}  // namespace terrella
