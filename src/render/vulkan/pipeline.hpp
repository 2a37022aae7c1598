#pragma once

#include <span>

#include "render/vulkan/resources.hpp"

namespace terrella {

using SpirV = std::span<const std::uint32_t>;

/// A render pass with one subpass, which overwrites its attachments and leaves them to be sampled or copied.
struct PassRecipe {
  enum class Depth : std::uint8_t { none, written, kept };

  VkFormat colour = VK_FORMAT_UNDEFINED;
  Depth depth = Depth::none;
  bool clears = true;
  bool copied = false;
  std::uint32_t colours = 1;  ///< Of that format.
};

vk::RenderPass make_pass(const Gpu& gpu, const PassRecipe& recipe);
vk::Framebuffer make_framebuffer(const Gpu& gpu, VkRenderPass pass, VkExtent2D size,
                                 std::initializer_list<VkImageView> views);
/// Also sets the viewport. `clear` has a value for each attachment.
void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, VkExtent2D size,
                std::initializer_list<VkClearValue> clear);

/// The specialisation constants of shaders/frame.glsl.
struct ShaderVariant {
  enum Option : std::uint8_t { with_light = 1, with_blocks = 2, with_stars = 4, with_terraces = 8, with_filter = 16 };

  std::int32_t detail = 0;
  std::int32_t sun_maps = 0;
  std::int32_t sight = 0;
  std::int32_t options = 0;
};

enum class Blend : std::uint8_t { none, over, multiply, add };

/// A pipeline that draws triangles, anticlockwise from the front.
struct PipelineRecipe {
  SpirV vertex_shader;
  SpirV fragment_shader;  ///< Empty to write depth alone.
  std::span<const VkVertexInputBindingDescription> bindings;
  std::span<const VkVertexInputAttributeDescription> attributes;
  VkCompareOp depth_test = VK_COMPARE_OP_ALWAYS;
  VkCullModeFlags cull = VK_CULL_MODE_BACK_BIT;
  bool writes_depth = true;
  ShaderVariant variant;
  Blend blend = Blend::none;
  std::uint32_t colours = 1;  ///< As its pass has.
};

vk::Pipeline make_pipeline(const Gpu& gpu, VkRenderPass pass, VkPipelineLayout layout, const PipelineRecipe& recipe);

}  // namespace terrella
