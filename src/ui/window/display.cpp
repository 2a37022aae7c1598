#include "ui/window/display.hpp"

#include <numeric>

namespace terrella {

Display::Display(const std::string& title, const ViewRequest& view, const Settings& settings)
    : settings_(settings),
      loaded_quality_(settings.quality),
      asked_quality_(view.quality),
      window_(title, view.width, view.height) {
  open_first_device(list_devices(), view.device,
                    [this](const DeviceInfo& device) { graphics_ = std::make_unique<Graphics>(*this, device); });
  governor_ = ResolutionGovernor(QualitySettings::of(quality_on(gpu())).resolution);
  follow_settings();
}

Display::Graphics::Graphics(const Display& display, const DeviceInfo& device)
    : gpu(device, display.window_.surface()),
      arena(gpu),
      swapchain(
          gpu, [&window = display.window_] { return window.pixels(); }, display.settings_.vsync),
      renderer(std::make_unique<Renderer>(gpu, arena, display.quality_on(gpu))) {}

void Display::follow_settings() {
  auto& [gpu, arena, swapchain, renderer] = *graphics_;
  if (renderer->quality() != quality_on(gpu)) renderer = std::make_unique<Renderer>(gpu, arena, quality_on(gpu));
  swapchain.set_vsync(settings_.vsync);
  if (gui_ && gui_->suits(window_)) return;
  gui_.reset();
  gui_ = std::make_unique<Gui>(window_, gpu, renderer->output_pass());
}

bool Display::present(const Scene& scene) {
  // With fewer lines than these, a scene is too blurred to be worth its speed.
  constexpr double fewest_lines = 360;
  const double least = std::max(fewest_lines / std::max(window_.pixels().height, 1U), Settings::min_resolution);
  const double most = QualitySettings::of(renderer().quality()).resolution;
  if (const std::optional<PassSeconds>& passes = renderer().pass_seconds(); passes && !settings_.resolution)
    governor_.note_frame(std::reduce(passes->begin(), passes->end()), 1 / settings_.frame_rate, least,
                         std::max(most, 1.0));
  return renderer().present(scene, graphics_->swapchain, resolution(),
                            [this](VkCommandBuffer commands) { gui_->record(commands); });
}

Quality Display::quality_on(const Gpu& device) const {
  const bool chosen_since = settings_.quality != loaded_quality_;
  return (chosen_since || !asked_quality_ ? settings_.quality : asked_quality_)
      .value_or(device.is_software() ? Quality::low : Quality::medium);
}

DetailView Display::detail_for(const Scene& scene) const {
  return graphics_->renderer->detail_for(scene, int(window_.pixels().height), resolution());
}

}  // namespace terrella
