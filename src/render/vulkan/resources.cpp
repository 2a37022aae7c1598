#include "render/vulkan/resources.hpp"

namespace terrella {

GpuBuffer::GpuBuffer(const Gpu& gpu, std::size_t size, VkBufferUsageFlags usage, bool host_visible)
    : buffer_(gpu.device(), vkCreateBuffer,
              VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage}),
      size_(size) {
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(gpu.device(), buffer_, &needs);
  memory_ = gpu.allocate(needs, host_visible);
  check(vkBindBufferMemory(gpu.device(), buffer_, memory_, 0), "bind a buffer");
  if (!host_visible) return;
  void* mapped = nullptr;
  check(vkMapMemory(gpu.device(), memory_, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
  data_ = static_cast<std::byte*>(mapped);
}

GpuImage::GpuImage(const Gpu& gpu, VkExtent2D size, VkFormat format, VkImageUsageFlags usage, std::uint32_t layers,
                   std::uint32_t levels)
    : device_(gpu.device()),
      format_(format),
      levels_(levels),
      image_(device_, vkCreateImage,
             VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = levels,
                               .arrayLayers = layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage}) {
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device_, image_, &needs);
  memory_ = gpu.allocate(needs, false);
  check(vkBindImageMemory(device_, image_, memory_, 0), "bind an image");
  view_ = view_of(0, layers);
}

vk::ImageView GpuImage::view_of(std::uint32_t first_layer, std::uint32_t layers) const {
  const VkImageAspectFlags aspect = format_ == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {device_, vkCreateImageView,
          VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = image_,
                                .viewType = layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                                .format = format_,
                                .subresourceRange = {aspect, 0, levels_, first_layer, layers}}};
}

Commands::Commands(const Gpu& gpu)
    : gpu_(&gpu),
      pool_(gpu.device(), vkCreateCommandPool,
            VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu.queue_family()}),
      fence_(gpu.device(), vkCreateFence,
             VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT}) {
  const VkCommandBufferAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(gpu.device(), &info, &buffer_), "allocate a command buffer");
}

void Commands::wait() const {
  check(vkWaitForFences(gpu_->device(), 1, fence_.address(), VK_TRUE, UINT64_MAX), "wait for the graphics device");
}

VkCommandBuffer Commands::begin() {
  wait();
  check(vkResetCommandPool(gpu_->device(), pool_, 0), "reset a command pool");
  const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(buffer_, &info), "record commands");
  return buffer_;
}

void Commands::submit(VkSemaphore before_transfers, VkSemaphore done) {
  check(vkEndCommandBuffer(buffer_), "record commands");
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             .waitSemaphoreCount = before_transfers != VK_NULL_HANDLE ? 1U : 0U,
                             .pWaitSemaphores = &before_transfers,
                             .pWaitDstStageMask = &stage,
                             .commandBufferCount = 1,
                             .pCommandBuffers = &buffer_,
                             .signalSemaphoreCount = done != VK_NULL_HANDLE ? 1U : 0U,
                             .pSignalSemaphores = &done};
  check(vkResetFences(gpu_->device(), 1, fence_.address()), "reset a fence");
  check(vkQueueSubmit(gpu_->queue(), 1, &info, fence_), "draw");
}

void after_transfers(VkCommandBuffer commands, VkPipelineStageFlags stage, VkAccessFlags access) {
  const VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace terrella
