#include "render/vulkan/pipeline.hpp"

#include <array>

namespace terrella {
namespace {

VkPipelineColorBlendAttachmentState blending_for(Blend blend) {
  constexpr auto zero = VK_BLEND_FACTOR_ZERO;
  constexpr auto one = VK_BLEND_FACTOR_ONE;
  // For the source and the destination, of colour and then of alpha.
  constexpr std::array<std::array<VkBlendFactor, 4>, 4> factors = {
      {{one, zero, one, zero},
       {VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, zero, one},
       {zero, VK_BLEND_FACTOR_SRC_COLOR, zero, VK_BLEND_FACTOR_SRC_ALPHA},
       {one, one, one, one}}};
  const std::array<VkBlendFactor, 4>& chosen = factors[std::size_t(blend)];
  return {VkBool32(blend != Blend::none),
          chosen[0],
          chosen[1],
          VK_BLEND_OP_ADD,
          chosen[2],
          chosen[3],
          VK_BLEND_OP_ADD,
          0xf};
}

}  // namespace

vk::RenderPass make_pass(const Gpu& gpu, const PassRecipe& recipe) {
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](VkFormat format, VkImageLayout layout, bool is_kept) {
    attachments.push_back(
        {.format = format,
         .samples = VK_SAMPLE_COUNT_1_BIT,
         .loadOp = is_kept         ? VK_ATTACHMENT_LOAD_OP_LOAD
                   : recipe.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR
                                   : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
         .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
         .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
         .initialLayout = is_kept ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_UNDEFINED,
         .finalLayout =
             recipe.copied ? VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
    return VkAttachmentReference{std::uint32_t(attachments.size() - 1), layout};
  };
  std::vector<VkAttachmentReference> colours(recipe.colour != VK_FORMAT_UNDEFINED ? recipe.colours : 0);
  for (VkAttachmentReference& colour : colours)
    colour = attach(recipe.colour, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, false);
  VkSubpassDescription subpass = {.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                  .colorAttachmentCount = std::uint32_t(colours.size()),
                                  .pColorAttachments = colours.data()};
  VkAttachmentReference depth{};
  if (recipe.depth != PassRecipe::Depth::none) {
    depth =
        attach(depth_format, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, recipe.depth == PassRecipe::Depth::kept);
    subpass.pDepthStencilAttachment = &depth;
  }

  // Frames in flight share their attachments, so a pass waits for the last frame's use of them.
  constexpr VkPipelineStageFlags writing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                           VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                           VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkPipelineStageFlags reading = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  constexpr VkAccessFlags writes = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  const std::array<VkSubpassDependency, 2> dependencies = {
      {{VK_SUBPASS_EXTERNAL, 0, reading | writing, writing, writes,
        writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT, 0},
       {0, VK_SUBPASS_EXTERNAL, writing, reading, writes, VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT, 0}}};
  return {gpu.device(), vkCreateRenderPass,
          VkRenderPassCreateInfo{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                 .attachmentCount = std::uint32_t(attachments.size()),
                                 .pAttachments = attachments.data(),
                                 .subpassCount = 1,
                                 .pSubpasses = &subpass,
                                 .dependencyCount = dependencies.size(),
                                 .pDependencies = dependencies.data()}};
}

vk::Framebuffer make_framebuffer(const Gpu& gpu, VkRenderPass pass, VkExtent2D size,
                                 std::initializer_list<VkImageView> views) {
  return {gpu.device(), vkCreateFramebuffer,
          VkFramebufferCreateInfo{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                  .renderPass = pass,
                                  .attachmentCount = std::uint32_t(views.size()),
                                  .pAttachments = views.begin(),
                                  .width = size.width,
                                  .height = size.height,
                                  .layers = 1}};
}

void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer, VkExtent2D size,
                std::initializer_list<VkClearValue> clear) {
  const VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pass,
                                      .framebuffer = framebuffer,
                                      .renderArea = {{0, 0}, size},
                                      .clearValueCount = std::uint32_t(clear.size()),
                                      .pClearValues = clear.begin()};
  vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
  const VkViewport viewport = {0, 0, float(size.width), float(size.height), 0, 1};
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

vk::Pipeline make_pipeline(const Gpu& gpu, VkRenderPass pass, VkPipelineLayout layout, const PipelineRecipe& recipe) {
  constexpr std::array<VkSpecializationMapEntry, 4> constants = {{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const VkSpecializationInfo variant = {constants.size(), constants.data(), sizeof recipe.variant, &recipe.variant};
  std::vector<vk::ShaderModule> modules;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const auto& [code, stage] : {std::pair{recipe.vertex_shader, VK_SHADER_STAGE_VERTEX_BIT},
                                    std::pair{recipe.fragment_shader, VK_SHADER_STAGE_FRAGMENT_BIT}}) {
    if (code.empty()) continue;
    modules.emplace_back(
        gpu.device(), vkCreateShaderModule,
        VkShaderModuleCreateInfo{
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size_bytes(), .pCode = code.data()});
    stages.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      .stage = stage,
                      .module = modules.back(),
                      .pName = "main",
                      .pSpecializationInfo = &variant});
  }

  const VkPipelineVertexInputStateCreateInfo input = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = std::uint32_t(recipe.bindings.size()),
      .pVertexBindingDescriptions = recipe.bindings.data(),
      .vertexAttributeDescriptionCount = std::uint32_t(recipe.attributes.size()),
      .pVertexAttributeDescriptions = recipe.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = recipe.cull,
      .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VkBool32(recipe.writes_depth),
      .depthCompareOp = recipe.depth_test};
  const std::vector mixing(recipe.fragment_shader.empty() ? 0 : recipe.colours, blending_for(recipe.blend));
  const VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                     .attachmentCount = std::uint32_t(mixing.size()),
                                                     .pAttachments = mixing.data()};
  const std::array changing = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = changing.size(),
                                                    .pDynamicStates = changing.data()};
  const VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .stageCount = std::uint32_t(stages.size()),
                                             .pStages = stages.data(),
                                             .pVertexInputState = &input,
                                             .pInputAssemblyState = &assembly,
                                             .pViewportState = &viewport,
                                             .pRasterizationState = &raster,
                                             .pMultisampleState = &samples,
                                             .pDepthStencilState = &depth,
                                             .pColorBlendState = &blend,
                                             .pDynamicState = &dynamic,
                                             .layout = layout,
                                             .renderPass = pass};
  VkPipeline made = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &made), "build a pipeline");
  return {gpu.device(), made};
}

}  // namespace terrella
