#pragma once

#include "game/avatar.hpp"
#include "game/entities/cell_anchors.hpp"
#include "game/entities/entity_finder.hpp"
#include "game/rules.hpp"
#include "voxel/terrain/chunk_streamer.hpp"
#include "world/place.hpp"
#include "world/world_state.hpp"

namespace terrella {

class Authority;

/// Marks a player who is a person, and so has a Seat.
struct Seated {};

/// What an entity's latest stroke has removed and added so far.
struct StrokeSoFar {
  bool has_begun = false;
  Tally tally;

  /// Returns whether the edit is the first of its stroke to change anything, and so starts a step of undo.
  bool add(const Edit& edit, bool starts_stroke);
};

/// The time of day at a point, from 0 to 24.
inline double hour_at(const Vec3& point, double sun_longitude) {
  return glm::mod(12 + (lat_lon_of(point).longitude - sun_longitude) / 15, 24.0);
}

/// What lies behind a Simulation: entities on a world, and the time. It has an Authority, unless it mirrors a server's.
class SimulationState {
 public:
  enum class Part : std::uint8_t { decides, mirrors };

  /// The world and the pool must outlive it. If it decides, the caller runs Authority::start when it is ready to hear
  /// from the game.
  static std::unique_ptr<Simulation> make(const Rules& rules, World& world, JobPool& jobs, Part part);
  /// The way in for those who have made one, and for the built-in systems, which are called as a game's own are.
  static SimulationState& of(Simulation& simulation) { return *simulation.state_; }

  /// Without a pool, it has its own.
  SimulationState(Simulation& outer, Rules rules, World& world, JobPool* jobs, Part part);
  SimulationState(const SimulationState&) = delete;
  SimulationState& operator=(const SimulationState&) = delete;
  ~SimulationState();

  Simulation& simulation() { return outer_; }
  const Rules& rules() const { return rules_; }
  entt::registry& registry() { return registry_; }
  World& world() { return world_; }
  WorldState& world_state() { return world_state_; }
  Terrain& terrain() { return world_state_.terrain(); }
  /// Those of Rules::layers, in order.
  const std::vector<PieceLayer*>& layers() const { return layers_; }
  Avatar avatar(entt::entity entity) { return {*this, entity}; }
  Strides& strides() { return strides_; }
  EntityFinder& finder() { return finder_; }
  const CellAnchors& anchors() const { return anchors_; }
  bool decides() const { return authority_ != nullptr; }
  /// Throws a UsageError in a mirror.
  Authority& authority();

  /// Keeps the chunks near walkers and dwellers loaded.
  void stream();
  std::uint64_t ticks() const { return ticks_; }
  std::uint64_t age() const { return age_at_start + ticks_; }
  /// Counts a tick and moves the sun.
  void pass_time();

  /// Hands a message to its handler among some. False if it is malformed.
  bool dispatch(const std::vector<Rules::Named<Rules::MessageType>>& types, entt::entity from,
                const GameMessage& message);
  bool handle_event(const GameMessage& event);
  /// For the local player. It is dropped if 256 are waiting.
  void add_cue(Cue cue);
  std::vector<Cue> take_cues() { return std::exchange(cues_, {}); }

  entt::entity local_player = entt::null;
  /// Takes the local player's requests to whoever decides. Unset if there is no such player.
  std::function<void(const GameMessage&)> send_request;
  double sun_longitude = 0;  ///< Where it is noon, in degrees.
  std::uint64_t age_at_start = 0;
  std::map<std::string, Sphere> kept_places;  ///< Those of Simulation::keep_known.

 private:
  Simulation& outer_;
  Rules rules_;
  World& world_;
  WorldState& world_state_;
  std::vector<PieceLayer*> layers_;
  std::optional<JobPool> own_jobs_;
  ChunkStreamer streamer_;
  std::vector<Sphere> viewers_;
  entt::registry registry_;
  EntityFinder finder_{registry_};
  Strides strides_{terrain()};
  CellAnchors anchors_{registry_};
  std::vector<Cue> cues_;
  std::uint64_t ticks_ = 0;
  std::unique_ptr<Authority> authority_;
};

}  // namespace terrella
