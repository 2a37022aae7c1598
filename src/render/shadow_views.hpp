#pragma once

#include "render/frame_uniforms.hpp"
#include "render/quality.hpp"

namespace terrella {

/// A box of the world, as one shadow map sees it.
struct ShadowView {
  Vec3 centre{};
  LocalFrame axes{};  ///< `up` points to the light.
  double half_width = 0;
  double towards_light = 0;  ///< How far the box reaches from its centre.
  double away_from_light = 0;
  std::uint32_t pixels = 0;

  bool holds(const Sphere& sphere) const;
};

/// Decides what each shadow map shows and when it is drawn again. Map 0 looks straight down, for the light of the sky.
/// The last holds only the figures that are near, and is drawn in every frame that has any.
///
/// The maps are centred on the eye, not fitted to the view, so turning the head never outdates one, and a slow device
/// can keep most of them from frame to frame.
class ShadowViews {
 public:
  /// In metres, how far from the eye figures cast shadows.
  static constexpr double figure_range = 24;

  explicit ShadowViews(const QualitySettings& settings)
      : settings_(settings), maps_(std::size_t(settings.sun_maps) + 2) {}

  std::size_t size() const { return maps_.size(); }
  const ShadowView& operator[](std::size_t map) const { return maps_[map].view; }

  std::size_t figure_map() const { return maps_.size() - 1; }

  /// Returns the maps of the terrain to draw for this frame.
  std::vector<std::size_t> update(const Scene& scene);
  void describe(const Vec3& eye, FrameUniforms& frame) const;
  /// Makes the next frame draw them all.
  void invalidate() { maps_.assign(maps_.size(), {}); }

 private:
  struct Map {
    ShadowView view;
    std::uint64_t revision = 0;
    std::size_t age = 0;  ///< In frames.
  };

  ShadowView ideal(const Scene& scene, std::size_t map) const;

  QualitySettings settings_;
  std::vector<Map> maps_;
};

}  // namespace terrella
