#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "render/vulkan/resources.hpp"

namespace terrella {

/// One buffer for all that a frame sends anew: uniforms, instances, draws and loose vertices.
class FrameStream {
 public:
  /// Forgets what it had, which the device must have finished with.
  void clear() {
    parts_.clear();
    total_ = 0;
  }

  /// Returns where the values will be. They must last until `send`.
  template <typename Range>
  VkDeviceSize add(const Range& values) {
    // No device asks for a storage buffer to be aligned more strictly.
    constexpr std::size_t alignment = 256;
    const std::span bytes = std::as_bytes(std::span(values));
    parts_.emplace_back(total_, bytes);
    return std::exchange(total_, (total_ + bytes.size()) / alignment * alignment + alignment);
  }

  VkBuffer send(const Gpu& gpu) {
    constexpr auto usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                           VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    if (total_ > buffer_.size()) buffer_ = GpuBuffer(gpu, 2 * total_, usage, true);
    for (const auto& [offset, bytes] : parts_) std::ranges::copy(bytes, buffer_.data() + offset);
    return buffer_.handle();
  }

 private:
  GpuBuffer buffer_;
  std::vector<std::pair<std::size_t, std::span<const std::byte>>> parts_;
  std::size_t total_ = 0;
};

}  // namespace terrella
