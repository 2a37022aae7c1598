#pragma once

#include <span>

#include "render/vulkan/resources.hpp"

namespace terrella {

// These two put something in the GPU's own memory, and wait until it is there.

GpuBuffer upload_buffer(const Gpu& gpu, std::span<const std::byte> bytes, VkBufferUsageFlags usage);

struct TextureRecipe {
  VkExtent2D size{};
  std::span<const std::uint8_t> rgba;
  bool is_srgb = false;  ///< If so, shaders read it as linear light.
  bool has_mipmaps = false;
  /// With several, `rgba` has every layer of the first level, and then of each smaller one.
  std::uint32_t layers = 1;
};
GpuImage upload_texture(const Gpu& gpu, const TextureRecipe& recipe);

/// With `compares`, it is for a shadow map.
vk::Sampler make_sampler(const Gpu& gpu, VkFilter filter, bool compares = false,
                         VkSamplerAddressMode across = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                         VkSamplerAddressMode down = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                         VkSamplerMipmapMode between_levels = VK_SAMPLER_MIPMAP_MODE_NEAREST);

vk::DescriptorSetLayout make_set_layout(const Gpu& gpu, std::span<const VkDescriptorSetLayoutBinding> bindings);

/// One descriptor set, in a pool of its own. Its bindings are some textures and then, if there is one, a storage
/// buffer.
class TextureSet {
 public:
  TextureSet(const Gpu& gpu, VkDescriptorSetLayout layout, std::span<const VkDescriptorImageInfo> textures,
             VkBuffer storage = VK_NULL_HANDLE);

  const VkDescriptorSet* address() const { return &set_; }

 private:
  vk::DescriptorPool pool_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace terrella
