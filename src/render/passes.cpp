#include "render/passes.hpp"

#include <future>

#include "base/job_pool.hpp"
#include "render/figure_batches.hpp"
#include "render/shader_code.hpp"
#include "render/sprig_batches.hpp"

namespace terrella {
namespace {

// By whether a mesh has light. One that has none gives its shaders something that they ignore.
constexpr std::array<std::array<VkVertexInputBindingDescription, 2>, 2> terrain_inputs = {
    {{{{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}, {1, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}},
     {{{0, MeshArena::lit_vertex_bytes, VK_VERTEX_INPUT_RATE_VERTEX},
       {1, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}}}};
constexpr std::array<VkVertexInputAttributeDescription, 4> terrain_attributes(bool has_light) {
  return {{{0, 0, VK_FORMAT_R32G32B32_UINT, 0},
           {1, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, origin)},
           {2, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ChunkInstance, rest)},
           {3, 0, VK_FORMAT_R8G8B8A8_UNORM, has_light ? std::uint32_t{sizeof(Vertex)} : 0}}};
}
constexpr std::array<VkVertexInputBindingDescription, 1> sprig_inputs = {
    {{0, sizeof(SprigInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 2> sprig_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}, {1, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(SprigInstance, surface)}}};
constexpr std::array<VkVertexInputBindingDescription, 1> speck_inputs = {
    {{0, sizeof(Speck), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 4> speck_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Speck, position)},
     {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Speck, albedo)},
     {2, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Speck, light)},
     {3, 0, VK_FORMAT_R32_UINT, offsetof(Speck, form)}}};
constexpr std::array<VkVertexInputBindingDescription, 1> ghost_inputs = {
    {{0, sizeof(GhostVertex), VK_VERTEX_INPUT_RATE_VERTEX}}};
constexpr std::array<VkVertexInputAttributeDescription, 3> ghost_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(GhostVertex, position)},
     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(GhostVertex, colour)},
     {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(GhostVertex, opacity)}}};
constexpr std::array<VkVertexInputBindingDescription, 1> liquid_inputs = {
    {{0, sizeof(LiquidVertex), VK_VERTEX_INPUT_RATE_VERTEX}}};
constexpr std::array<VkVertexInputAttributeDescription, 2> liquid_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(LiquidVertex, position)},
     {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(LiquidVertex, normal)}}};
constexpr std::array<VkVertexInputBindingDescription, 2> model_inputs = {
    {{0, sizeof(ModelData::Vertex), VK_VERTEX_INPUT_RATE_VERTEX},
     {1, sizeof(FigureInstance), VK_VERTEX_INPUT_RATE_INSTANCE}}};
constexpr std::array<VkVertexInputAttributeDescription, 14> model_attributes = {
    {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelData::Vertex, position)},
     {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ModelData::Vertex, normal)},
     {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ModelData::Vertex, uv)},
     {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelData::Vertex, colour)},
     {4, 0, VK_FORMAT_R32_SFLOAT, offsetof(ModelData::Vertex, glow)},
     {5, 0, VK_FORMAT_R16G16B16A16_UINT, offsetof(ModelData::Vertex, joints)},
     {6, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(ModelData::Vertex, weights)},
     {7, 0, VK_FORMAT_R32G32B32_UINT, offsetof(ModelData::Vertex, morph)},
     {8, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 0},
     {9, 1, VK_FORMAT_R32G32B32A32_SFLOAT, sizeof(glm::vec4)},
     {10, 1, VK_FORMAT_R32G32B32A32_SFLOAT, 2 * sizeof(glm::vec4)},
     {11, 1, VK_FORMAT_R32G32B32_SFLOAT, offsetof(FigureInstance, tint)},
     {12, 1, VK_FORMAT_R32G32_UINT, offsetof(FigureInstance, first_joint)},
     {13, 1, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(FigureInstance, light)}}};

