#pragma once

#include <entt/entity/fwd.hpp>
#include <terrella/core/wire.hpp>

namespace terrella {

/// How one kind of component is replicated. No bytes stand for an entity that lacks it.
struct ComponentType {
  std::string name;
  std::optional<Bytes> (*save)(const entt::registry&, entt::entity);
  /// False if the bytes are malformed.
  bool (*load)(entt::registry&, entt::entity, const std::optional<Bytes>&);
};

}  // namespace terrella
