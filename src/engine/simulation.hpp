#pragma once

#include <entt/entity/registry.hpp>

#include "sim/components.hpp"
#include "sim/tick_clock.hpp"
#include "terrain/chunk_streamer.hpp"
#include "world/open_world.hpp"
#include "world/place.hpp"

namespace terrella {

class HexKind;

/// The entities on a world, and the order in which systems act on them. It owns no main loop. Used from one thread.
class Simulation {
 public:
  Simulation(OpenWorld& world, JobPool& jobs);

  entt::registry& registry() { return registry_; }

  /// A walker with a toolbox, as a record left them. If the place is solid now, they are lifted out.
  entt::entity add_player(const PlayerRecord& record);
  /// Where a player is now; the name and the time of day are the caller's to fill in.
  PlayerRecord record_of(entt::entity player) const;
  /// Turns a walker into a cell dweller, or back. False if the terrain has no cells to dwell in.
  bool set_dwelling(entt::entity player, bool dwelling);

  /// Runs the ticks that are due after so many seconds, and streams chunks around the entities.
  /// `before_tick` may set the inputs for each.
  void advance(double seconds, const std::function<void()>& before_tick = {});
  void tick();
  std::uint64_t ticks() const { return ticks_; }
  /// What the latest stroke has removed and added so far.
  const Tally& stroke_tally() const { return stroke_tally_; }
  /// Between the last two ticks, and with a walker's steps up eased, for drawing.
  Pose smooth_pose(entt::entity entity) const;

 private:
  OpenWorld& world_;
  const HexKind* hex_;
  entt::registry registry_;
  ChunkStreamer streamer_;
  TickClock clock_;
  std::uint64_t ticks_ = 0;
  bool stroke_has_begun_ = false;
  Tally stroke_tally_;
};

/// A new player at a place or, without one, at the planet's spawn. With a height or no ground, they are flying.
PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place);

}  // namespace terrella