constexpr auto sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
constexpr std::array<VkDescriptorSetLayoutBinding, 5> model_binding_list = {
    {{0, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {1, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {2, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {3, sampled, 1, VK_SHADER_STAGE_FRAGMENT_BIT},
     {4, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT}}};

vk::DescriptorSetLayout make_frame_bindings(const Gpu& gpu) {
  std::array<VkDescriptorSetLayoutBinding, Passes::binding_count> list{};
  for (std::uint32_t i = 0; i < list.size(); ++i) {
    const VkDescriptorType type = Passes::type_of(i);
    list[i] = {i, type, 1,
               VkShaderStageFlags(type == sampled ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                  : VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)};
  }
  return make_set_layout(gpu, list);
}

vk::PipelineLayout make_layout(const Gpu& gpu, const std::array<VkDescriptorSetLayout, 2>& sets) {
  // The number of a shadow map, and the look of a model.
  const std::array<VkPushConstantRange, 2> constants = {
      {{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(std::int32_t)},
       {VK_SHADER_STAGE_FRAGMENT_BIT, ModelLook::offset, sizeof(ModelLook)}}};
  return {gpu.device(), vkCreatePipelineLayout,
          VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = std::uint32_t(sets.size()),
                                     .pSetLayouts = sets.data(),
                                     .pushConstantRangeCount = constants.size(),
                                     .pPushConstantRanges = constants.data()}};
}

}  // namespace

VkDescriptorType Passes::type_of(std::uint32_t binding) {
  return binding == uniform_binding   ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
         : binding == palette_binding ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                      : sampled;
}

Passes::Passes(const Gpu& gpu, Quality quality)
    : bindings(make_frame_bindings(gpu)),
      model_bindings(make_set_layout(gpu, model_binding_list)),
      layout(make_layout(gpu, {bindings, model_bindings})),
      shadow_sampler(make_sampler(gpu,
                                  gpu.can(depth_format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)
                                      ? VK_FILTER_LINEAR
                                      : VK_FILTER_NEAREST,
                                  true)),
      plain_sampler(make_sampler(gpu, VK_FILTER_NEAREST)),
      smooth_sampler(make_sampler(gpu, VK_FILTER_LINEAR)),
      tiling_sampler(
          make_sampler(gpu, VK_FILTER_LINEAR, false, VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                       quality == Quality::low ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR)),
      shadow_pass(make_pass(gpu, {.depth = PassRecipe::Depth::written})),
      surface_pass(make_pass(gpu, {surface_format, PassRecipe::Depth::written})),
      liquid_pass(make_pass(gpu, {scene_format, PassRecipe::Depth::written})),
      sky_pass(make_pass(gpu, {.colour = scene_format, .clears = false, .colours = 2})),
      light_pass(make_pass(gpu, {scene_format, PassRecipe::Depth::written, false})),
      composite_pass(make_pass(gpu, {output_format, PassRecipe::Depth::kept, false})),
      glare_pass(make_pass(gpu, {.colour = output_format, .clears = false})),
      output_pass(make_pass(gpu, {.colour = output_format, .clears = false, .copied = true})) {
  using namespace spirv;
  using enum ShaderVariant::Option;
  constexpr auto nearer = VK_COMPARE_OP_GREATER;
  constexpr auto always = VK_COMPARE_OP_ALWAYS;
  constexpr auto back = VK_CULL_MODE_BACK_BIT;
  constexpr auto neither = VK_CULL_MODE_NONE;
  // A driver takes some milliseconds over each, so they are made on all the cores.
  std::vector<std::packaged_task<void()>> orders;
  const auto order = [&](vk::Pipeline& made, VkRenderPass pass, PipelineRecipe recipe, int options = 0,
                         Sight sight = {}) {
    recipe.variant = {std::int32_t(quality), QualitySettings::of(quality).sun_maps, std::int32_t(sight), options};
    orders.emplace_back([this, &gpu, &made, pass, recipe] { made = make_pipeline(gpu, pass, layout, recipe); });
  };
  constexpr std::array by_light = {terrain_attributes(false), terrain_attributes(true)};
  const auto covering = [](SpirV fragment, VkCompareOp test = VK_COMPARE_OP_ALWAYS, bool writes_depth = false) {
    return PipelineRecipe{screen_vert, fragment, {}, {}, test, neither, writes_depth};
  };

  for (std::size_t form = 0; form < DrawBatches::mesh_forms; ++form) {
    const auto options = int(form);
    const auto& inputs = terrain_inputs[form & with_light];
    const auto& attributes = by_light[form & with_light];
    order(shadow[form], shadow_pass, {shadow_vert, {}, inputs, std::span(attributes).first(3), VK_COMPARE_OP_LESS});
    order(terrain[form], surface_pass, {terrain_vert, terrain_frag, inputs, attributes, nearer}, options);
    order(fading_terrain[form], surface_pass, {terrain_vert, fading_frag, inputs, attributes, nearer}, options);
    order(sheet[form], liquid_pass, {sheet_vert, sheet_frag, inputs, std::span(attributes).first(3), nearer, neither});
    order(clear_tint[form], composite_pass,
          {terrain_vert, clear_frag, inputs, attributes, always, back, false, {}, Blend::multiply},
          options | with_filter);
    order(clear_shine[form], composite_pass,
          {terrain_vert, clear_frag, inputs, attributes, always, back, false, {}, Blend::add}, options);
  }
  order(model_shadow, shadow_pass,
        {model_shadow_vert, {}, model_inputs, model_attributes, VK_COMPARE_OP_LESS, neither});
  order(model, surface_pass, {model_vert, model_frag, model_inputs, model_attributes, nearer});
  order(double_sided_model, surface_pass, {model_vert, model_frag, model_inputs, model_attributes, nearer, neither});
  order(sprigs, surface_pass, {sprig_vert, sprig_frag, sprig_inputs, sprig_attributes, nearer, neither});
  order(liquid, liquid_pass, {liquid_vert, liquid_frag, liquid_inputs, liquid_attributes, nearer, neither});

  PipelineRecipe of_sky = covering(sky_frag);
  of_sky.colours = 2;
  order(sky, sky_pass, of_sky);
  for (const bool with : {false, true}) {
    order(classify.at(with ? 1 : 0), light_pass, covering(classify_frag, always, true), with ? with_filter : 0);
    order(light.at(with ? 1 : 0), light_pass, covering(light_frag, VK_COMPARE_OP_LESS_OR_EQUAL),
          with ? with_terraces : 0);
  }
  for (std::size_t i = 0; i < composite.size(); ++i) {
    const auto sight = Sight(i);
    if (sight != Sight::deep_sea)
      order(composite[i], composite_pass,
            covering(composite_frag, sight == Sight::under_water ? always : VK_COMPARE_OP_EQUAL), 0, sight);
  }
  order(starry_sky, composite_pass, covering(composite_frag, VK_COMPARE_OP_EQUAL), with_stars, Sight::open_air);
  order(specks, composite_pass,
        {speck_vert, speck_frag, speck_inputs, speck_attributes, always, neither, false, {}, Blend::over});
  order(glare[0], glare_pass, covering(glare_0_frag));
  order(glare[1], glare_pass, covering(glare_1_frag));
  order(glare[2], glare_pass, covering(glare_2_frag));
  order(output, output_pass, covering(output_frag));
  order(ghost, output_pass,
        {ghost_vert, ghost_frag, ghost_inputs, ghost_attributes, always, neither, false, {}, Blend::over});

  JobPool jobs(JobPool::hardware_threads() - 1);
  jobs.for_each_index(orders.size(), [&orders](std::size_t i) { orders[i](); });
  for (std::packaged_task<void()>& done : orders) done.get_future().get();
}

}  // namespace terrella
