#pragma once

#include <array>
#include <functional>
#include <string>

#include "render/vulkan/instance.hpp"

namespace terrella {

// What the renderer draws into.
inline constexpr VkFormat scene_format = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat surface_format = VK_FORMAT_R32G32B32A32_UINT;
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
inline constexpr VkFormat output_format = VK_FORMAT_B8G8R8A8_UNORM;

/// A Vulkan device of this machine.
struct DeviceInfo {
  int index = 0;
  std::string name;
  VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_OTHER;
  std::string lacks{};  ///< What the renderer needs that it has not; empty if it will do.
  /// Drivers may list devices in another order once there is a window, so this is how one is found again.
  std::array<std::uint8_t, VK_UUID_SIZE> id{};

  std::string_view type_name() const;
};

DeviceInfo describe_device(VkPhysicalDevice device, int index);
/// Throws an Error that says what to install if there is none.
std::vector<DeviceInfo> list_devices();

/// Calls `open` with each device that was asked for, the best first, until it throws no Error, and tells the user of
/// any that were passed over. `asked` is an index or part of a name, in any letter case; empty is any.
///
/// Throws a UsageError if no device matches, and an Error that gives every cause if none works.
void open_first_device(std::vector<DeviceInfo> devices, const std::string& asked,
                       const std::function<void(const DeviceInfo&)>& open);

}  // namespace terrella
