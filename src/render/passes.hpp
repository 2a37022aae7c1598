#pragma once

#include "render/pipeline.hpp"
#include "render/quality.hpp"

namespace terrella {

inline constexpr VkFormat scene_format = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat output_format = VK_FORMAT_B8G8R8A8_UNORM;

/// The three passes of a frame and their pipelines: shadow maps, the lit scene in high dynamic range, and the composite
/// that adds sea, sky and air. They share one descriptor set.
struct Passes {
  Passes(const Gpu& gpu, const QualitySettings& settings);

  VkSampleCountFlagBits samples;
  vk::DescriptorSetLayout bindings;
  vk::PipelineLayout layout;
  vk::Sampler shadow_sampler;
  vk::Sampler plain_sampler;
  vk::RenderPass shadow_pass;
  vk::RenderPass scene_pass;
  vk::RenderPass output_pass;
  vk::Pipeline shadow;
  vk::Pipeline terrain;
  vk::Pipeline fading_terrain;  ///< Apart, since discarding pixels turns off early depth tests.
  vk::Pipeline model;
  vk::Pipeline composite;
};

}  // namespace terrella
