#include "client/display.hpp"

namespace terrella {

Display::Display(const std::string& title, const ViewRequest& view, const Settings& settings)
    : settings_(settings),
      loaded_quality_(settings.quality),
      asked_quality_(view.quality),
      window_(title, view.width, view.height),
      gpu_(window_.surface()),
      arena_(gpu_),
      swapchain_(gpu_, [this] { return window_.pixels(); }),
      renderer_(std::make_unique<Renderer>(gpu_, arena_, quality())),
      gui_(window_, gpu_, renderer_->output_pass()) {}

void Display::follow_settings() {
  if (renderer_->quality() != quality()) renderer_ = std::make_unique<Renderer>(gpu_, arena_, quality());
}

Quality Display::quality() const {
  const bool chosen_since = settings_.quality != loaded_quality_;
  return (chosen_since || !asked_quality_ ? settings_.quality : asked_quality_)
      .value_or(gpu_.is_software() ? Quality::low : Quality::medium);
}

// A software renderer's time goes on pixels, so it is given few.
double Display::resolution() const {
  constexpr double software_pixels = 704 * 396;
  const auto [width, height] = window_.pixels();
  const bool thrifty = gpu_.is_software() && quality() == Quality::low;
  return settings_.resolution.value_or(thrifty ? std::min(std::sqrt(software_pixels / width / height), 1.0) : 1);
}

DetailView Display::detail_for(const Scene& scene) const {
  return renderer_->detail_for(scene, int(window_.pixels().height * resolution()));
}

}  // namespace terrella
