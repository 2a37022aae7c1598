#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "render/draw_batches.hpp"
#include "render/quality.hpp"
#include "render/vulkan/pipeline.hpp"
#include "render/vulkan/uploads.hpp"

namespace terrella {

/// The push constants of shaders/model.frag.
struct ModelLook {
  static constexpr std::uint32_t offset = 16;

  glm::vec4 colour;
  glm::vec3 emission;
  float metal;
  float roughness;
  float cutoff;
  VkBool32 is_unlit;
  VkBool32 has_normal_map;
};

/// What a pixel shows. The composite pass has a pipeline for each, with none of the others' code. Those from
/// `dry_land` on show a surface, which must be lit.
enum class Sight : std::uint8_t { open_air, deep_sea, dry_land, clouded_land, shallows, liquid, under_water };

/// The passes of a frame, which docs/architecture.md describes, and their pipelines. They share one descriptor set, and
/// each part of a model has a second.
struct Passes {
  /// Of the shared set. All but these two are textures.
  static constexpr std::uint32_t uniform_binding = 0;
  static constexpr std::uint32_t palette_binding = 7;
  static constexpr std::uint32_t binding_count = 14;

  using ForEachMeshForm = std::array<vk::Pipeline, DrawBatches::mesh_forms>;
  /// Without and with one of a ShaderVariant's options.
  using Either = std::array<vk::Pipeline, 2>;

  Passes(const Gpu& gpu, Quality quality);

  static VkDescriptorType type_of(std::uint32_t binding);

  vk::DescriptorSetLayout bindings;
  vk::DescriptorSetLayout model_bindings;
  vk::PipelineLayout layout;
  vk::Sampler shadow_sampler;
  vk::Sampler plain_sampler;
  vk::Sampler smooth_sampler;
  vk::Sampler tiling_sampler;

  vk::RenderPass shadow_pass;
  ForEachMeshForm shadow;
  vk::Pipeline model_shadow;

  vk::RenderPass surface_pass;
  ForEachMeshForm terrain;
  ForEachMeshForm fading_terrain;  ///< Apart, since discarding pixels turns off early depth tests.
  vk::Pipeline model;
  vk::Pipeline double_sided_model;
  vk::Pipeline sprigs;

  vk::RenderPass liquid_pass;
  vk::Pipeline liquid;

  vk::RenderPass sky_pass;
  vk::Pipeline sky;

  vk::RenderPass light_pass;
  Either classify;  ///< By whether there are liquids. It writes each pixel's Sight as its depth.
  Either light;     ///< By whether there are terraces.

  vk::RenderPass composite_pass;
  std::array<vk::Pipeline, 7> composite;  ///< By Sight, but for the deep sea, which takes that of the shallows.
  vk::Pipeline starry_sky;
  ForEachMeshForm sheet;
  ForEachMeshForm clear_tint;
  ForEachMeshForm clear_shine;
  vk::Pipeline specks;

  vk::RenderPass glare_pass;
  std::array<vk::Pipeline, 3> glare;

  vk::RenderPass output_pass;
  vk::Pipeline output;
  vk::Pipeline ghost;
};

}  // namespace terrella
