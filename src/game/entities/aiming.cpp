#include "game/entities/aiming.hpp"

#include "sim/attachments.hpp"
#include "world/cells/box_cells.hpp"

namespace terrella {

std::optional<Ray> gaze_of(SimulationState& state, entt::entity entity) {
  const auto [pose, walker] = state.registry().try_get<Pose, Walker>(entity);
  if (pose == nullptr) return std::nullopt;
  if (walker != nullptr) return Ray{walker->eye(*pose), pose->gaze(walker->pitch)};
  return Ray{pose->position + pose->up() * (state.world().cell_size() / 2), pose->forward};
}

std::optional<AimHit> first_hit(SimulationState& state, const Ray& ray, double max_distance, entt::entity ignored) {
  const std::optional<RayHit> ground = cast_ray(state.terrain(), ray, max_distance);
  if (auto entity = state.finder().hit_by(ray, ground ? ground->distance : max_distance, ignored)) return entity;
  if (!ground) return std::nullopt;
  return AimHit{{ground->distance, ground->position, ground->normal, ground->material},
                state.simulation().find_cell_entity(address_of(ground->cell)),
                address_of(ground->cell)};
}

std::optional<AimHit> use_target(SimulationState& state, entt::entity player, entt::entity seen) {
  constexpr double furthest_use = 64;
  constexpr double lag_allowance = 2;
  entt::registry& registry = state.registry();
  const std::optional<Ray> gaze = gaze_of(state, player);
  if (!gaze) return std::nullopt;
  const auto reach_for = [&registry](entt::entity entity) {
    const auto* prompt = entity != entt::null ? registry.try_get<UsePrompt>(entity) : nullptr;
    return prompt != nullptr ? prompt->reach : UsePrompt::default_reach;
  };
  std::optional<AimHit> hit =
      first_hit(state, *gaze, registry.view<UsePrompt>().empty() ? reach_for(entt::null) : furthest_use, player);
  if (registry.valid(seen) && registry.all_of<Pose>(seen) && (!hit || hit->entity != seen)) {
    const auto* shape = registry.try_get<EntityShape>(seen);
    const Vec3 middle = shape != nullptr ? shape->centre : Vec3(0, 0, registry.all_of<Walker>(seen) ? 0.1 : 0);
    const Vec3 offset = axes_of(registry, seen).point(middle) - gaze->origin;
    const std::optional<AimHit> direct = first_hit(state, {gaze->origin, up_at(offset)},
                                                   std::min(reach_for(seen), furthest_use) + lag_allowance, player);
    if (direct && direct->entity == seen) return direct;
  }
  return hit && hit->distance <= reach_for(hit->entity) ? hit : std::nullopt;
}

}  // namespace terrella
