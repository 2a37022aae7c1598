#pragma once

#include "render/vulkan/gpu.hpp"

namespace terrella {

vk::Semaphore make_semaphore(const Gpu& gpu);

/// The images of the GPU's surface. It rebuilds itself whenever the window changes size.
class Swapchain {
 public:
  /// `window_size` gives the window's size in pixels, for surfaces that do not know their own.
  /// Throws an Error if the device cannot show pictures in the window.
  Swapchain(const Gpu& gpu, std::function<VkExtent2D()> window_size, bool vsync);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain() { gpu_.wait_idle(); }

  /// Whether frames wait for the screen's refresh. They do in any case if the driver offers nothing else.
  void set_vsync(bool vsync) { outdated_ = std::exchange(vsync_, vsync) != vsync || outdated_; }
  /// Takes the next image, and will signal `ready` when it can be written. False if there is none to draw for now.
  bool acquire(VkSemaphore ready);
  VkExtent2D size() const { return size_; }
  /// Records a copy to the acquired image, from one of the same size that is ready for transfer.
  void copy_from(VkCommandBuffer commands, VkImage source) const;
  /// To be signalled when that copy is done.
  VkSemaphore drawn() const { return drawn_[index_]; }
  /// A window that is hidden may hold a picture up for ever, so this borrows the GPU's queue and does not wait.
  void present();

 private:
  bool rebuild();

  const Gpu& gpu_;
  std::function<VkExtent2D()> window_size_;
  bool vsync_;
  vk::Swapchain swapchain_;
  VkFormat format_ = VK_FORMAT_UNDEFINED;
  std::shared_future<VkResult> presented_;
  std::vector<VkImage> images_;
  std::vector<vk::Semaphore> drawn_;
  VkExtent2D size_{};
  VkExtent2D built_for_{};
  std::uint32_t index_ = 0;
  bool outdated_ = true;
};

}  // namespace terrella
