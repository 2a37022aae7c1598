#include "ui/window/display.hpp"

namespace terrella {

Display::Display(const std::string& title, const ViewRequest& view, const Settings& settings)
    : settings_(settings),
      loaded_quality_(settings.quality),
      asked_quality_(view.quality),
      window_(title, view.width, view.height) {
  open_first_device(list_devices(), view.device,
                    [this](const DeviceInfo& device) { graphics_ = std::make_unique<Graphics>(*this, device); });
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
  return renderer().present(scene, graphics_->swapchain, resolution(), Gui::record);
}

Quality Display::quality_on(const Gpu& device) const {
  const bool chosen_since = settings_.quality != loaded_quality_;
  return (chosen_since || !asked_quality_ ? settings_.quality : asked_quality_)
      .value_or(device.is_software() ? Quality::low : Quality::medium);
}

// A software renderer's time goes on pixels, so it is given few.
double Display::resolution() const {
  constexpr double software_pixels = 704 * 396;
  const auto [width, height] = window_.pixels();
  const bool thrifty = gpu().is_software() && quality_on(gpu()) == Quality::low;
  return settings_.resolution.value_or(thrifty ? std::min(std::sqrt(software_pixels / width / height), 1.0) : 1);
}

DetailView Display::detail_for(const Scene& scene) const {
  return graphics_->renderer->detail_for(scene, int(window_.pixels().height * resolution()));
}

}  // namespace terrella
