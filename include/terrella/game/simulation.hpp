#pragma once

#include <entt/entity/registry.hpp>
#include <terrella/core/wire.hpp>
#include <terrella/sim/components.hpp>
#include <terrella/world/world.hpp>

namespace terrella {

class Game;
class SimulationState;

/// A game's entities on a world. Systems and handlers are given one. Use it from one thread at a time.
///
/// Where a game is decided, on a server or in single player, it runs the game's systems. A client's is a mirror, to be
/// read: it holds the replicated entities, under the same ids, and runs no system. Create no entity there, since its id
/// would clash with one of the server's: keep a client's own state in the registry's `ctx()`. The members under
/// "Deciding", and edits to its World, throw a UsageError.
class Simulation {
 public:
  /// A game with no window and no network. It copies the game; the world must outlive it.
  Simulation(const Game& game, World& world);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  entt::registry& registry();
  World& world();
  /// How many ticks have run.
  std::uint64_t ticks() const;
  /// In metres a second squared, towards the planet's centre.
  double gravity() const;
  /// The player at this machine, or `entt::null`.
  entt::entity local_player() const;

  /// Sends a message from the local player to whoever decides the game: see Game::on_request.
  template <typename Message>
  void request(const Message& message) {
    post_request(entt::type_id<Message>(), to_bytes(message));
  }

  /// \name Deciding
  /// \{

  /// Runs each system once.
  void tick();

  /// A computer player: a walker at the planet's spawn, whose Input is for a system to set. Game::on_join hears of it.
  entt::entity add_player(const std::string& name);
  /// Destroys a computer player, or one that Game::veto_leave kept. Game::on_leave hears of it first.
  void remove_player(entt::entity player);
  /// Sends a player who came over the network away, at the end of the tick. It does nothing to any other.
  void kick(entt::entity player, const std::string& reason);
  /// Puts an entity at the lowest place at or above a pose where a person fits, at rest.
  void teleport(entt::entity entity, const Pose& pose);
  /// Turns a Walker into a CellDweller, or back. False if the terrain has no cells to dwell in.
  bool set_dwelling(entt::entity entity, bool dwelling);
  /// Makes it this hour, from 0 to 24, at a place. A day lasts 24 minutes.
  void set_time(const Vec3& place, double hour);

  /// Applies a brush unless it is vetoed, and tells Game::on_edit. To change the terrain unasked, use World::apply,
  /// which clients see all the same.
  std::optional<Tally> edit(const Brush& brush, entt::entity author = entt::null);

  /// Shows a line in every player's chat.
  void announce(const std::string& text);
  /// Sends a message to one player, or to all: see Game::on_event.
  template <typename Message>
  void send(entt::entity player, const Message& message) {
    if (player != entt::null) post_event(player, entt::type_id<Message>(), to_bytes(message));
  }
  template <typename Message>
  void broadcast(const Message& message) {
    post_event(entt::null, entt::type_id<Message>(), to_bytes(message));
  }

  /// \}

 private:
  friend class SimulationState;
  Simulation();
  void post_request(const entt::type_info& type, Bytes bytes);
  void post_event(entt::entity to, const entt::type_info& type, Bytes bytes);

  std::unique_ptr<SimulationState> state_;
};

}  // namespace terrella
