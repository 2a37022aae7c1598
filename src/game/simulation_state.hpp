#pragma once

#include "game/avatar.hpp"
#include "game/rules.hpp"
#include "voxel/terrain/chunk_streamer.hpp"
#include "world/place.hpp"
#include "world/world_state.hpp"

namespace terrella {

/// Marks a player whose inputs come over the network.
struct RemotePlayer {
  std::string key;  ///< Its fingerprint.
};

/// What an entity's latest stroke has removed and added so far.
struct StrokeSoFar {
  bool has_begun = false;
  Tally tally;

  /// Returns whether the edit is the first of its stroke to change anything, and so starts a step of undo.
  bool add(const Edit& edit, bool starts_stroke);
};

/// The people who play a simulation, wherever they are. As it comes, there are none.
class Audience {
 public:
  virtual ~Audience() = default;
  /// To a player, or to all for `entt::null`.
  virtual void send_event(entt::entity /*to*/, const GameMessage& /*event*/) {}
  virtual void send_request(const GameMessage& /*request*/) {}
  virtual void announce(const std::string& /*text*/) {}
  /// Tells a player why their edit was not made.
  virtual void refuse(entt::entity /*player*/, const std::string& /*reason*/) {}
  virtual void kick(entt::entity /*player*/, const std::string& /*reason*/) {}
  virtual void move_remote_players() {}
  /// Asked before the game's own judges.
  virtual Game::Veto veto_edit(entt::entity /*author*/, const Brush& /*brush*/) { return std::nullopt; }
  /// Takes out of an edit the cells that its author may not change, and gives the reason if there were any.
  virtual Game::Veto spare_protected(entt::entity /*author*/, Edit& /*edit*/) { return std::nullopt; }
};

/// The time of day at a point, from 0 to 24.
inline double hour_at(const Vec3& point, double sun_longitude) {
  return glm::mod(12 + (lat_lon_of(point).longitude - sun_longitude) / 15, 24.0);
}

/// A new player at a place or, without one, at the planet's spawn. With a height or no ground, they are flying.
PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place);

/// What lies behind a Simulation.
class SimulationState {
 public:
  static constexpr double day_seconds = 24 * 60;

  enum class Part : std::uint8_t { decides, mirrors };

  struct Outcome {
    Game::Veto refusal;
    Edit edit;
  };

  /// The world, the pool and the audience must outlive it. The caller runs `start` when it is ready to hear from it.
  static std::unique_ptr<Simulation> make(const Rules& rules, World& world, JobPool& jobs, Part part,
                                          Audience& audience);
  static SimulationState& of(Simulation& simulation) { return *simulation.state_; }

  /// Without a pool or an audience, it has its own.
  SimulationState(Simulation& outer, Rules rules, World& world, JobPool* jobs, Part part, Audience* audience);

  const Rules& rules() const { return rules_; }
  WorldState& world_state() { return WorldState::of(world_); }
  Terrain& terrain() { return world_state().terrain(); }
  Audience& audience() { return audience_; }
  Avatar avatar(entt::entity entity) { return {terrain(), registry_, entity}; }

  void start();
  /// Keeps the chunks near walkers and dwellers loaded.
  void stream();
  /// Counts a tick and moves the sun.
  void pass_time();

  /// Where a new player starts.
  const PlayerRecord& spawn();
  /// A player whom the game has yet to hear of, by `welcome`.
  entt::entity create_player(const std::string& name, const PlayerRecord& record);
  void welcome(entt::entity player);

  /// Asks the judges, and makes the edit. Throws a UsageError for a brush that is out of range.
  Outcome apply(const BrushRequest& request, entt::entity author);
  /// False if the message is malformed.
  bool handle_request(entt::entity from, const GameMessage& request) {
    return dispatch(rules_.requests, from, request);
  }
  bool handle_event(const GameMessage& event) { return dispatch(rules_.events, entt::null, event); }

  entt::entity local_player = entt::null;
  double sun_longitude = 0;  ///< Where it is noon, in degrees.

 private:
  friend class Simulation;
  SimulationState& deciding();
  bool dispatch(const std::vector<Rules::Named<Rules::MessageType>>& types, entt::entity from,
                const GameMessage& message);

  Simulation& outer_;
  Rules rules_;
  World& world_;
  Part part_;
  Audience nobody_;
  Audience& audience_;
  std::optional<JobPool> own_jobs_;
  ChunkStreamer streamer_;
  entt::registry registry_;
  std::optional<PlayerRecord> spawn_;
  std::uint64_t ticks_ = 0;
};

}  // namespace terrella
