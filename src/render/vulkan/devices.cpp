#include "render/vulkan/devices.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace terrella {
namespace {

struct ImageNeed {
  const char* name;
  VkFormat format;
  VkImageUsageFlags usage;
  VkFormatFeatureFlags features;
  VkSampleCountFlagBits samples;
};

constexpr std::array<ImageNeed, 3> image_needs = {
    {{"multisampled 16-bit colour", scene_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, 0,
      VK_SAMPLE_COUNT_4_BIT},
     {"multisampled 32-bit depth", depth_format,
      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, 0, VK_SAMPLE_COUNT_4_BIT},
     {"8-bit colour that can be blended, filtered and copied", output_format,
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
      VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT |
          VK_FORMAT_FEATURE_BLIT_SRC_BIT,
      VK_SAMPLE_COUNT_1_BIT}}};

bool meets(VkPhysicalDevice device, const ImageNeed& need) {
  VkFormatProperties format{};
  vkGetPhysicalDeviceFormatProperties(device, need.format, &format);
  VkImageFormatProperties image{};
  return (format.optimalTilingFeatures & need.features) == need.features &&
         vkGetPhysicalDeviceImageFormatProperties(device, need.format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                                                  need.usage, 0, &image) == VK_SUCCESS &&
         (image.sampleCounts & need.samples) != 0;
}

int preference(const DeviceInfo& device) {
  return device.type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : device.type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

void keep_those_asked_for(std::vector<DeviceInfo>& devices, const std::string& asked) {
  const std::string wanted = absl::AsciiStrToLower(std::string(trimmed(asked)));
  const auto has_index = [&wanted](const DeviceInfo& device) { return std::to_string(device.index) == wanted; };
  // A longer number is a model's, such as 4090.
  const bool is_index = wanted.size() == 1 && absl::ascii_isdigit(std::uint8_t(wanted[0]));
  const bool by_index = is_index || std::ranges::any_of(devices, has_index);
  std::vector<std::string> known;
  known.reserve(devices.size());
  for (const DeviceInfo& device : devices) known.push_back(fmt::format("{} ({})", device.index, device.name));
  std::erase_if(devices, [&](const DeviceInfo& device) {
    return by_index ? !has_index(device) : absl::AsciiStrToLower(device.name).find(wanted) == std::string::npos;
  });
  if (devices.empty())
    throw UsageError(
        fmt::format("--device: '{}' matches no device; this machine has {}", asked, absl::StrJoin(known, ", ")));
}

}  // namespace

std::string_view DeviceInfo::type_name() const {
  constexpr std::array<std::string_view, 5> names = {"other", "integrated", "discrete", "virtual", "software"};
  return std::size_t(type) < names.size() ? names[type] : names[0];
}

DeviceInfo describe_device(VkPhysicalDevice device, int index) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  DeviceInfo info = {index, &properties.deviceName[0], properties.deviceType};
  if (properties.apiVersion < VK_API_VERSION_1_1) {
    info.lacks = "Vulkan 1.1";
    return info;
  }
  VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 more = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
  vkGetPhysicalDeviceProperties2(device, &more);
  std::ranges::copy(ids.deviceUUID, info.id.begin());
  for (const ImageNeed& need : image_needs) {
    if (!meets(device, need)) info.lacks = need.name;
  }
  return info;
}

std::vector<DeviceInfo> list_devices() {
  const VulkanInstance instance;
  std::vector<DeviceInfo> devices;
  for (VkPhysicalDevice device : vk::list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle()))
    devices.push_back(describe_device(device, int(devices.size())));
  if (devices.empty()) throw no_vulkan_device();
  return devices;
}

void open_first_device(std::vector<DeviceInfo> devices, const std::string& asked,
                       const std::function<void(const DeviceInfo&)>& open) {
  keep_those_asked_for(devices, asked);
  std::ranges::sort(devices, std::greater(),
                    [](const DeviceInfo& device) { return std::pair(preference(device), -device.index); });
  std::vector<std::string> causes;
  for (const DeviceInfo& device : devices) {
    try {
      if (!device.lacks.empty()) throw Error("it lacks " + device.lacks);
      open(device);
      for (const std::string& cause : causes)
        fmt::print(stderr, "warning: {}; using {} instead\n", printable(cause), printable(device.name));
      return;
    } catch (const Error& failure) {
      causes.push_back(fmt::format("{}: {}", device.name, failure.what()));
    }
  }
  throw Error(absl::StrJoin(causes, "; "));
}

}  // namespace terrella
