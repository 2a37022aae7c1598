#include "render/gpu.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <terrella/core/error.hpp>

namespace terrella {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data, void* count) {
  ++*static_cast<std::atomic<int>*>(count);
  fmt::print(stderr, "validation: {}\n", data->pMessage);
  return VK_FALSE;
}

template <typename Function>
Function extension(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

int preference(VkPhysicalDeviceType type) {
  return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

Error no_vulkan_device() {
  return Error(
      "no Vulkan 1.1 device was found; install your graphics card's Vulkan driver, or mesa-vulkan-drivers, which also "
      "draws without one");
}

void check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) return;
  const bool memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  throw Error(fmt::format("cannot {}: {}", action,
                          memory                           ? "out of graphics memory; try a lower --quality or --size"
                          : result == VK_ERROR_DEVICE_LOST ? "the graphics device was lost"
                                                           : fmt::format("Vulkan error {}", int(result))));
}

Gpu::Gpu(const SurfaceSource& surface) {
  create_instance(surface.extensions);
  if (surface.create) handles_.surface = surface.create(instance());
  choose_device();
  create_device();
}

Gpu::~Gpu() { wait_idle(); }

Gpu::Handles::~Handles() {
  if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
  if (surface != VK_NULL_HANDLE) vkDestroySurfaceKHR(instance, surface, nullptr);
  if (messenger != VK_NULL_HANDLE) {
    extension<PFN_vkDestroyDebugUtilsMessengerEXT>(instance, "vkDestroyDebugUtilsMessengerEXT")(instance, messenger,
                                                                                                nullptr);
  }
  if (instance != VK_NULL_HANDLE) vkDestroyInstance(instance, nullptr);
}

void Gpu::create_instance(std::vector<const char*> extensions) {
  const bool validate = std::getenv("TERRELLA_VALIDATE") != nullptr;
  if (validate)
    extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronisation};
  const VkApplicationInfo application = {
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Terrella", .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pNext = validate ? &features : nullptr,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = validate ? 1U : 0U,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = std::uint32_t(extensions.size()),
                                     .ppEnabledExtensionNames = extensions.data()};
  VkInstance made = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &made);
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    throw Error("TERRELLA_VALIDATE is set, but vulkan-validationlayers is not installed");
  if (result != VK_SUCCESS) throw no_vulkan_device();
  handles_.instance = made;
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = report,
      .pUserData = &validation_messages_};
  const auto create = extension<PFN_vkCreateDebugUtilsMessengerEXT>(made, "vkCreateDebugUtilsMessengerEXT");
  check(create(made, &listener, nullptr, &handles_.messenger), "listen to the validation layer");
}

void Gpu::choose_device() {
  int best = 0;
  for (VkPhysicalDevice candidate : vk::list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance())) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(candidate, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_1) continue;
    const auto families = vk::list<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
      VkBool32 presents = VK_TRUE;
      if (surface() != VK_NULL_HANDLE) vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface(), &presents);
      if (presents == VK_FALSE || (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) continue;
      if (preference(properties.deviceType) <= best) continue;
      best = preference(properties.deviceType);
      physical_ = candidate;
      properties_ = properties;
      queue_family_ = family;
    }
  }
  if (best == 0) throw no_vulkan_device();
}

void Gpu::create_device() {
  VkPhysicalDeviceFeatures offered{};
  vkGetPhysicalDeviceFeatures(physical_, &offered);
  multi_draw_ = offered.multiDrawIndirect == VK_TRUE && offered.drawIndirectFirstInstance == VK_TRUE;
  const VkPhysicalDeviceFeatures features = {.multiDrawIndirect = offered.multiDrawIndirect,
                                             .drawIndirectFirstInstance = offered.drawIndirectFirstInstance};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family_,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const char* swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = surface() != VK_NULL_HANDLE ? 1U : 0U,
                                   .ppEnabledExtensionNames = &swapchain,
                                   .pEnabledFeatures = &features};
  VkDevice made = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &made), "open the graphics device");
  handles_.device = made;
  vkGetDeviceQueue(made, queue_family_, 0, &queue_);
}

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
