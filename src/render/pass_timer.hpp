#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "render/vulkan/gpu.hpp"

namespace terrella {

/// In the order of a frame.
enum class TimedPass : std::uint8_t {
  shadows,
  terrain,
  figures,
  sprigs,
  liquids,
  sky,
  light,
  composite,
  glare,
  output
};

inline constexpr std::array<std::string_view, 10> pass_names = {"shadows", "terrain", "figures",   "sprigs", "liquids",
                                                                "sky",     "light",   "composite", "glare",  "output"};

/// By TimedPass.
using PassSeconds = std::array<double, pass_names.size()>;

/// Times the passes of one frame on the device.
class PassTimer {
 public:
  explicit PassTimer(const Gpu& gpu);

  /// Outside any render pass.
  void start(VkCommandBuffer commands);
  /// Call for each in turn.
  void finish(VkCommandBuffer commands, TimedPass pass) const;
  /// The frame must have been drawn. Nothing if there was none, or if the device has no clock.
  std::optional<PassSeconds> read() const;

 private:
  const Gpu* gpu_;
  vk::QueryPool queries_;
  bool has_started_ = false;
};

}  // namespace terrella
