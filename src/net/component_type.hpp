#pragma once

#include <entt/core/type_info.hpp>

#include "net/protocol.hpp"

namespace terrella {

/// How a kind of component lies in a registry.
struct ComponentLayout {
  entt::id_type id = 0;
  std::size_t size = 0;  ///< 0 for a tag.
  /// Null if its bytes say all that there is to it.
  void (*write)(const void* component, detail::Writer&) = nullptr;

  template <typename Component>
  static ComponentLayout plain() {
    static_assert(std::is_trivially_copyable_v<Component>);
    return {entt::type_hash<Component>::value(), std::is_empty_v<Component> ? 0 : sizeof(Component)};
  }
};

/// How one kind of component is replicated. No bytes stand for an entity that lacks it.
struct ComponentType {
  std::string name;
  std::optional<Bytes> (*save)(const entt::registry&, entt::entity);
  /// False if the bytes are malformed.
  bool (*load)(entt::registry&, entt::entity, const std::optional<Bytes>&);
  ComponentLayout layout{};
};

/// Those that an entity has. Throws a UsageError that names one that cannot be sent.
ComponentBytes encode_components(const entt::registry& registry, entt::entity entity,
                                 std::span<const ComponentType> types);
/// On the wire.
std::size_t size_of(const ComponentBytes& components);
/// Gives an entity these, and takes from it the other types. False if they are malformed.
bool decode_components(entt::registry& registry, entt::entity entity, std::span<const ComponentType> types,
                       const ComponentBytes& components);

/// Nothing if it has no Pose.
std::optional<Placement> placement_of(const entt::registry& registry, entt::entity entity);
void set_placement(entt::registry& registry, entt::entity entity, const Placement& placement);
/// Whether a simulation could have given it.
bool is_sensible(const Placement& placement);

}  // namespace terrella
