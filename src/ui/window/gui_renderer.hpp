#pragma once

#include <imgui.h>

#include <terrella/client/screen.hpp>

#include "render/vulkan/pipeline.hpp"
#include "render/vulkan/uploads.hpp"

namespace terrella {

/// Draws Dear ImGui's lists. That library's own Vulkan back end, as Debian 12 has it, knows only one texture.
class GuiRenderer {
 public:
  /// It must outlive the frames that show it.
  struct Texture {
    GpuImage image;
    TextureSet set;

    ImTextureID id() const { return std::bit_cast<ImTextureID>(this); }
  };

  /// The GPU must outlive it.
  GuiRenderer(const Gpu& gpu, VkRenderPass pass);

  /// One that is `blocky` is shown with hard pixels when it is enlarged.
  std::unique_ptr<const Texture> upload(int width, int height, const void* rgba, bool is_blocky = false) const;
  void record(VkCommandBuffer commands, const ImDrawData& lists);

 private:
  const Gpu& gpu_;
  vk::Sampler smooth_;
  vk::Sampler blocky_;
  vk::DescriptorSetLayout bindings_;
  vk::PipelineLayout layout_;
  vk::Pipeline pipeline_;
  std::array<GpuBuffer, 3> streams_;  ///< One more than there are frames in flight.
  std::size_t frames_ = 0;
};

}  // namespace terrella
