// Stands between a program and Vulkan, by LD_PRELOAD, and fails as real drivers do. Files in the working folder steer
// it.

#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

template <typename Function>
Function real(const char* name) {
  return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

// Every device is listed twice.
VkResult vkEnumeratePhysicalDevices(VkInstance instance, std::uint32_t* count, VkPhysicalDevice* devices) {
  const VkResult result = real<PFN_vkEnumeratePhysicalDevices>("vkEnumeratePhysicalDevices")(instance, count, devices);
  for (std::uint32_t i = 0; devices != nullptr && i < *count; ++i) devices[*count + i] = devices[i];
  *count *= 2;
  return result;
}

VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                        const VkAllocationCallbacks* allocator, VkDevice* device) {
  if (std::filesystem::remove("refuse-a-device")) return VK_ERROR_INITIALIZATION_FAILED;
  return real<PFN_vkCreateDevice>("vkCreateDevice")(physical, info, allocator, device);
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                              const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
  if (std::filesystem::remove("refuse-a-swapchain")) return VK_ERROR_INITIALIZATION_FAILED;
  std::ofstream("present-mode") << (info->presentMode == VK_PRESENT_MODE_FIFO_KHR ? "vsync" : "free");
  return real<PFN_vkCreateSwapchainKHR>("vkCreateSwapchainKHR")(device, info, allocator, swapchain);
}

// As for a hidden window on Wayland.
VkResult vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR* info) {
  if (std::filesystem::exists("hold-pictures")) std::ofstream("holding") << "yes";
  while (std::filesystem::exists("hold-pictures")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  // A byte for each.
  std::ofstream("frames-" + std::to_string(getpid()), std::ios::app) << '.';
  return real<PFN_vkQueuePresentKHR>("vkQueuePresentKHR")(queue, info);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
