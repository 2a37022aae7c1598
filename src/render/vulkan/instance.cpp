#include "render/vulkan/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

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

bool has_extension(std::span<const VkExtensionProperties> offered, std::string_view name) {
  return std::ranges::any_of(offered, [name](const auto& each) { return &each.extensionName[0] == name; });
}

VulkanInstance::VulkanInstance(std::vector<const char*> extensions) {
  const bool validate = std::getenv("TERRELLA_VALIDATE") != nullptr;
  if (validate)
    extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
  // Drivers that are built on another API, such as Metal, are listed only on request.
  const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const bool lists_portable =
      has_extension(vk::list<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr), portability);
  if (lists_portable) extensions.push_back(portability);
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronisation};
  const VkApplicationInfo application = {
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "Terrella", .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = validate ? &features : nullptr,
      .flags = lists_portable ? VkInstanceCreateFlags{VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR} : 0,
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
  instance_.reset(made);
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = report,
      .pUserData = &validation_messages_};
  const auto create = extension<PFN_vkCreateDebugUtilsMessengerEXT>(made, "vkCreateDebugUtilsMessengerEXT");
  check(create(made, &listener, nullptr, &messenger_), "listen to the validation layer");
}

VulkanInstance::~VulkanInstance() {
  if (messenger_ == VK_NULL_HANDLE) return;
  extension<PFN_vkDestroyDebugUtilsMessengerEXT>(handle(), "vkDestroyDebugUtilsMessengerEXT")(handle(), messenger_,
                                                                                              nullptr);
}

}  // namespace terrella
