#include "render/renderer.hpp"

#include <fmt/format.h>

#include <cstring>
#include <terrella/core/error.hpp>

#include "render/vulkan/swapchain.hpp"

namespace terrella {
namespace {

// Takes spheres measured from the eye.
class Frustum {
 public:
  explicit Frustum(const FrameUniforms& frame) {
    const Vec3 ahead = frame.view_ahead;
    std::size_t count = 0;
    for (const Vec3 edge : {frame.view_right, -frame.view_right, frame.view_down, -frame.view_down}) {
      outward_[count++] = glm::normalize(edge / glm::dot(edge, edge) - ahead);
    }
  }

  bool holds(const Sphere& sphere) const {
    return std::ranges::all_of(outward_,
                               [&](const Vec3& normal) { return glm::dot(normal, sphere.centre) < sphere.radius; });
  }

 private:
  std::array<Vec3, 4> outward_{};
};

vk::DescriptorPool make_descriptor_pool(const Gpu& gpu, std::uint32_t sets) {
  const std::array<VkDescriptorPoolSize, 2> sizes = {
      {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets}, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 4 * sets}}};
  return {gpu.device(), vkCreateDescriptorPool,
          VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .maxSets = sets,
                                     .poolSizeCount = sizes.size(),
                                     .pPoolSizes = sizes.data()}};
}

template <typename T>
std::span<const std::byte> bytes_of(const std::vector<T>& values) {
  return std::as_bytes(std::span(values));
}

constexpr VkImageUsageFlags sampled_depth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;

}  // namespace

Renderer::Renderer(const Gpu& gpu, MeshArena& arena, Quality quality)
    : gpu_(gpu),
      arena_(arena),
      quality_(quality),
      passes_(gpu, quality),
      shadows_(QualitySettings::of(quality)),
      descriptor_pool_(make_descriptor_pool(gpu, frames_in_flight)) {
  const std::uint32_t pixels = QualitySettings::of(quality).shadow_map_size;
  shadow_maps_ = GpuImage(gpu, {pixels, pixels}, depth_format, sampled_depth, VK_SAMPLE_COUNT_1_BIT,
                          std::uint32_t(shadows_.size()));
  for (std::uint32_t layer = 0; layer < shadows_.size(); ++layer) {
    shadow_layers_.push_back(shadow_maps_.view_of(layer, 1));
    shadow_framebuffers_.push_back(
        make_framebuffer(gpu, passes_.shadow_pass, {pixels, pixels}, {shadow_layers_.back()}));
  }
  for (std::size_t i = 0; i < frames_in_flight; ++i) {
    frames_.push_back({Commands(gpu), make_semaphore(gpu), {}, VK_NULL_HANDLE});
    const VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = descriptor_pool_,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = passes_.bindings.address()};
    check(vkAllocateDescriptorSets(gpu.device(), &info, &frames_.back().descriptors), "allocate descriptors");
  }
}

DetailView Renderer::detail_for(const Scene& scene, int height) const {
  return DetailView::of(scene.parts->lattice(), scene.camera.position, QualitySettings::of(quality_).cell_pixels,
                        height, scene.camera.field_of_view);
}

Renderer::Frame& Renderer::next_frame() {
  Frame& frame = frames_[frame_count_ % frames_.size()];
  frame.commands.wait();
  return frame;
}

