#pragma once

#include <terrella/client/app.hpp>

#include "render/textures/own_textures.hpp"
#include "ui/play/visible_entities.hpp"

namespace terrella {

/// What an App has besides its Game.
struct Presentation {
  struct PlacedPanel {
    double x;
    double y;
    std::function<void(Simulation&, Panel&)> fill;
  };

  struct Flag {
    std::string value_name;
    std::string help;
    std::function<void(const std::string&)> take;
  };

  static const Presentation& of(const App& app) { return *app.presentation_; }

  void draw_panels(Simulation& simulation) const;
  void draw_canvas(Simulation& simulation, Scene& scene, std::vector<WorldText>& labels) const;
  /// Lets the game change a camera. Returns whether it shows the player.
  bool direct_camera(Simulation& simulation, Camera& camera, bool shows_player) const;

  std::string title;
  std::vector<PlacedPanel> panels;
  std::vector<std::function<void(Simulation&, Canvas&)>> on_draw;
  std::vector<std::function<void(Simulation&, const ClientFrame&)>> on_frame;
  std::vector<std::function<void(Simulation&, CameraView&)>> on_camera;
  std::function<void(ScreenPage&)> fill_title;
  std::function<void(Simulation&, std::vector<ItemSlot>&)> fill_hotbar;
  std::map<std::string, std::function<void(Simulation&, ScreenPage&)>> screens;
  std::map<std::string, PixelImage> pictures;
  std::map<std::string, SoundSamples> sounds;
  std::shared_ptr<OwnTextures> textures = std::make_shared<OwnTextures>();
  std::map<std::string, Flag> flags;
};

/// From one to nine materials.
std::vector<Material> hotbar_of(const App& app);

}  // namespace terrella
