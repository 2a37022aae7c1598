#pragma once

#include <span>

#include "render/vulkan/resources.hpp"

namespace terrella {

using SpirV = std::span<const std::uint32_t>;

/// A render pass with one subpass, which overwrites its attachments and leaves them to be sampled or copied.
struct PassRecipe {
  VkFormat colour = VK_FORMAT_UNDEFINED;
  bool depth = false;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  bool clears = true;
  bool copied = false;
};

vk::RenderPass make_pass(const Gpu& gpu, const PassRecipe& recipe);
vk::Framebuffer make_framebuffer(const Gpu& gpu, VkRenderPass pass, VkExtent2D size,
                                 std::initializer_list<VkImageView> views);
/// Also sets the viewport. `clear` has a value for each attachment.
void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, VkExtent2D size,
                std::initializer_list<VkClearValue> clear);

/// What a pixel shows. The composite pass has a pipeline for each, with none of the others' code.
enum class Sight : std::uint8_t { anything, dry_land, open_air, under_water };

/// The specialisation constants of shaders/frame.glsl.
struct ShaderVariant {
  std::int32_t detail = 0;
  std::int32_t sun_maps = 0;
  std::int32_t sight = 0;
};

/// A pipeline that draws triangles, anticlockwise from the front.
struct PipelineRecipe {
  SpirV vertex_shader;
  SpirV fragment_shader;  ///< Empty to write depth alone.
  std::span<const VkVertexInputBindingDescription> bindings;
  std::span<const VkVertexInputAttributeDescription> attributes;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  VkCompareOp depth_test = VK_COMPARE_OP_ALWAYS;
  VkCullModeFlags cull = VK_CULL_MODE_BACK_BIT;
  bool writes_depth = true;
  ShaderVariant variant;
};

vk::Pipeline make_pipeline(const Gpu& gpu, VkRenderPass pass, VkPipelineLayout layout, const PipelineRecipe& recipe);

}  // namespace terrella
