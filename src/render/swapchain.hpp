#pragma once

#include "render/gpu.hpp"

namespace terrella {

vk::Semaphore make_semaphore(const Gpu& gpu);

/// The images of the GPU's surface. It rebuilds itself whenever the window changes size.
class Swapchain {
 public:
  /// `window_size` gives the window's size in pixels, for surfaces that do not know their own.
  Swapchain(const Gpu& gpu, std::function<VkExtent2D()> window_size)
      : gpu_(gpu), window_size_(std::move(window_size)) {}
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain() { gpu_.wait_idle(); }

  /// Takes the next image, and will signal `ready` when it can be written. False if there is none to draw for now.
  bool acquire(VkSemaphore ready);
  VkExtent2D size() const { return size_; }
  /// Records a copy to the acquired image, from one of the same size that is ready for transfer.
  void copy_from(VkCommandBuffer commands, VkImage source) const;
  /// To be signalled when that copy is done.
  VkSemaphore drawn() const { return drawn_[index_]; }
  void present();

 private:
  bool rebuild();

  const Gpu& gpu_;
  std::function<VkExtent2D()> window_size_;
  vk::Swapchain swapchain_;
  std::vector<VkImage> images_;
  std::vector<vk::Semaphore> drawn_;
  VkExtent2D size_{};
  VkExtent2D built_for_{};
  std::uint32_t index_ = 0;
  bool outdated_ = true;
};

}  // namespace terrella
