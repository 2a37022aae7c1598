#include "render/passes.hpp"

#include "render/draw_batches.hpp"

namespace terrella {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays, bugprone-suspicious-include): glslc writes these as C initialisers.
constexpr std::uint32_t shadow_vert[] =
#include "shadow_vert.inc"
    ;
constexpr std::uint32_t terrain_vert[] =
#include "terrain_vert.inc"
    ;
constexpr std::uint32_t terrain_frag[] =
#include "terrain_frag.inc"
    ;
constexpr std::uint32_t fading_frag[] =
#include "fading_frag.inc"
    ;
constexpr std::uint32_t model_vert[] =
#include "model_vert.inc"
    ;
constexpr std::uint32_t model_frag[] =
#include "model_frag.inc"
    ;
constexpr std::uint32_t composite_vert[] =
#include "composite_vert.inc"
    ;
constexpr std::uint32_t composite_frag[] =
#include "composite_frag.inc"
    ;
constexpr std::uint32_t multisampled_frag[] =
#include "multisampled_frag.inc"
    ;
// NOLINTEND(modernize-avoid-c-arrays, bugprone-suspicious-include)

constexpr std::array<VkVertexInputBindingDescription, 2> terrain_bindings = {
    {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}, {1, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> terrain_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_UINT, 0},
     {1, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, origin)},
     {2, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, rest)}}};
constexpr std::array<VkVertexInputBindingDescription, 1> model_bindings = {{{0, sizeof(ModelVertex), VK_VERTEX_INPUT_RATE_VERTEX}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> model_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, position)},
     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, normal)},
     {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelVertex, colour)}}};

vk::DescriptorSetLayout make_bindings(const Gpu& gpu) {
  constexpr auto sampler = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  constexpr std::array<VkDescriptorSetLayoutBinding, 4> list = {
      {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT},
       {1, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
       {2, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
       {3, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
  return {gpu.device(), vkCreateDescriptorSetLayout,
          VkDescriptorSetLayoutCreateInfo{
              .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = list.size(), .pBindings = list.data()}};
}

vk::PipelineLayout make_layout(const Gpu& gpu, const vk::DescriptorSetLayout& bindings) {
  const VkPushConstantRange map_number = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(std::int32_t)};
  return {gpu.device(), vkCreatePipelineLayout,
          VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1,
                                     .pSetLayouts = bindings.address(),
                                     .pushConstantRangeCount = 1,
                                     .pPushConstantRanges = &map_number}};
}

vk::Sampler make_sampler(const Gpu& gpu, bool compares) {
  const VkFilter filter = compares ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  return {gpu.device(), vkCreateSampler,
          VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .magFilter = filter,
                              .minFilter = filter,
                              .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                              .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                              .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                              .compareEnable = VkBool32(compares),
                              .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL}};
}

}  // namespace

Passes::Passes(const Gpu& gpu, const QualitySettings& settings)
    : samples(settings.multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT),
      bindings(make_bindings(gpu)),
      layout(make_layout(gpu, bindings)),
      shadow_sampler(make_sampler(gpu, true)),
      plain_sampler(make_sampler(gpu, false)),
      shadow_pass(make_pass(gpu, {.depth = true})),
      scene_pass(make_pass(gpu, {scene_format, true, samples})),
      output_pass(make_pass(gpu, {.colour = output_format, .copied = true})) {
  const auto in_scene = [&](SpirV vertex, SpirV fragment, auto& inputs, auto& attributes) {
    return make_pipeline(gpu, scene_pass, layout, {vertex, fragment, inputs, attributes, samples, VK_COMPARE_OP_GREATER});
  };
  shadow = make_pipeline(gpu, shadow_pass, layout,
                         {shadow_vert, {}, terrain_bindings, terrain_attributes, VK_SAMPLE_COUNT_1_BIT, VK_COMPARE_OP_LESS});
  terrain = in_scene(terrain_vert, terrain_frag, terrain_bindings, terrain_attributes);
  fading_terrain = in_scene(terrain_vert, fading_frag, terrain_bindings, terrain_attributes);
  model = in_scene(model_vert, model_frag, model_bindings, model_attributes);
  composite = make_pipeline(gpu, output_pass, layout,
                            {.vertex_shader = composite_vert,
                             .fragment_shader = settings.multisampled ? SpirV(multisampled_frag) : SpirV(composite_frag),
                             .cull = VK_CULL_MODE_NONE});
}

}  // namespace terrella
