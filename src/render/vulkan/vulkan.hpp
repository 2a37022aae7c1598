#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace terrella {

/// Throws an Error that says what could not be done, unless the result is a success.
void check(VkResult result, const char* action);

/// Owns an object of a device.
template <typename Handle, auto Destroy>
class Owned {
 public:
  Owned() = default;
  /// Calls one of the vkCreate functions.
  template <typename Create, typename Info>
  Owned(VkDevice device, Create create, const Info& info) : device_(device) {
    check(create(device, &info, nullptr, &handle_), "create a Vulkan object");
  }
  Owned(VkDevice device, Handle handle) : device_(device), handle_(handle) {}
  Owned(Owned&& other) noexcept : device_(other.device_), handle_(std::exchange(other.handle_, VK_NULL_HANDLE)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) Destroy(device_, handle_, nullptr);
  }

  operator Handle() const { return handle_; }
  const Handle* address() const { return &handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
};

namespace vk {
using Buffer = Owned<VkBuffer, vkDestroyBuffer>;
using CommandPool = Owned<VkCommandPool, vkDestroyCommandPool>;
using DescriptorPool = Owned<VkDescriptorPool, vkDestroyDescriptorPool>;
using DescriptorSetLayout = Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout>;
using Fence = Owned<VkFence, vkDestroyFence>;
using Framebuffer = Owned<VkFramebuffer, vkDestroyFramebuffer>;
using Image = Owned<VkImage, vkDestroyImage>;
using ImageView = Owned<VkImageView, vkDestroyImageView>;
using Memory = Owned<VkDeviceMemory, vkFreeMemory>;
using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;
using PipelineLayout = Owned<VkPipelineLayout, vkDestroyPipelineLayout>;
using QueryPool = Owned<VkQueryPool, vkDestroyQueryPool>;
using RenderPass = Owned<VkRenderPass, vkDestroyRenderPass>;
using Sampler = Owned<VkSampler, vkDestroySampler>;
using Semaphore = Owned<VkSemaphore, vkDestroySemaphore>;
using ShaderModule = Owned<VkShaderModule, vkDestroyShaderModule>;
using Swapchain = Owned<VkSwapchainKHR, vkDestroySwapchainKHR>;

/// Runs one of the calls that first count and then list.
template <typename T, typename Call, typename... Arguments>
std::vector<T> list(Call call, Arguments... arguments) {
  std::uint32_t count = 0;
  call(arguments..., &count, nullptr);
  std::vector<T> items(count);
  call(arguments..., &count, items.data());
  items.resize(count);
  return items;
}
}  // namespace vk

}  // namespace terrella
