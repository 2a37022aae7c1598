#pragma once

#include <entt/entity/registry.hpp>
#include <map>
#include <terrella/sim/entities.hpp>

namespace terrella {

/// Finds the entity that has a cell's CellAnchor.
class CellAnchors {
 public:
  /// The registry must outlive it.
  explicit CellAnchors(entt::registry& registry)
      : on_added_(registry.on_construct<CellAnchor>().connect<&CellAnchors::add>(*this)),
        on_removed_(registry.on_destroy<CellAnchor>().connect<&CellAnchors::remove>(*this)) {}
  CellAnchors(const CellAnchors&) = delete;
  CellAnchors& operator=(const CellAnchors&) = delete;

  entt::entity find(const CellAddress& cell) const {
    const auto found = entities_.find(cell);
    return found != entities_.end() ? found->second : entt::null;
  }

 private:
  void add(entt::registry& registry, entt::entity entity) {
    entities_[cells_[entity] = registry.get<CellAnchor>(entity).cell] = entity;
  }
  void remove(entt::registry& /*registry*/, entt::entity entity) {
    if (const auto cell = cells_.extract(entity); cell && find(cell.mapped()) == entity) entities_.erase(cell.mapped());
  }

  std::map<CellAddress, entt::entity> entities_;
  std::map<entt::entity, CellAddress> cells_;
  entt::scoped_connection on_added_;
  entt::scoped_connection on_removed_;
};

}  // namespace terrella
