#pragma once

#include <entt/entity/registry.hpp>

#include "net/protocol.hpp"
#include "sim/pose.hpp"
#include "sim/tools.hpp"
#include "store/records.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// An entity that an Input moves, whether it walks or dwells. The one step function that single player, a server and a
/// predicting client all share is here. Cheap to make.
class Avatar {
 public:
  Avatar(Terrain& terrain, entt::registry& registry, entt::entity entity);

  /// Gives the entity an Input and a Toolbox.
  void equip();
  /// Equips it, and gives it a body as a record left them. If the place is solid now, it is lifted out.
  void embody(const PlayerRecord& record);
  /// Where it is now; the name and the time of day are the caller's to fill in.
  PlayerRecord record() const;
  Abilities abilities() const;

  /// One tick. Returns the brush that it asks for, which is for the caller to apply or refuse.
  std::optional<BrushRequest> step(const Input& input);
  /// The same tick's movement, when it is already known whether it asked for a brush.
  void move(Input input, bool works);

  bool set_dwelling(bool dwelling);
  void teleport(const Pose& pose);

  Motion motion() const;
  /// False, having changed nothing, if no simulation could have given this.
  bool restore(const Motion& motion);

 private:
  Terrain& terrain_;
  const HexLattice* hex_;
  entt::registry& registry_;
  entt::entity entity_;
};

}  // namespace terrella
