#include "ui/play/visible_entities.hpp"

#include "ui/play/models.hpp"

namespace terrella {

void VisibleEntities::add_to(Scene& scene, Session& session, double seconds) {
  constexpr double tag_range = 80;
  entt::registry& registry = session.registry();
  Terrain& terrain = session.state().terrain();
  std::erase_if(gaits_, [&registry](const auto& entry) { return !registry.valid(entry.first); });
  tags_.clear();
  for (const entt::entity entity : registry.view<Pose>()) {
    const auto [player, walker, own_look] = registry.try_get<Player, Walker, Appearance>(entity);
    const bool is_self = entity == session.player();
    const Appearance look =
        own_look != nullptr ? *own_look : Appearance{player != nullptr ? Model::explorer : Model::invisible};
    if (look.model == Model::invisible || (is_self && walker != nullptr)) continue;
    const Pose pose = session.shown_pose(entity);
    const double height = look.scale * (walker != nullptr ? Walker::height : 0.94 * terrain.lattice().cell_size());
    const Vec3 to_head = pose.position + pose.up() * (0.9 * height) - scene.camera.position;
    const double distance = glm::length(to_head);
    // Players start on the same spot, and walk through each other.
    if (player != nullptr && !is_self && distance < 0.35 * height) continue;
    if (look.model == Model::explorer) {
      Gait& gait = gaits_[entity];
      const double moved = glm::length(flatten(pose.position - std::exchange(gait.position, pose.position), pose.up()));
      if (seconds > 0)
        gait.stride = moved > 0.3 * seconds && (walker == nullptr || !walker->flying) ? gait.stride + 15 * seconds : 0;
      add_explorer(scene, pose, height, gait.stride, player != nullptr ? player->name : "");
    } else {
      add_model(scene, session.state().rules(), look.model, pose, look.scale);
    }

    if (player == nullptr || is_self || distance > tag_range || glm::dot(to_head, scene.camera.ahead) < 0.3) continue;
    if (!cast_ray(terrain, {scene.camera.position, to_head / distance}, distance))
      tags_.push_back({pose.position + pose.up() * (1.1 * height), player->name});
  }
}

}  // namespace terrella
