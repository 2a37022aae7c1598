#include "ui/window/gui_renderer.hpp"

namespace terrella {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): glslc writes these as C initialisers.
constexpr std::uint32_t gui_vert[] =
#include "gui_vert.inc"
    ;
constexpr std::uint32_t gui_frag[] =
#include "gui_frag.inc"
    ;
// NOLINTEND(modernize-avoid-c-arrays)

constexpr std::array<VkDescriptorSetLayoutBinding, 1> gui_bindings = {
    {{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
constexpr VkPushConstantRange screen_size_constant = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ImVec2)};
constexpr std::array<VkVertexInputBindingDescription, 1> gui_inputs = {
    {{0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> gui_attributes = {
    {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
     {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
     {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}}};

}  // namespace

GuiRenderer::GuiRenderer(const Gpu& gpu, VkRenderPass pass)
    : gpu_(gpu),
      smooth_(make_sampler(gpu, VK_FILTER_LINEAR)),
      blocky_(make_sampler(gpu, VK_FILTER_NEAREST)),
      bindings_(make_set_layout(gpu, gui_bindings)),
      layout_(gpu.device(), vkCreatePipelineLayout,
              VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = bindings_.address(),
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &screen_size_constant}),
      pipeline_(make_pipeline(gpu, pass, layout_,
                              {.vertex_shader = gui_vert,
                               .fragment_shader = gui_frag,
                               .bindings = gui_inputs,
                               .attributes = gui_attributes,
                               .cull = VK_CULL_MODE_NONE,
                               .blend = Blend::over})) {}

std::unique_ptr<const GuiRenderer::Texture> GuiRenderer::upload(int width, int height, const void* rgba,
                                                                bool is_blocky) const {
  const VkExtent2D size = {std::uint32_t(width), std::uint32_t(height)};
  GpuImage image = upload_texture(
      gpu_, {size, {static_cast<const std::uint8_t*>(rgba), std::size_t{4} * size.width * size.height}, false, true});
  const VkDescriptorImageInfo sampled = {is_blocky ? blocky_ : smooth_, image.view(),
                                         VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  return std::make_unique<const Texture>(Texture{std::move(image), {gpu_, bindings_, {&sampled, 1}}});
}

void GuiRenderer::record(VkCommandBuffer commands, const ImDrawData& lists) {
  GpuBuffer& stream = streams_[frames_++ % streams_.size()];
  if (lists.TotalIdxCount == 0) return;
  const std::size_t vertex_bytes = std::size_t(lists.TotalVtxCount) * sizeof(ImDrawVert);
  if (const std::size_t bytes = vertex_bytes + std::size_t(lists.TotalIdxCount) * sizeof(ImDrawIdx);
      bytes > stream.size())
    stream = GpuBuffer(gpu_, 2 * bytes, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT, true);
  VkBuffer buffer = stream.handle();
  const VkDeviceSize start = 0;
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ImVec2), &lists.DisplaySize);
  vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &start);
  vkCmdBindIndexBuffer(commands, buffer, vertex_bytes,
                       sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);

  std::uint32_t vertices = 0;
  std::uint32_t indices = 0;
  const ImVec2 scale = lists.FramebufferScale;
  for (int i = 0; i < lists.CmdListsCount; ++i) {
    const ImDrawList& list = *lists.CmdLists[i];
    std::ranges::copy(std::as_bytes(std::span(list.VtxBuffer.begin(), list.VtxBuffer.end())),
                      stream.data() + vertices * sizeof(ImDrawVert));
    std::ranges::copy(std::as_bytes(std::span(list.IdxBuffer.begin(), list.IdxBuffer.end())),
                      stream.data() + vertex_bytes + indices * sizeof(ImDrawIdx));
    for (const ImDrawCmd& draw : list.CmdBuffer) {
      const VkOffset2D low = {int(std::max(draw.ClipRect.x, 0.0F) * scale.x),
                              int(std::max(draw.ClipRect.y, 0.0F) * scale.y)};
      const int width = int(std::min(draw.ClipRect.z, lists.DisplaySize.x) * scale.x) - low.x;
      const int height = int(std::min(draw.ClipRect.w, lists.DisplaySize.y) * scale.y) - low.y;
      if (width <= 0 || height <= 0 || draw.ElemCount == 0) continue;
      const VkRect2D scissor = {low, {std::uint32_t(width), std::uint32_t(height)}};
      vkCmdSetScissor(commands, 0, 1, &scissor);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1,
                              std::bit_cast<const Texture*>(draw.GetTexID())->set.address(), 0, nullptr);
      vkCmdDrawIndexed(commands, draw.ElemCount, 1, indices + draw.IdxOffset, std::int32_t(vertices + draw.VtxOffset),
                       0);
    }
    vertices += std::uint32_t(list.VtxBuffer.Size);
    indices += std::uint32_t(list.IdxBuffer.Size);
  }
}

}  // namespace terrella
