#pragma once

#include "render/scene.hpp"

namespace terrella {

/// Gives a scene what a world has besides its ground: its liquids, the light that they give, and how bright it is
/// around the eye.
class Surroundings {
 public:
  /// Both must outlive it.
  Surroundings(WorldState& world, MeshScheduler& meshes);

  /// As LiquidView::update.
  void update_liquids(const Vec3& eye, double now, double budget);
  /// The eye adapts for so many seconds.
  void describe(Scene& scene, double seconds);

 private:
  WorldState& world_;
  MeshScheduler& meshes_;
  LiquidView liquids_;
  double next_relighting_ = 0;
  double open_sky_ = 1;
  glm::dvec2 adapted_to_{1, 0};
};

}  // namespace terrella
