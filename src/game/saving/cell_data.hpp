#pragma once

#include <deque>

#include "game/saving/entity_keeper.hpp"

namespace terrella {

/// Keeps the entities that hold cells' data in step with those cells.
class CellData {
 public:
  /// Both must outlive it. Without a keeper, nothing is kept of a lost cell.
  CellData(SimulationState& state, EntityKeeper* keeper);
  CellData(const CellData&) = delete;
  CellData& operator=(const CellData&) = delete;

  /// As Simulation::cell_entity.
  entt::entity make(const CellAddress& address);
  /// Acts on the changes to the terrain since the last call, which runs the game's handlers.
  void settle(entt::entity author = entt::null);

 private:
  struct Change {
    ChunkWrites writes;  ///< Those that changed a material.
    EditSource::Direction direction;
  };
  /// What a cell held when it was lost.
  struct Remains {
    std::uint16_t index = 0;
    std::string material;
    bool was_undone = false;  ///< Then a redo brings it back, and otherwise an undo.
    Bytes components;
    void fields(auto& visit) { visit(index, material, was_undone, components); }
  };

  void note_edit(const Edit& edit, const EditSource& source);
  void note_anchor(entt::registry& registry, entt::entity entity);
  void lose(entt::entity entity, entt::entity author, bool is_undone);
  void bring_back(const Change& change);
  std::vector<Remains> remains_in(const ChunkKey& key);
  void put_remains(const ChunkKey& key, const std::vector<Remains>& remains);

  SimulationState& state_;
  entt::registry& registry_;
  EntityKeeper* keeper_;
  PieceLayer* remains_ = nullptr;
  std::deque<Change> changes_;
  std::vector<entt::entity> to_check_;  ///< Just woken, so another program may have changed their cells.
  std::shared_ptr<const GroundLayer::Listener> listening_;
  entt::scoped_connection on_anchored_;
};

}  // namespace terrella
