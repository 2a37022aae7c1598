#pragma once

#include "render/frame_uniforms.hpp"
#include "render/vulkan/resources.hpp"

namespace terrella {

/// Keeps the textures of all materials in one array, laid out as shaders/ground.glsl says.
class TextureShelf {
 public:
  /// The GPU must outlive it.
  TextureShelf(const Gpu& gpu, int size) : gpu_(gpu), size_(size) {}

  /// Makes the textures if the scene's are new, and sets the frame's members for them and for the materials.
  void describe(const Scene& scene, FrameUniforms& frame);
  /// Valid once a scene has been described.
  const GpuImage& image() const { return image_; }

 private:
  void bake(bool is_blank);

  const Gpu& gpu_;
  int size_;
  std::shared_ptr<const OwnTextures> own_;
  bool is_baked_ = false;
  GpuImage image_;
};

}  // namespace terrella
