#pragma once

#include <functional>
#include <future>

#include "render/vulkan/devices.hpp"

namespace terrella {

/// What a window gives the GPU, so that it can present to it.
struct SurfaceSource {
  std::vector<const char*> extensions;
  std::function<VkSurfaceKHR(VkInstance)> create;
};

/// An open Vulkan 1.1 device, with one queue. Used from one thread.
class Gpu {
 public:
  /// Offscreen, if there is no surface. Throws an Error, to follow the device's name, if it will not do.
  explicit Gpu(const DeviceInfo& wanted, const SurfaceSource& surface = {});
  /// Offscreen.
  static std::unique_ptr<Gpu> open_best();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  VkInstance instance() const { return instance_.handle(); }
  VkSurfaceKHR surface() const { return handles_.surface; }
  VkDevice device() const { return handles_.device; }
  VkPhysicalDevice physical() const { return physical_; }
  /// Waits until it is not lent.
  VkQueue queue() const;
  std::uint32_t queue_family() const { return queue_family_; }

  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  /// How many bits its queue's timestamps have; 0 if it has none.
  std::uint32_t timestamp_bits() const { return timestamp_bits_; }
  bool has_multi_draw() const { return multi_draw_; }
  int validation_messages() const { return instance_.validation_messages(); }
  bool can(VkFormat format, VkFormatFeatureFlags features) const;

  /// Memory that the host can write, or else the fastest.
  vk::Memory allocate(const VkMemoryRequirements& needs, bool host_visible) const;
  void wait_idle() const;

  /// Makes a call that may never return on a thread of its own, which has the queue meanwhile.
  std::shared_future<VkResult> lend_queue(std::function<VkResult(VkQueue)> call) const;
  /// False if the queue is still lent after so many seconds.
  bool wait_for_queue(double seconds) const;

 private:
  /// Destroys whatever has been made, even if the constructor throws.
  struct Handles {
    VkInstance instance = VK_NULL_HANDLE;
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    ~Handles();
  };

  void find_device(const DeviceInfo& wanted);
  void choose_queue();
  void create_device();

  VulkanInstance instance_;
  Handles handles_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties_{};
  VkQueue queue_ = VK_NULL_HANDLE;
  std::uint32_t queue_family_ = 0;
  std::uint32_t timestamp_bits_ = 0;
  bool multi_draw_ = false;
  mutable std::shared_future<VkResult> borrower_;
};

}  // namespace terrella