void Renderer::resize(VkExtent2D size, double resolution) {
  const auto scaled = [resolution](std::uint32_t pixels) { return std::uint32_t(std::ceil(pixels * resolution)); };
  const VkExtent2D scene = {scaled(size.width), scaled(size.height)};
  const auto same = [](VkExtent2D a, VkExtent2D b) { return a.width == b.width && a.height == b.height; };
  if (same(size, targets_.size) && same(scene, targets_.scene_size)) return;
  const VkPhysicalDeviceLimits& limits = gpu_.properties().limits;
  if (size.width > limits.maxFramebufferWidth || size.height > limits.maxFramebufferHeight) {
    throw Error(fmt::format("this graphics device draws at most {}x{} pixels", limits.maxFramebufferWidth,
                            limits.maxFramebufferHeight));
  }
  gpu_.wait_idle();
  targets_ = {};
  constexpr auto drawn = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  targets_.colour = GpuImage(gpu_, scene, scene_format, drawn | VK_IMAGE_USAGE_SAMPLED_BIT, passes_.samples);
  targets_.depth = GpuImage(gpu_, scene, depth_format, sampled_depth, passes_.samples);
  targets_.sights = GpuImage(gpu_, scene, depth_format, sampled_depth);
  targets_.composite = GpuImage(gpu_, scene, output_format, drawn | VK_IMAGE_USAGE_SAMPLED_BIT);
  targets_.output = GpuImage(gpu_, size, output_format, drawn | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  targets_.scene_framebuffer =
      make_framebuffer(gpu_, passes_.scene_pass, scene, {targets_.colour.view(), targets_.depth.view()});
  targets_.composite_framebuffer =
      make_framebuffer(gpu_, passes_.composite_pass, scene, {targets_.composite.view(), targets_.sights.view()});
  targets_.output_framebuffer = make_framebuffer(gpu_, passes_.output_pass, size, {targets_.output.view()});
  targets_.size = size;
  targets_.scene_size = scene;
}

// The first part must be the uniforms. Returns where each part went.
template <std::size_t Count>
std::array<VkDeviceSize, Count> Renderer::fill_stream(Frame& frame,
                                                      const std::array<std::span<const std::byte>, Count>& parts) {
  std::array<VkDeviceSize, Count> offsets{};
  std::size_t total = 0;
  for (std::size_t i = 0; i < Count; ++i) offsets[i] = std::exchange(total, (total + parts[i].size() + 15) / 16 * 16);
  if (total > frame.stream.size()) {
    constexpr auto usage =
        VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    frame.stream = GpuBuffer(gpu_, 2 * total, usage, true);
  }
  for (std::size_t i = 0; i < Count; ++i) std::ranges::copy(parts[i], frame.stream.data() + offsets[i]);

  constexpr auto readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  const VkDescriptorBufferInfo uniforms = {frame.stream.handle(), 0, parts[0].size()};
  const std::array<VkDescriptorImageInfo, 4> images = {{{passes_.shadow_sampler, shadow_maps_.view(), readable},
                                                        {passes_.plain_sampler, targets_.colour.view(), readable},
                                                        {passes_.plain_sampler, targets_.depth.view(), readable},
                                                        {passes_.smooth_sampler, targets_.composite.view(), readable}}};
  std::array<VkWriteDescriptorSet, 5> writes{};
  for (std::uint32_t i = 0; i < writes.size(); ++i) {
    writes[i] = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = frame.descriptors,
        .dstBinding = i,
        .descriptorCount = 1,
        .descriptorType = i == 0 ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        .pImageInfo = i == 0 ? nullptr : &images[i - 1],
        .pBufferInfo = &uniforms};
  }
  vkUpdateDescriptorSets(gpu_.device(), writes.size(), writes.data(), 0, nullptr);
  return offsets;
}

