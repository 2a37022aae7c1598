#include "render/vulkan/gpu.hpp"

#include <utility>

namespace terrella {

Gpu::Gpu(const DeviceInfo& wanted, const SurfaceSource& surface) : instance_(surface.extensions) {
  handles_.instance = instance();
  if (surface.create) handles_.surface = surface.create(instance());
  find_device(wanted);
  choose_queue();
  create_device();
}

std::unique_ptr<Gpu> Gpu::open_best() {
  std::unique_ptr<Gpu> gpu;
  open_first_device(list_devices(), "", [&gpu](const DeviceInfo& device) { gpu = std::make_unique<Gpu>(device); });
  return gpu;
}

Gpu::~Gpu() { wait_idle(); }

Gpu::Handles::~Handles() {
  if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
  if (surface != VK_NULL_HANDLE) vkDestroySurfaceKHR(instance, surface, nullptr);
}

void Gpu::find_device(const DeviceInfo& wanted) {
  for (VkPhysicalDevice candidate : vk::list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance())) {
    const DeviceInfo info = describe_device(candidate, 0);
    if (info.id == wanted.id && info.name == wanted.name) physical_ = candidate;
  }
  if (physical_ == VK_NULL_HANDLE) throw Error("its driver cannot draw to this window");
  vkGetPhysicalDeviceProperties(physical_, &properties_);
}

void Gpu::choose_queue() {
  const auto families = vk::list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, physical_);
  for (; queue_family_ < families.size(); ++queue_family_) {
    VkBool32 presents = VK_TRUE;
    if (surface() != VK_NULL_HANDLE)
      vkGetPhysicalDeviceSurfaceSupportKHR(physical_, queue_family_, surface(), &presents);
    timestamp_bits_ = families[queue_family_].timestampValidBits;
    if (presents == VK_TRUE && (families[queue_family_].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0) return;
  }
  throw Error(surface() != VK_NULL_HANDLE ? "it cannot draw to this window" : "it cannot draw");
}

void Gpu::create_device() {
  std::vector<const char*> extensions;
  if (surface() != VK_NULL_HANDLE) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  // A driver that is built on another API must be told that we know, and gives even shadow samplers only on request.
  const bool is_subset =
      has_extension(vk::list<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, physical_, nullptr),
                    VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
  if (is_subset) extensions.push_back(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
  VkPhysicalDevicePortabilitySubsetFeaturesKHR subset = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
  VkPhysicalDeviceFeatures2 offered = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = is_subset ? &subset : nullptr};
  vkGetPhysicalDeviceFeatures2(physical_, &offered);
  const VkPhysicalDeviceFeatures features = {.multiDrawIndirect = offered.features.multiDrawIndirect,
                                             .drawIndirectFirstInstance = offered.features.drawIndirectFirstInstance};
  multi_draw_ = features.multiDrawIndirect == VK_TRUE && features.drawIndirectFirstInstance == VK_TRUE;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family_,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = offered.pNext,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = std::uint32_t(extensions.size()),
                                   .ppEnabledExtensionNames = extensions.data(),
                                   .pEnabledFeatures = &features};
  VkDevice made = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &made), "open the graphics device");
  handles_.device = made;
  vkGetDeviceQueue(made, queue_family_, 0, &queue_);
}

bool Gpu::can(VkFormat format, VkFormatFeatureFlags features) const {
  VkFormatProperties offered{};
  vkGetPhysicalDeviceFormatProperties(physical_, format, &offered);
  return (offered.optimalTilingFeatures & features) == features;
}

VkQueue Gpu::queue() const {
  if (borrower_.valid()) borrower_.wait();
  return queue_;
}

std::shared_future<VkResult> Gpu::lend_queue(std::function<VkResult(VkQueue)> call) const {
  return borrower_ = std::async(std::launch::async, std::move(call), queue());
}

bool Gpu::wait_for_queue(double seconds) const {
  return !borrower_.valid() || borrower_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

void Gpu::wait_idle() const { vkQueueWaitIdle(queue()); }

vk::Memory Gpu::allocate(const VkMemoryRequirements& needs, bool host_visible) const {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
  const VkMemoryPropertyFlags required =
      host_visible ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
  const VkMemoryPropertyFlags preferred =
      host_visible ? required : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  for (const VkMemoryPropertyFlags flags : {preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & flags) != flags)
        continue;
      const VkMemoryAllocateInfo info = {
          .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
      VkDeviceMemory made = VK_NULL_HANDLE;
      result = vkAllocateMemory(device(), &info, nullptr, &made);
      if (result == VK_SUCCESS) return {device(), made};
    }
  }
  check(result, "allocate graphics memory");
  return {};
}

}  // namespace terrella
