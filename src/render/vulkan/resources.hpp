#pragma once

#include <cstddef>

#include "render/vulkan/gpu.hpp"

namespace terrella {

class GpuBuffer {
 public:
  GpuBuffer() = default;
  GpuBuffer(const Gpu& gpu, std::size_t size, VkBufferUsageFlags usage, bool host_visible);

  VkBuffer handle() const { return buffer_; }
  std::size_t size() const { return size_; }
  /// Null unless it is visible to the host.
  std::byte* data() const { return data_; }

 private:
  vk::Memory memory_;
  vk::Buffer buffer_;
  std::size_t size_ = 0;
  std::byte* data_ = nullptr;
};

/// An image to draw into, or to sample.
class GpuImage {
 public:
  GpuImage() = default;
  GpuImage(const Gpu& gpu, VkExtent2D size, VkFormat format, VkImageUsageFlags usage, std::uint32_t layers = 1,
           std::uint32_t levels = 1);

  VkImage handle() const { return image_; }
  /// Of every layer.
  VkImageView view() const { return view_; }
  vk::ImageView view_of(std::uint32_t first_layer, std::uint32_t layers) const;

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  VkFormat format_ = VK_FORMAT_UNDEFINED;
  std::uint32_t levels_ = 1;
  vk::Memory memory_;
  vk::Image image_;
  vk::ImageView view_;
};

/// A command buffer, and the fence that says when its last submission has finished.
class Commands {
 public:
  explicit Commands(const Gpu& gpu);

  void wait() const;
  /// Waits, and starts recording afresh.
  VkCommandBuffer begin();
  /// Transfers wait for the first semaphore; the second is signalled at the end.
  void submit(VkSemaphore before_transfers = VK_NULL_HANDLE, VkSemaphore done = VK_NULL_HANDLE);

 private:
  const Gpu* gpu_;
  vk::CommandPool pool_;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  vk::Fence fence_;
};

/// Makes a later stage wait for the transfers so far, and see what they wrote.
void after_transfers(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access);

}  // namespace terrella