VkCommandBuffer Renderer::record(Frame& frame, const Scene& scene, const Overlay& overlay) {
  ++frame_count_;
  arena_.begin_frame(frames_in_flight);
  const Vec3& eye = scene.camera.position;
  FrameUniforms uniforms = make_uniforms(scene, int(targets_.scene_size.width), int(targets_.scene_size.height));
  const std::vector<std::size_t> maps = shadows_.update(scene);
  shadows_.describe(eye, uniforms);

  DrawBatches batches(scene, arena_);
  std::vector<DrawBatches::Batch> casters;
  casters.reserve(maps.size());
  for (const std::size_t map : maps) {
    casters.push_back(batches.select([&](const DrawItem& item, const Sphere& bounds) {
      return !scene.mask && item.fade != Fade::out && shadows_[map].holds({bounds.centre + eye, bounds.radius});
    }));
  }
  const Frustum frustum(uniforms);
  const auto visible = [&](bool fading) {
    return batches.select([&](const DrawItem& item, const Sphere& bounds) {
      return (item.fade != Fade::none) == fading && frustum.holds(bounds);
    });
  };
  const DrawBatches::Batch steady = visible(false);
  const DrawBatches::Batch fading = visible(true);
  const auto at = fill_stream<4>(frame, {std::as_bytes(std::span(&uniforms, 1)), bytes_of(batches.instances()),
                                         bytes_of(batches.commands()), bytes_of(scene.models)});

  VkCommandBuffer commands = frame.commands.begin();
  VkBuffer stream = frame.stream.handle();
  const auto use = [commands](VkPipeline pipeline) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  };
  const auto draw_batch = [&](VkPipeline pipeline, const DrawBatches::Batch& batch) {
    use(pipeline);
    return batches.record(commands, batch, gpu_.has_multi_draw(), stream, at[1], at[2]);
  };
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, passes_.layout, 0, 1, &frame.descriptors, 0,
                          nullptr);

  for (std::size_t i = 0; i < maps.size(); ++i) {
    const auto map = std::int32_t(maps[i]);
    const std::uint32_t pixels = shadows_[maps[i]].pixels;
    begin_pass(commands, passes_.shadow_pass, shadow_framebuffers_[maps[i]], {pixels, pixels},
               {{.depthStencil = {1, 0}}});
    vkCmdPushConstants(commands, passes_.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof map, &map);
    draw_batch(passes_.shadow, casters[i]);
    vkCmdEndRenderPass(commands);
  }

  begin_pass(commands, passes_.scene_pass, targets_.scene_framebuffer, targets_.scene_size,
             {VkClearValue{}, VkClearValue{}});
  statistics_ = {steady.triangles + fading.triangles, steady.chunks + fading.chunks,
                 draw_batch(passes_.terrain, steady)};
  statistics_.draw_calls += draw_batch(passes_.fading_terrain, fading);
  if (!scene.models.empty() && !scene.mask) {
    use(passes_.model);
    vkCmdBindVertexBuffers(commands, 0, 1, &stream, &at[3]);
    vkCmdDraw(commands, std::uint32_t(scene.models.size()), 1, 0, 0);
  }
  vkCmdEndRenderPass(commands);

  record_screen_passes(commands, scene, overlay);
  return commands;
}

void Renderer::record_screen_passes(VkCommandBuffer commands, const Scene& scene, const Overlay& overlay) const {
  const auto cover = [commands](VkPipeline pipeline) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
  };
  begin_pass(commands, passes_.composite_pass, targets_.composite_framebuffer, targets_.scene_size, {});
  if (is_under_water(scene)) {
    cover(passes_.composite[std::size_t(Sight::under_water)]);
  } else {
    cover(passes_.classify);
    for (const Sight sight : {Sight::anything, Sight::dry_land, Sight::open_air})
      cover(passes_.composite[std::size_t(sight)]);
  }
  vkCmdEndRenderPass(commands);

  begin_pass(commands, passes_.output_pass, targets_.output_framebuffer, targets_.size, {});
  cover(passes_.output);
  if (overlay) overlay(commands);
  vkCmdEndRenderPass(commands);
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
  resize({std::uint32_t(width), std::uint32_t(height)}, 1);
  record(frame, scene, {});
  frame.commands.submit();
}

Picture Renderer::capture(const Scene& scene, int width, int height) {
  Frame& frame = next_frame();
  resize({std::uint32_t(width), std::uint32_t(height)}, 1);
  Picture picture = {width, height, {}};
  picture.pixels.resize(std::size_t(width) * std::size_t(height));
  const GpuBuffer readback(gpu_, picture.pixels.size() * 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true);
  VkCommandBuffer commands = record(frame, scene, {});
  const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {targets_.size.width, targets_.size.height, 1}};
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
