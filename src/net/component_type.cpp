#include "net/component_type.hpp"

#include <fmt/format.h>

#include <entt/entity/registry.hpp>

namespace terrella {

ComponentBytes encode_components(const entt::registry& registry, entt::entity entity,
                                 std::span<const ComponentType> types) {
  ComponentBytes components;
  for (std::size_t i = 0; i < types.size(); ++i) {
    try {
      if (std::optional<Bytes> bytes = types[i].save(registry, entity)) components.emplace_back(i, std::move(*bytes));
    } catch (const UsageError& fault) {
      throw UsageError(fmt::format("the component '{}': {}", types[i].name, fault.what()));
    }
  }
  return components;
}

std::size_t size_of(const ComponentBytes& components) {
  std::size_t size = 0;
  for (const auto& [type, bytes] : components) size += 3 + bytes.size();
  return size;
}

bool decode_components(entt::registry& registry, entt::entity entity, std::span<const ComponentType> types,
                       const ComponentBytes& components) {
  auto next = components.begin();
  for (std::size_t type = 0; type < types.size(); ++type) {
    const bool is_there = next != components.end() && next->first == type;
    if (!types[type].load(registry, entity, is_there ? std::optional(next++->second) : std::nullopt)) return false;
  }
  return next == components.end();
}

std::optional<Placement> placement_of(const entt::registry& registry, entt::entity entity) {
  const auto [pose, rotation, walker] = registry.try_get<Pose, PoseRotation, Walker>(entity);
  if (pose == nullptr) return std::nullopt;
  return Placement{*pose, rotation != nullptr ? std::optional(*rotation) : std::nullopt,
                   walker != nullptr ? std::optional(*walker) : std::nullopt};
}

void set_placement(entt::registry& registry, entt::entity entity, const Placement& placement) {
  const auto set = [&]<typename Component>(const std::optional<Component>& component) {
    if (component) registry.emplace_or_replace<Component>(entity, *component);
    if (!component) registry.remove<Component>(entity);
  };
  registry.emplace_or_replace<Pose>(entity, placement.pose);
  set(placement.rotation);
  set(placement.walker);
}

bool is_sensible(const Placement& placement) {
  const auto& [pose, rotation, walker] = placement;
  return glm::length(pose.position) <= 1e9 && glm::length(pose.forward) <= 2 &&
         (!walker || (glm::length(walker->velocity) <= 1e9 && std::abs(walker->step_lag) <= 1e4));
}

}  // namespace terrella
