#pragma once

#include "client/gui.hpp"
#include "client/settings.hpp"
#include "client/view_request.hpp"
#include "render/renderer.hpp"
#include "render/swapchain.hpp"

namespace terrella {

/// The window and all that draws in it, at the quality and resolution that suit the settings and the device.
class Display {
 public:
  /// The settings must outlive it. The view's quality holds until the player chooses another.
  Display(const std::string& title, const ViewRequest& view, const Settings& settings);

  Window& window() { return window_; }
  const Gpu& gpu() const { return gpu_; }
  MeshArena& arena() { return arena_; }
  /// Valid until `follow_settings`.
  Renderer& renderer() { return *renderer_; }

  /// Takes up a change of quality.
  void follow_settings();
  DetailView detail_for(const Scene& scene) const;
  /// Shows a scene under the widgets of this frame. False if the window cannot take a picture now.
  bool present(const Scene& scene) { return renderer_->present(scene, swapchain_, resolution(), Gui::record); }

 private:
  Quality quality() const;
  double resolution() const;

  const Settings& settings_;
  std::optional<Quality> loaded_quality_;
  std::optional<Quality> asked_quality_;
  Window window_;
  Gpu gpu_;
  MeshArena arena_;
  Swapchain swapchain_;
  std::unique_ptr<Renderer> renderer_;
  Gui gui_;
};

}  // namespace terrella
