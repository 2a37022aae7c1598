#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <terrella/core/error.hpp>

#include "render/vulkan/vulkan.hpp"

namespace terrella {

/// Says what to install.
Error no_vulkan_device();

bool has_extension(std::span<const VkExtensionProperties> offered, std::string_view name);

/// The way in to Vulkan 1.1. With TERRELLA_VALIDATE set in the environment, the validation layer is required, and what
/// it says goes to standard error.
class VulkanInstance {
 public:
  /// Throws an Error that says what to install if there is no driver.
  explicit VulkanInstance(std::vector<const char*> extensions = {});
  VulkanInstance(const VulkanInstance&) = delete;
  VulkanInstance& operator=(const VulkanInstance&) = delete;
  ~VulkanInstance();

  VkInstance handle() const { return instance_.get(); }
  int validation_messages() const { return validation_messages_; }

 private:
  struct Destroy {
    void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
  };

  std::atomic<int> validation_messages_ = 0;
  std::unique_ptr<VkInstance_T, Destroy> instance_;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

}  // namespace terrella
