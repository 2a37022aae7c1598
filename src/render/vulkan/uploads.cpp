#include "render/vulkan/uploads.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace terrella {
namespace {

GpuBuffer staged(const Gpu& gpu, std::span<const std::byte> bytes) {
  GpuBuffer buffer(gpu, std::max<std::size_t>(bytes.size(), 16), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, true);
  std::ranges::copy(bytes, buffer.data());
  return buffer;
}

void change_layout(VkCommandBuffer commands, VkImage image, std::uint32_t first_level, std::uint32_t levels,
                   VkImageLayout from, VkImageLayout to) {
  const bool is_last = to == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  const VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VkAccessFlags(is_last ? VK_ACCESS_SHADER_READ_BIT
                                             : VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT),
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, first_level, levels, 0, VK_REMAINING_ARRAY_LAYERS}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       is_last ? VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT : VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &barrier);
}

}  // namespace

GpuBuffer upload_buffer(const Gpu& gpu, std::span<const std::byte> bytes, VkBufferUsageFlags usage) {
  const GpuBuffer source = staged(gpu, bytes);
  GpuBuffer buffer(gpu, source.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, false);
  Commands upload(gpu);
  VkCommandBuffer commands = upload.begin();
  const VkBufferCopy whole = {0, 0, source.size()};
  vkCmdCopyBuffer(commands, source.handle(), buffer.handle(), 1, &whole);
  after_transfers(commands, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_ACCESS_MEMORY_READ_BIT);
  upload.submit();
  upload.wait();
  return buffer;
}

GpuImage upload_texture(const Gpu& gpu, const TextureRecipe& recipe) {
  constexpr auto written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  constexpr auto read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const VkExtent2D size = recipe.size;
  const auto levels = std::uint32_t(recipe.has_mipmaps ? std::bit_width(std::max(size.width, size.height)) : 1);
  const GpuBuffer source = staged(gpu, std::as_bytes(recipe.rgba));
  GpuImage image(gpu, size, recipe.is_srgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                 VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                 recipe.layers, levels);
  Commands upload(gpu);
  VkCommandBuffer commands = upload.begin();
  change_layout(commands, image.handle(), 0, levels, VK_IMAGE_LAYOUT_UNDEFINED, written);
  const auto corner = [size](std::uint32_t level) {
    return VkOffset3D{std::max(int(size.width >> level), 1), std::max(int(size.height >> level), 1), 1};
  };
  VkDeviceSize offset = 0;
  for (std::uint32_t level = 0; level < levels; ++level) {
    const VkExtent3D extent = {std::uint32_t(corner(level).x), std::uint32_t(corner(level).y), 1};
    const VkImageSubresourceLayers part = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, recipe.layers};
    if (offset < recipe.rgba.size()) {
      const VkBufferImageCopy whole = {.bufferOffset = offset, .imageSubresource = part, .imageExtent = extent};
      vkCmdCopyBufferToImage(commands, source.handle(), image.handle(), written, 1, &whole);
      offset += VkDeviceSize{4} * extent.width * extent.height * recipe.layers;
    } else {
      const VkImageBlit halving = {
          {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1}, {{}, corner(level - 1)}, part, {{}, corner(level)}};
      vkCmdBlitImage(commands, image.handle(), read, image.handle(), written, 1, &halving, VK_FILTER_LINEAR);
    }
    change_layout(commands, image.handle(), level, 1, written, read);
  }
  change_layout(commands, image.handle(), 0, levels, read, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
  upload.submit();
  upload.wait();
  return image;
}

vk::Sampler make_sampler(const Gpu& gpu, VkFilter filter, bool compares, VkSamplerAddressMode across,
                         VkSamplerAddressMode down, VkSamplerMipmapMode between_levels) {
  return {gpu.device(), vkCreateSampler,
          VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                              .magFilter = filter,
                              .minFilter = filter,
                              .mipmapMode = between_levels,
                              .addressModeU = across,
                              .addressModeV = down,
                              .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                              .compareEnable = VkBool32(compares),
                              .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                              .maxLod = VK_LOD_CLAMP_NONE}};
}

vk::DescriptorSetLayout make_set_layout(const Gpu& gpu, std::span<const VkDescriptorSetLayoutBinding> bindings) {
  return {gpu.device(), vkCreateDescriptorSetLayout,
          VkDescriptorSetLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = std::uint32_t(bindings.size()),
                                          .pBindings = bindings.data()}};
}

TextureSet::TextureSet(const Gpu& gpu, VkDescriptorSetLayout layout, std::span<const VkDescriptorImageInfo> textures,
                       VkBuffer storage) {
  const auto count = std::uint32_t(textures.size());
  const std::array<VkDescriptorPoolSize, 2> sizes = {
      {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}}};
  pool_ = {gpu.device(), vkCreateDescriptorPool,
           VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = 1,
                                      .poolSizeCount = sizes.size(),
                                      .pPoolSizes = sizes.data()}};
  const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorPool = pool_,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &layout};
  check(vkAllocateDescriptorSets(gpu.device(), &info, &set_), "allocate descriptors");
  const VkDescriptorBufferInfo whole = {storage, 0, VK_WHOLE_SIZE};
  for (std::uint32_t i = 0; i < count + (storage != VK_NULL_HANDLE ? 1 : 0); ++i) {
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set_,
                                        .dstBinding = i,
                                        .descriptorCount = 1,
                                        .descriptorType = sizes[i < count ? 0 : 1].type,
                                        .pImageInfo = i < count ? &textures[i] : nullptr,
                                        .pBufferInfo = &whole};
    vkUpdateDescriptorSets(gpu.device(), 1, &write, 0, nullptr);
  }
}

}  // namespace terrella
