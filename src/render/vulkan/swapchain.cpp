#include "render/vulkan/swapchain.hpp"

#include <algorithm>

namespace terrella {
namespace {

// The picture's bytes are already sRGB. They can be copied as they are to any format with their order.
bool takes_a_plain_copy(VkFormat format) { return format == output_format || format == VK_FORMAT_B8G8R8A8_SRGB; }

// A format that would encode the picture again is the last resort.
VkSurfaceFormatKHR choose_format(const Gpu& gpu) {
  const auto merit = [&gpu](const VkSurfaceFormatKHR& offered) {
    if (offered.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return 0;
    if (takes_a_plain_copy(offered.format)) return 3;
    return !gpu.can(offered.format, VK_FORMAT_FEATURE_BLIT_DST_BIT) ? 0
           : offered.format == VK_FORMAT_R8G8B8A8_UNORM             ? 2
                                                                    : 1;
  };
  const auto formats =
      vk::list<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR, gpu.physical(), gpu.surface());
  const auto best = std::ranges::max_element(formats, {}, merit);
  if (best == formats.end() || merit(*best) == 0)
    throw Error("it offers the window in no format that can be copied to");
  return *best;
}

VkPresentModeKHR choose_mode(const Gpu& gpu, bool vsync) {
  const auto modes =
      vk::list<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR, gpu.physical(), gpu.surface());
  for (const VkPresentModeKHR mode : {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR}) {
    if (!vsync && std::ranges::count(modes, mode) != 0) return mode;
  }
  return VK_PRESENT_MODE_FIFO_KHR;
}

}  // namespace

vk::Semaphore make_semaphore(const Gpu& gpu) {
  return {gpu.device(), vkCreateSemaphore, VkSemaphoreCreateInfo{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}};
}

Swapchain::Swapchain(const Gpu& gpu, std::function<VkExtent2D()> window_size, bool vsync)
    : gpu_(gpu), window_size_(std::move(window_size)), vsync_(vsync) {
  rebuild();
}

bool Swapchain::rebuild() {
  gpu_.wait_idle();
  const VkSurfaceFormatKHR format = choose_format(gpu_);
  VkSurfaceCapabilitiesKHR surface{};
  check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical(), gpu_.surface(), &surface), "ask about the window");
  if ((surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0) throw Error("it cannot copy to the window");
  format_ = format.format;
  built_for_ = window_size_();
  size_ = surface.currentExtent.width != UINT32_MAX
              ? surface.currentExtent
              : VkExtent2D{std::clamp(built_for_.width, surface.minImageExtent.width, surface.maxImageExtent.width),
                           std::clamp(built_for_.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
  if (size_.width == 0 || size_.height == 0) return false;

  const VkCompositeAlphaFlagsKHR alphas = surface.supportedCompositeAlpha;
  const std::uint32_t most = surface.maxImageCount == 0 ? UINT32_MAX : surface.maxImageCount;
  swapchain_ =
      vk::Swapchain(gpu_.device(), vkCreateSwapchainKHR,
                    VkSwapchainCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                             .surface = gpu_.surface(),
                                             .minImageCount = std::clamp(3U, surface.minImageCount, most),
                                             .imageFormat = format.format,
                                             .imageColorSpace = format.colorSpace,
                                             .imageExtent = size_,
                                             .imageArrayLayers = 1,
                                             .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                             .preTransform = surface.currentTransform,
                                             .compositeAlpha = VkCompositeAlphaFlagBitsKHR(alphas & (~alphas + 1)),
                                             .presentMode = choose_mode(gpu_, vsync_),
                                             .clipped = VK_TRUE,
                                             .oldSwapchain = swapchain_});
  images_ = vk::list<VkImage>(vkGetSwapchainImagesKHR, gpu_.device(), VkSwapchainKHR{swapchain_});
  while (drawn_.size() < images_.size()) drawn_.push_back(make_semaphore(gpu_));
  outdated_ = false;
  return true;
}

bool Swapchain::acquire(VkSemaphore ready) {
  if (presented_.valid()) {
    const VkResult shown = std::exchange(presented_, {}).get();
    const bool is_stale = shown == VK_ERROR_OUT_OF_DATE_KHR || shown == VK_SUBOPTIMAL_KHR;
    if (!is_stale) check(shown, "show a frame");
    outdated_ = outdated_ || is_stale;
  }
  const VkExtent2D window = window_size_();
  if ((outdated_ || window.width != built_for_.width || window.height != built_for_.height) && !rebuild()) return false;
  // A hidden window may never give an image, and the game must go on saving meanwhile.
  constexpr std::uint64_t patience = 250'000'000;
  const VkResult result = vkAcquireNextImageKHR(gpu_.device(), swapchain_, patience, ready, VK_NULL_HANDLE, &index_);
  outdated_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
  if (!outdated_) check(result, "get an image of the window");
  return result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
}

void Swapchain::copy_from(VkCommandBuffer commands, VkImage source) const {
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to, VkAccessFlags before, VkAccessFlags after) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = before,
                                          .dstAccessMask = after,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = images_[index_],
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &barrier);
  };
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 0, VK_ACCESS_TRANSFER_WRITE_BIT);
  const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  if (takes_a_plain_copy(format_)) {
    const VkImageCopy whole = {colour, {}, colour, {}, {size_.width, size_.height, 1}};
    vkCmdCopyImage(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index_],
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole);
  } else {
    const VkOffset3D corner = {std::int32_t(size_.width), std::int32_t(size_.height), 1};
    const VkImageBlit whole = {colour, {{}, corner}, colour, {{}, corner}};
    vkCmdBlitImage(commands, source, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index_],
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole, VK_FILTER_NEAREST);
  }
  change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR, VK_ACCESS_TRANSFER_WRITE_BIT, 0);
}

void Swapchain::present() {
  presented_ = gpu_.lend_queue([this](VkQueue queue) {
    const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = drawn_[index_].address(),
                                   .swapchainCount = 1,
                                   .pSwapchains = swapchain_.address(),
                                   .pImageIndices = &index_};
    return vkQueuePresentKHR(queue, &info);
  });
}

}  // namespace terrella
