#include "render/renderer.hpp"

#include <cstring>

#include "render/vulkan/swapchain.hpp"

namespace terrella {
namespace {

vk::DescriptorPool make_descriptor_pool(const Gpu& gpu, std::uint32_t sets) {
  const std::array<VkDescriptorPoolSize, 3> sizes = {
      {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets},
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, Passes::binding_count * sets},
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets}}};
  return {gpu.device(), vkCreateDescriptorPool,
          VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = sets,
                                     .poolSizeCount = sizes.size(),
                                     .pPoolSizes = sizes.data()}};
}

}  // namespace

Renderer::Renderer(const Gpu& gpu, MeshArena& arena, Quality quality)
    : gpu_(gpu),
      arena_(arena),
      quality_(quality),
      passes_(gpu, quality),
      textures_(gpu, QualitySettings::of(quality).texture_size),
      models_(gpu, passes_),
      sprigs_(gpu),
      shadows_(QualitySettings::of(quality)),
      descriptor_pool_(make_descriptor_pool(gpu, frames_in_flight)) {
  const std::uint32_t pixels = QualitySettings::of(quality).shadow_map_size;
  shadow_maps_ = GpuImage(gpu, {pixels, pixels}, depth_format,
                          VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                          std::uint32_t(shadows_.size()));
  for (std::uint32_t layer = 0; layer < shadows_.size(); ++layer) {
    shadow_layers_.push_back(shadow_maps_.view_of(layer, 1));
    shadow_framebuffers_.push_back(
        make_framebuffer(gpu, passes_.shadow_pass, {pixels, pixels}, {shadow_layers_.back()}));
  }
  for (std::size_t i = 0; i < frames_in_flight; ++i) {
    frames_.push_back({Commands(gpu), make_semaphore(gpu), PassTimer(gpu)});
    const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = descriptor_pool_,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = passes_.bindings.address()};
    check(vkAllocateDescriptorSets(gpu.device(), &info, &frames_.back().descriptors), "allocate descriptors");
  }
}

// A mask has a pixel of the scene for each of its own, so that the narrowest crack shows.
double Renderer::resolution_for(const Scene& scene) const {
  return scene.mask ? 1 : QualitySettings::of(quality_).resolution;
}

DetailView Renderer::detail_for(const Scene& scene, int height, std::optional<double> resolution) const {
  return DetailView::of(scene.parts->lattice(), scene.camera.position, QualitySettings::of(quality_).cell_pixels,
                        int(height * resolution.value_or(resolution_for(scene))), scene.camera.field_of_view);
}

Renderer::Frame& Renderer::next_frame() {
  Frame& frame = frames_[frame_count_ % frames_.size()];
  frame.commands.wait();
  pass_seconds_ = frame.timer.read();
  return frame;
}

void Renderer::finish() {
  const Frame& frame = frames_[(frame_count_ + frames_.size() - 1) % frames_.size()];
  frame.commands.wait();
  pass_seconds_ = frame.timer.read();
}

void Renderer::resize(VkExtent2D size, double resolution) {
  // A picture that is large already needs no more pixels than its own.
  constexpr double most_extra_pixels = 2880 * 1620;
  resolution = std::min(resolution, std::max(std::sqrt(most_extra_pixels / size.width / size.height), 1.0));
  const auto scaled = [resolution](std::uint32_t pixels) { return std::uint32_t(std::ceil(pixels * resolution)); };
  const VkExtent2D scene = {scaled(size.width), scaled(size.height)};
  const auto same = [](VkExtent2D a, VkExtent2D b) { return a.width == b.width && a.height == b.height; };
  if (same(size, targets_.output_canvas.size) && same(scene, targets_.surface_canvas.size)) return;
  gpu_.wait_idle();
  targets_ = {};
  targets_ = Targets(gpu_, passes_, size, scene, quality_);
}

bool Renderer::present(const Scene& scene, Swapchain& swapchain, double resolution, const Overlay& overlay) {
  Frame& frame = next_frame();
  if (!swapchain.acquire(frame.image_ready)) return false;
  resize(swapchain.size(), resolution);
  swapchain.copy_from(record(frame, scene, overlay), targets_.output.handle());
  frame.commands.submit(frame.image_ready, swapchain.drawn());
  swapchain.present();
  return true;
}

void Renderer::draw(const Scene& scene, int width, int height) {
  Frame& frame = next_frame();
  resize({std::uint32_t(width), std::uint32_t(height)}, resolution_for(scene));
  record(frame, scene, {});
  frame.commands.submit();
}

Picture Renderer::capture(const Scene& scene, int width, int height) {
  Frame& frame = next_frame();
  resize({std::uint32_t(width), std::uint32_t(height)}, resolution_for(scene));
  Picture picture = {width, height, {}};
  picture.pixels.resize(std::size_t(width) * std::size_t(height));
  const GpuBuffer readback(gpu_, picture.pixels.size() * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true);
  VkCommandBuffer commands = record(frame, scene, {});
  const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {std::uint32_t(width), std::uint32_t(height), 1}};
  vkCmdCopyImageToBuffer(commands, targets_.output.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback.handle(), 1,
                         &whole);
  after_transfers(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  frame.commands.submit();
  frame.commands.wait();

  // Mapped memory may be uncached, and is then fast to read only in bulk.
  std::vector<std::array<std::uint8_t, 4>> bgra(picture.pixels.size());
  std::memcpy(bgra.data(), readback.data(), readback.size());
  std::ranges::transform(bgra, picture.pixels.begin(), [](const auto& p) { return std::array{p[2], p[1], p[0]}; });
  return picture;
}

}  // namespace terrella
