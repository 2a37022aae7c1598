#pragma once

#include <entt/entity/registry.hpp>

#include "game/strides.hpp"
#include "net/protocol.hpp"
#include "sim/pose.hpp"
#include "sim/tools.hpp"
#include "store/records.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

class SimulationState;

/// How far the game has been moving a player in each tick, by their Pose. Their client expects that to go on.
struct Carried {
  Vec3 step{};
};

/// An entity that an Input moves, whether it walks, dwells or rides. The one step function that single player, a server
/// and a predicting client all share is here. Cheap to make.
class Avatar {
 public:
  Avatar(SimulationState& state, entt::entity entity);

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

  /// What it would do on foot. Nothing, if it is no walker.
  std::optional<Stride> stride_for(const Input& input) const;

  /// One tick of each type of Game::add_vehicle that it is.
  void drive(const Input& input);
  /// What its Input moves instead of itself, if anything.
  entt::entity steered() const;

  bool set_dwelling(bool dwelling);
  void teleport(const Pose& pose);
  /// Whether the land around it has come from a remote store. A teleport that came before it is finished now.
  bool has_land();

  Motion motion() const;
  /// False if no simulation could have given this.
  bool restore(const Motion& motion);

 private:
  void walk(const Input& input);
  void ride(const Input& input);
  std::optional<Brush> work_as_dweller(const Input& input, Toolbox& toolbox);
  std::optional<BrushRequest> work_as_walker(const Input& input, Toolbox& toolbox);
  bool restore_ride(const std::optional<Motion::Ride>& ride);

  SimulationState& state_;
  Terrain& terrain_;
  const HexLattice* hex_;
  entt::registry& registry_;
  entt::entity entity_;
};

}  // namespace terrella
