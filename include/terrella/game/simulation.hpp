#pragma once

#include <entt/entity/registry.hpp>
#include <functional>
#include <terrella/core/wire.hpp>
#include <terrella/sim/effects.hpp>
#include <terrella/sim/entities.hpp>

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
  /// A game with no window and no network. It copies the game; the world must outlive it. Its messages are handled in
  /// the next tick, and `local_player` is whoever an event was sent to while that is handled.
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

  /// The time of day at a place, from 0 to 24.
  double hour_at(const Vec3& place) const;
  /// How many ticks the world has been played for, in all its sessions: the clock for whatever is saved.
  std::uint64_t age() const;

  /// Sends a message from the local player to whoever decides the game: see Game::on_request. With no window and no
  /// network, it is from the first computer player. Throws a UsageError if there is none, or if 1,000 are waiting.
  template <typename Message>
  void request(const Message& message) {
    post_request(entt::null, entt::type_id<Message>(), to_bytes(message));
  }

  /// Keeps a sphere, of up to 256 cells, as if a player were there, until the name is given a radius of 0. Where the
  /// game is decided, its saved entities wake at once. A client may keep 8, and is sent their terrain: see
  /// World::is_known.
  void keep_known(const std::string& name, const Vec3& centre, double radius);

  /// The entity that holds the world's own components. It is replicated, and never sleeps. On a client it is
  /// `entt::null` until it has arrived.
  entt::entity world_entity();
  /// One of those components, which is added if it is missing.
  template <typename Component>
  Component& world_data() {
    const entt::entity entity = world_entity();
    return entity != entt::null ? registry().get_or_emplace<Component>(entity) : registry().ctx().emplace<Component>();
  }
  /// One of Game::share's values, with this server's own changes.
  template <typename Value>
  const Value& shared() {
    return world_data<Value>();
  }
  /// The entity that holds a cell's components, or `entt::null`: see `cell_entity`.
  entt::entity find_cell_entity(const CellAddress& cell);

  /// The entity must have a Pose.
  EntityAxes axes_of(entt::entity entity);
  /// The nearest thing that a ray meets within a distance. It passes through `ignored`, and what that rides.
  std::optional<AimHit> cast_ray(const Vec3& origin, const Vec3& direction, double max_distance,
                                 entt::entity ignored = entt::null);
  /// What a player's crosshair is on, within the reach of their tools.
  std::optional<AimHit> aim_of(entt::entity player);
  /// The entities whose Pose is within a distance, nearest first. One that the running system has moved by over 2 m may
  /// be missed until the next system.
  std::vector<entt::entity> entities_within(const Vec3& centre, double radius);

  /// Plays a sound at a place: for all who are near or, from a client, for that player. See App::add_sound.
  void play_sound(const std::string& name, const Vec3& place, float volume = 1, float pitch = 1);
  /// For the same players as a sound. What is out of range is brought into it.
  void show_particles(const ParticleBurst& burst);
  /// Shows a player one of App::add_screen's screens, in place of any other; an empty name closes it. A client can do
  /// so only for its own player.
  void open_screen(entt::entity player, const std::string& name, entt::entity subject = entt::null);

  /// \name Deciding
  /// \{

  /// Runs each system once.
  void tick();
  /// Whether this game had never started on this world before.
  bool is_new_world() const;

  /// Changes one of Game::share's values atomically, in the same save as all else that this tick does.
  ///
  /// In a fleet, `change` runs again on each value that another server saves meanwhile, and lastly on the thread that
  /// saves. So it must use nothing but its argument and what it has captured by value, and must not throw. `then` runs
  /// in a later tick, with the value that it was finally given: that is the place to act on who came first.
  template <typename Value>
  void update_shared(std::function<void(Value&)> change, std::function<void(Simulation&, const Value&)> then = {}) {
    const auto value_in = [](detail::Reader* from) {
      Value value{};
      if (from != nullptr) (*from)(value);
      return value;
    };
    post_update(
        entt::type_id<Value>(),
        [value_in, apply = std::move(change)](detail::Reader* from, detail::Writer& to) {
          Value value = value_in(from);
          apply(value);
          to(value);
        },
        [value_in, tell = std::move(then)](Simulation& simulation, detail::Reader* from) {
          if (tell) tell(simulation, value_in(from));
        });
  }

  /// The entity that holds a solid cell's components, such as a chest's or a sign's; it is made if there is none. It
  /// has a CellAnchor, and a Pose that the game may move, and is replicated. It lasts as long as the cell keeps its
  /// material: see Game::on_cell_lost. Throws a UsageError for a cell of air.
  entt::entity cell_entity(const CellAddress& cell);
  /// Wakes a SleepingEntity until the next time that far entities are put to sleep. False if it is a player who is
  /// away, or no longer exists.
  bool wake(entt::entity entity);
  /// Sets an entity's Pose and PoseRotation.
  void set_axes(entt::entity entity, const EntityAxes& axes);

  /// As `request`, from any player: for computer players, and for tests.
  template <typename Message>
  void request_from(entt::entity player, const Message& message) {
    if (player != entt::null) post_request(player, entt::type_id<Message>(), to_bytes(message));
  }
  /// Runs one of Game::add_command's commands, as an operator, and returns its answer, which may be a complaint.
  std::string command(const std::string& line, entt::entity by = entt::null);
  /// With no window and no network: up to 200 of the lines that have been announced since the last call.
  std::vector<std::string> take_announcements();

  /// A computer player: a walker at the planet's spawn, whose Input is for a system to set. Game::on_join hears of it.
  /// Its saved components are kept under its name.
  entt::entity add_player(const std::string& name);
  /// Destroys a computer player, or one that Game::veto_leave kept. Game::on_leave hears of it first.
  void remove_player(entt::entity player);
  /// Sends a player who came over the network away, at the end of the tick. It does nothing to any other.
  void kick(entt::entity player, const std::string& reason);
  /// Puts an entity at the lowest place at or above a pose where a person fits, at rest.
  void teleport(entt::entity entity, const Pose& pose);
  /// Turns a Walker into a CellDweller, or back. False if the terrain has no cells to dwell in.
  bool set_dwelling(entt::entity entity, bool dwelling);
  /// Makes it this hour, from 0 to 24, at a place. See Game::set_day_length.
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
  void post_request(entt::entity from, const entt::type_info& type, Bytes bytes);
  void post_update(const entt::type_info& type, std::function<void(detail::Reader*, detail::Writer&)> change,
                   std::function<void(Simulation&, detail::Reader*)> then);
  void post_event(entt::entity to, const entt::type_info& type, Bytes bytes);

  std::unique_ptr<SimulationState> state_;
};

}  // namespace terrella
