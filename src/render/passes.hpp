#pragma once

#include "render/quality.hpp"
#include "render/vulkan/pipeline.hpp"

namespace terrella {

/// The four passes of a frame and their pipelines: shadow maps, the lit scene in high dynamic range, the composite that
/// adds sea, sky and air, and the output, which scales that to the window under the HUD. They share one descriptor set.
struct Passes {
  Passes(const Gpu& gpu, Quality quality);

  VkSampleCountFlagBits samples;
  vk::DescriptorSetLayout bindings;
  vk::PipelineLayout layout;
  vk::Sampler shadow_sampler;
  vk::Sampler plain_sampler;
  vk::Sampler smooth_sampler;
  vk::RenderPass shadow_pass;
  vk::RenderPass scene_pass;
  vk::RenderPass composite_pass;
  vk::RenderPass output_pass;
  vk::Pipeline shadow;
  vk::Pipeline terrain;
  vk::Pipeline fading_terrain;  ///< Apart, since discarding pixels turns off early depth tests.
  vk::Pipeline model;
  vk::Pipeline classify;                  ///< Writes each pixel's Sight as its depth.
  std::array<vk::Pipeline, 4> composite;  ///< By Sight. Each draws where the depth is its own.
  vk::Pipeline output;
};

}  // namespace terrella
