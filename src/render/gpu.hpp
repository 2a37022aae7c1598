#pragma once

#include <atomic>
#include <functional>
#include <terrella/core/error.hpp>

#include "render/vulkan.hpp"

namespace terrella {

/// Says what to install.
Error no_vulkan_device();

/// What a window gives the GPU, so that it can present to it.
struct SurfaceSource {
  std::vector<const char*> extensions;
  std::function<VkSurfaceKHR(VkInstance)> create;
};

/// The best Vulkan 1.1 device that the machine has, with one queue. Used from one thread.
///
/// With TERRELLA_VALIDATE set in the environment, the validation layer is required, and what it says goes to standard
/// error.
class Gpu {
 public:
  /// Offscreen, if there is no surface. Throws an Error that says what to install if there is no device.
  explicit Gpu(const SurfaceSource& surface = {});
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  VkInstance instance() const { return handles_.instance; }
  VkSurfaceKHR surface() const { return handles_.surface; }
  VkDevice device() const { return handles_.device; }
  VkPhysicalDevice physical() const { return physical_; }
  VkQueue queue() const { return queue_; }
  std::uint32_t queue_family() const { return queue_family_; }

  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  bool has_multi_draw() const { return multi_draw_; }
  int validation_messages() const { return validation_messages_; }

  /// Memory that the host can write, or else the fastest.
  vk::Memory allocate(const VkMemoryRequirements& needs, bool host_visible) const;
  void wait_idle() const { vkDeviceWaitIdle(device()); }

 private:
  /// Destroys whatever has been made, even if the constructor throws.
  struct Handles {
    VkInstance instance = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    ~Handles();
  };

  void create_instance(std::vector<const char*> extensions);
  void choose_device();
  void create_device();

  std::atomic<int> validation_messages_ = 0;
  Handles handles_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkQueue queue_ = VK_NULL_HANDLE;
  std::uint32_t queue_family_ = 0;
  bool multi_draw_ = false;
};

}  // namespace terrella
