#pragma once

#include "exchange/picture.hpp"
#include "render/frame_stream.hpp"
#include "render/model_shelf.hpp"
#include "render/pass_timer.hpp"
#include "render/shadow_views.hpp"
#include "render/sprig_batches.hpp"
#include "render/targets.hpp"
#include "render/textures/texture_shelf.hpp"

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
    std::size_t figure_triangles = 0;  ///< The other three are of terrain.
    std::size_t sprig_triangles = 0;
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
  /// Of the latest frame that the device has finished, if it has a clock.
  const std::optional<PassSeconds>& pass_seconds() const { return pass_seconds_; }
  /// The view to give the mesh scheduler, for a picture so many pixels high.
  DetailView detail_for(const Scene& scene, int height, std::optional<double> resolution = {}) const;
  /// Call when the scene is of another planet.
  void forget_shadows() { shadows_.invalidate(); }

  /// False, with nothing drawn, if the window cannot take a picture now.
  /// The scene has `resolution` times the window's pixels along each side; the overlay has them all.
  bool present(const Scene& scene, Swapchain& swapchain, double resolution, const Overlay& overlay);
  /// Draws a frame that is not shown, and does not wait for it.
  void draw(const Scene& scene, int width, int height);
  /// Waits for the last frame.
  void finish();
  /// Waits for the picture.
  Picture capture(const Scene& scene, int width, int height);

 private:
  struct Frame {
    Commands commands;
    vk::Semaphore image_ready;
    PassTimer timer;
    FrameStream stream{};
    VkDescriptorSet descriptors = VK_NULL_HANDLE;
  };
  class Recording;

  Frame& next_frame();
  double resolution_for(const Scene& scene) const;
  void resize(VkExtent2D size, double resolution);
  VkCommandBuffer record(Frame& frame, const Scene& scene, const Overlay& overlay);

  const Gpu& gpu_;
  MeshArena& arena_;
  Quality quality_;
  Passes passes_;
  TextureShelf textures_;
  ModelShelf models_;
  FigureBatches figures_;
  SprigBatches sprigs_;
  std::vector<LiquidVertex> liquid_vertices_;
  std::vector<std::uint32_t> liquid_indices_;
  ShadowViews shadows_;
  GpuImage shadow_maps_;
  std::vector<vk::ImageView> shadow_layers_;
  std::vector<vk::Framebuffer> shadow_framebuffers_;
  bool has_figure_shadows_ = true;  ///< Their map is yet to be cleared.
  vk::DescriptorPool descriptor_pool_;
  Targets targets_;
  std::vector<Frame> frames_;
  std::size_t frame_count_ = 0;
  Statistics statistics_;
  std::optional<PassSeconds> pass_seconds_;
};

}  // namespace terrella
