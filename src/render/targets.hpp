#pragma once

#include "render/passes.hpp"

namespace terrella {

/// The images that the passes of a frame draw into, but for the shadow maps.
struct Targets {
  /// A framebuffer, and how large it is.
  struct Canvas {
    vk::Framebuffer framebuffer;
    VkExtent2D size{};
  };

  Targets() = default;
  /// Throws an Error if the device cannot draw so large a picture.
  Targets(const Gpu& gpu, const Passes& passes, VkExtent2D picture, VkExtent2D scene, Quality quality);

  GpuImage surfaces, depth, liquid, liquid_depth, sky, clouds, colour, sights, composite, output;
  std::array<GpuImage, 2> glare;
  Canvas surface_canvas, liquid_canvas, sky_canvas, light_canvas, composite_canvas, output_canvas;
  std::array<Canvas, 2> glare_canvases;
  bool has_drawn_liquid = false;  ///< Until then, its images cannot be bound.
};

}  // namespace terrella
