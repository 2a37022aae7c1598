#pragma once

#include "render/renderer.hpp"
#include "render/vulkan/swapchain.hpp"
#include "ui/settings.hpp"
#include "ui/view_request.hpp"
#include "ui/window/gui.hpp"
#include "ui/window/resolution_governor.hpp"

namespace terrella {

/// The window and all that draws in it, at the quality and resolution that suit the settings and the device.
class Display {
 public:
  /// The settings must outlive it. The view's quality holds until the player chooses another.
  Display(const std::string& title, const ViewRequest& view, const Settings& settings);

  Window& window() { return window_; }
  const Gpu& gpu() const { return graphics_->gpu; }
  MeshArena& arena() { return graphics_->arena; }
  // These two are valid until `follow_settings`.
  Gui& gui() { return *gui_; }
  Renderer& renderer() { return *graphics_->renderer; }

  /// False if the window has still not taken the last picture after so many seconds. Until it has, whatever uses the
  /// GPU would wait for it, and so would destroying this.
  bool wait_until_ready(double seconds) const { return gpu().wait_for_queue(seconds); }
  /// Takes up a change of settings, or of the window's size or screen. Not between the widgets of a frame.
  void follow_settings();
  /// The scene's pixels for each of the window's, along a side.
  double resolution() const { return settings_.resolution.value_or(governor_.resolution()); }
  DetailView detail_for(const Scene& scene) const;
  /// Shows a scene under the widgets of this frame. False if the window cannot take a picture now.
  bool present(const Scene& scene);

 private:
  /// All that must work on a device before it is settled on.
  struct Graphics {
    Graphics(const Display& display, const DeviceInfo& device);

    Gpu gpu;
    MeshArena arena;
    Swapchain swapchain;
    std::unique_ptr<Renderer> renderer;
  };

  Quality quality_on(const Gpu& device) const;

  const Settings& settings_;
  std::optional<Quality> loaded_quality_;
  std::optional<Quality> asked_quality_;
  Window window_;
  std::unique_ptr<Graphics> graphics_;
  std::unique_ptr<Gui> gui_;
  ResolutionGovernor governor_;
};

}  // namespace terrella
