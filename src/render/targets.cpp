#include "render/targets.hpp"

#include <fmt/format.h>

#include <terrella/core/error.hpp>

namespace terrella {

Targets::Targets(const Gpu& gpu, const Passes& passes, VkExtent2D picture, VkExtent2D scene, Quality quality) {
  const VkPhysicalDeviceLimits& limits = gpu.properties().limits;
  if (picture.width > limits.maxFramebufferWidth || picture.height > limits.maxFramebufferHeight) {
    throw Error(fmt::format("this graphics device draws at most {}x{} pixels", limits.maxFramebufferWidth,
                            limits.maxFramebufferHeight));
  }
  const auto image = [&gpu](VkExtent2D size, VkFormat format) {
    const VkImageUsageFlags drawn =
        format == depth_format ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    return GpuImage(gpu, size, format, drawn | VK_IMAGE_USAGE_SAMPLED_BIT);
  };
  const auto canvas = [&gpu](VkRenderPass pass, VkExtent2D size, std::initializer_list<VkImageView> views) {
    return Canvas{make_framebuffer(gpu, pass, size, views), size};
  };
  const auto smaller = [scene](std::uint32_t times) {
    return VkExtent2D{(scene.width + times - 1) / times, (scene.height + times - 1) / times};
  };
  surfaces = image(scene, surface_format);
  depth = image(scene, depth_format);
  surface_canvas = canvas(passes.surface_pass, scene, {surfaces.view(), depth.view()});
  liquid = image(scene, scene_format);
  liquid_depth = image(scene, depth_format);
  liquid_canvas = canvas(passes.liquid_pass, scene, {liquid.view(), liquid_depth.view()});
  const VkExtent2D of_sky = smaller(quality == Quality::low ? 3 : 2);
  sky = image(of_sky, scene_format);
  clouds = image(of_sky, scene_format);
  sky_canvas = canvas(passes.sky_pass, of_sky, {sky.view(), clouds.view()});
  colour = image(scene, scene_format);
  sights = image(scene, depth_format);
  light_canvas = canvas(passes.light_pass, scene, {colour.view(), sights.view()});
  composite = image(scene, output_format);
  composite_canvas = canvas(passes.composite_pass, scene, {composite.view(), sights.view()});
  // Glare spreads over the same share of any picture.
  const VkExtent2D of_glare = smaller(std::max(scene.height / (quality == Quality::low ? 100 : 140), 1U));
  for (std::size_t i = 0; i < glare.size(); ++i) {
    glare[i] = image(of_glare, output_format);
    glare_canvases[i] = canvas(passes.glare_pass, of_glare, {glare[i].view()});
  }
  output = GpuImage(gpu, picture, output_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  output_canvas = canvas(passes.output_pass, picture, {output.view()});
}

}  // namespace terrella
