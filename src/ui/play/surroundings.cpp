#include "ui/play/surroundings.hpp"

#include "voxel/light/open_sky.hpp"
#include "world/world_light.hpp"
#include "world/world_state.hpp"

namespace terrella {

Surroundings::Surroundings(WorldState& world, MeshScheduler& meshes) : world_(world), meshes_(meshes), liquids_(world) {
  meshes.light().set_other_shine([&world](const ChunkKey& key) { return liquid_shine(world, key); });
}

void Surroundings::update_liquids(const Vec3& eye, double now, double budget) {
  // Relighting remakes all the meshes around, so running lava does it less often than it moves.
  constexpr double relighting_seconds = 0.5;
  liquids_.update(eye, now, budget);
  if (now < next_relighting_) return;
  next_relighting_ = now + relighting_seconds;
  for (const ChunkKey& key : liquids_.take_changed()) meshes_.light().note_other_shine(key);
}

void Surroundings::describe(Scene& scene, double seconds) {
  const Vec3& eye = scene.camera.position;
  const double open_sky = open_sky_at(world_.terrain(), eye);
  const double sky = open_sky < 1 ? open_sky : sky_seen_from(world_.terrain(), eye);
  const glm::vec3 level = meshes_.light().level_at(eye);
  // Indoors, the day is never far off.
  const glm::dvec2 brightness(std::lerp(0.3 * open_sky, 1.0, sky), std::pow(std::max({level.r, level.g, level.b}), 3));
  open_sky_ = std::lerp(open_sky, open_sky_, std::exp(-2.5 * seconds));
  // An eye is quicker to close than to open.
  for (int i = 0; i < 2; ++i)
    adapted_to_[i] =
        std::lerp(brightness[i], adapted_to_[i], std::exp(-seconds * (brightness[i] > adapted_to_[i] ? 1.2 : 0.9)));
  scene.liquids = &liquids_;
  scene.open_sky = open_sky_;
  scene.adapted_to = adapted_to_;
}

}  // namespace terrella
