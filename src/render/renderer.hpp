#pragma once

#include "exchange/picture.hpp"
#include "render/draw_batches.hpp"
#include "render/passes.hpp"
#include "render/shadow_views.hpp"

namespace terrella {

class Swapchain;

/// Draws scenes into an image of its own, which it then shows in a window or hands over as a picture. Used from the
/// thread that owns the arena.
class Renderer {
 public:
  static constexpr std::size_t frames_in_flight = 2;

  /// Of the last frame, as the camera saw it.
  struct Statistics {
    std::size_t triangles = 0;
    std::size_t chunks = 0;
    std::size_t draw_calls = 0;
  };
  /// Records what goes on top, inside `output_pass`.
  using Overlay = std::function<void(VkCommandBuffer)>;

  Renderer(const Gpu& gpu, MeshArena& arena, Quality quality);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer() { gpu_.wait_idle(); }

  Quality quality() const { return quality_; }
  /// Those of all renderers are compatible.
  VkRenderPass output_pass() const { return passes_.output_pass; }
  const Statistics& statistics() const { return statistics_; }
  /// The view to give the mesh scheduler, for a picture so many pixels high.
  DetailView detail_for(const Scene& scene, int height) const;
  /// Call when the scene is of another planet.
  void forget_shadows() { shadows_.invalidate(); }

  /// False, with nothing drawn, if the window cannot take a picture now.
  /// The scene has `resolution` times the window's pixels along each side; the overlay has them all.
  bool present(const Scene& scene, Swapchain& swapchain, double resolution, const Overlay& overlay);
  /// Draws a frame that is not shown, and does not wait for it.
  void draw(const Scene& scene, int width, int height);
  /// Waits for the picture.
  Picture capture(const Scene& scene, int width, int height);

 private:
  struct Frame {
    Commands commands;
    vk::Semaphore image_ready;
    GpuBuffer stream;  ///< Uniforms, instances, indirect draws and models.
    VkDescriptorSet descriptors = VK_NULL_HANDLE;
  };
  struct Targets {
    VkExtent2D size{};
    VkExtent2D scene_size{};
    GpuImage colour, depth, sights, composite, output;
    vk::Framebuffer scene_framebuffer, composite_framebuffer, output_framebuffer;
  };

  Frame& next_frame();
  void resize(VkExtent2D size, double resolution);
  void record_screen_passes(VkCommandBuffer commands, const Scene& scene, const Overlay& overlay) const;
  template <std::size_t Count>
  std::array<VkDeviceSize, Count> fill_stream(Frame& frame, const std::array<std::span<const std::byte>, Count>& parts);
  VkCommandBuffer record(Frame& frame, const Scene& scene, const Overlay& overlay);

  const Gpu& gpu_;
  MeshArena& arena_;
  Quality quality_;
  Passes passes_;
  ShadowViews shadows_;
  GpuImage shadow_maps_;
  std::vector<vk::ImageView> shadow_layers_;
  std::vector<vk::Framebuffer> shadow_framebuffers_;
  vk::DescriptorPool descriptor_pool_;
  Targets targets_;
  std::vector<Frame> frames_;
  std::size_t frame_count_ = 0;
  Statistics statistics_;
};

}  // namespace terrella
