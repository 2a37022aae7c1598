#pragma once

#include <terrella/game/game.hpp>

#include "support/scenes.hpp"

namespace terrella {

/// Places on level ground, in metres east, north and up of one point.
class Site {
 public:
  explicit Site(World& world, LatLon place = {10, 20})
      : frame_(LocalFrame::at(place)), radius_(glm::length(world.ground_at(frame_.up).value_or(Hit()).position)) {}

  Vec3 operator()(double east, double north, double up = 0) const {
    return up_at(frame_.up * radius_ + frame_.east * east + frame_.north * north) * (radius_ + up);
  }
  double height_of(const Vec3& point) const { return glm::length(point) - radius_; }

 private:
  LocalFrame frame_;
  double radius_;
};

template <typename... Components>
entt::entity make_entity(Simulation& simulation, const Components&... components) {
  const entt::entity entity = simulation.registry().create();
  const auto add = [&]<typename Component>([[maybe_unused]] const Component& component) {
    if constexpr (std::is_empty_v<Component>) {
      simulation.registry().emplace<Component>(entity);
    } else {
      simulation.registry().emplace<Component>(entity, component);
    }
  };
  (add(components), ...);
  return entity;
}

inline void run_for(Simulation& simulation, double seconds) {
  for (int tick = 0; tick < seconds * ticks_per_second; ++tick) simulation.tick();
}

inline Vec3 position_of(Simulation& simulation, entt::entity entity) {
  return simulation.registry().get<Pose>(entity).position;
}

}  // namespace terrella
