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
constexpr std::uint32_t screen_vert[] =
#include "screen_vert.inc"
    ;
constexpr std::uint32_t classify_frag_1[] =
#include "classify_frag_1.inc"
    ;
constexpr std::uint32_t classify_frag_4[] =
#include "classify_frag_4.inc"
    ;
constexpr std::uint32_t composite_frag_1[] =
#include "composite_frag_1.inc"
    ;
constexpr std::uint32_t composite_frag_4[] =
#include "composite_frag_4.inc"
    ;
constexpr std::uint32_t output_frag[] =
#include "output_frag.inc"
    ;
// NOLINTEND(modernize-avoid-c-arrays, bugprone-suspicious-include)

constexpr std::array<VkVertexInputBindingDescription, 2> terrain_bindings = {
    {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}, {1, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> terrain_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_UINT, 0},
     {1, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, origin)},
     {2, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, rest)}}};
constexpr std::array<VkVertexInputBindingDescription, 1> model_bindings = {
    {{0, sizeof(ModelVertex), VK_VERTEX_INPUT_RATE_VERTEX}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> model_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, position)},
     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelVertex, normal)},
     {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelVertex, colour)}}};

vk::DescriptorSetLayout make_bindings(const Gpu& gpu) {
  constexpr auto sampler = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  constexpr std::array<VkDescriptorSetLayoutBinding, 5> list = {
      {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT},
       {1, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
       {2, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
       {3, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
       {4, sampler, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
  return {gpu.device(), vkCreateDescriptorSetLayout,
          VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = list.size(),
                                          .pBindings = list.data()}};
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

vk::Sampler make_sampler(const Gpu& gpu, VkFilter filter, bool compares) {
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

Passes::Passes(const Gpu& gpu, Quality quality)
    : samples(QualitySettings::of(quality).multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT),
      bindings(make_bindings(gpu)),
      layout(make_layout(gpu, bindings)),
      shadow_sampler(make_sampler(gpu,
                                  gpu.can(depth_format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
                                      ? VK_FILTER_LINEAR
                                      : VK_FILTER_NEAREST,
                                  true)),
      plain_sampler(make_sampler(gpu, VK_FILTER_NEAREST, false)),
      smooth_sampler(make_sampler(gpu, VK_FILTER_LINEAR, false)),
      shadow_pass(make_pass(gpu, {.depth = true})),
      scene_pass(make_pass(gpu, {scene_format, true, samples})),
      composite_pass(make_pass(gpu, {.colour = output_format, .depth = true, .clears = false})),
      output_pass(make_pass(gpu, {.colour = output_format, .clears = false, .copied = true})) {
  const ShaderVariant variant = {std::int32_t(quality), QualitySettings::of(quality).sun_maps, 0};
  const auto in_scene = [&](SpirV vertex, SpirV fragment, auto& inputs, auto& attributes) {
    return make_pipeline(
        gpu, scene_pass, layout,
        {vertex, fragment, inputs, attributes, samples, VK_COMPARE_OP_GREATER, VK_CULL_MODE_BACK_BIT, true, variant});
  };
  shadow =
      make_pipeline(gpu, shadow_pass, layout,
                    {shadow_vert, {}, terrain_bindings, terrain_attributes, VK_SAMPLE_COUNT_1_BIT, VK_COMPARE_OP_LESS});
  terrain = in_scene(terrain_vert, terrain_frag, terrain_bindings, terrain_attributes);
  fading_terrain = in_scene(terrain_vert, fading_frag, terrain_bindings, terrain_attributes);
  model = in_scene(model_vert, model_frag, model_bindings, model_attributes);

  const bool multisampled = samples != VK_SAMPLE_COUNT_1_BIT;
  PipelineRecipe whole = {
      .vertex_shader = screen_vert, .fragment_shader = output_frag, .cull = VK_CULL_MODE_NONE, .variant = variant};
  output = make_pipeline(gpu, output_pass, layout, whole);
  whole.fragment_shader = multisampled ? SpirV(classify_frag_4) : SpirV(classify_frag_1);
  classify = make_pipeline(gpu, composite_pass, layout, whole);
  whole.fragment_shader = multisampled ? SpirV(composite_frag_4) : SpirV(composite_frag_1);
  whole.writes_depth = false;
  for (vk::Pipeline& pipeline : composite) {
    whole.depth_test = Sight(whole.variant.sight) == Sight::under_water ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_EQUAL;
    pipeline = make_pipeline(gpu, composite_pass, layout, whole);
    ++whole.variant.sight;
  }
}

}  // namespace terrella
