#pragma once

#include <functional>
#include <terrella/game/animated_model.hpp>
#include <terrella/game/simulation.hpp>

namespace terrella {

struct FallingPiece;
struct RigidContact;
struct Rules;

/// Where a system runs in a tick: just after or just before a named one, or else last.
///
/// The built-in systems are, in order: "routes", which steers dwellers; "movement", which acts on each Input and so
/// moves, digs and builds; "bodies"; and "terrella::nature", which moves liquids, falling pieces and rigid bodies.
struct Order {
  std::string after{};
  std::string before{};
};

/// Something to type after a slash in the chat, or at a server's console.
struct GameCommand {
  std::string name;       ///< As a game's.
  std::string arguments;  ///< For its help, such as "PLAYER [COUNT]". It needs those that are not in brackets.
  std::string summary;
  /// Returns the answer. `by` is `entt::null` at the console. An Error that it throws is the answer too.
  std::function<std::string(Simulation&, entt::entity by, const std::vector<std::string>& words)> run;
  bool is_for_everyone = false;  ///< If not, it is for operators, and for whoever plays alone.
};

/// A change to the terrain, as a player's machine shows it.
struct SeenEdit {
  Vec3 centre{};
  Tally tally;
  bool is_own = false;  ///< The local player's tool made it. On a client, that is before the server has agreed.
};

/// The rules of a game, to be given to an App, a Server, a Connection or a Simulation. As it comes, it is Terrella's
/// own sandbox.
///
/// A server and its clients must add the same materials, shapes, actions, models, components and messages, in the same
/// order; a client that differs is refused. Handlers run in the order in which they were added, where the game is
/// decided, unless they say otherwise. Members throw a UsageError for a name that is taken, or past a limit.
class Game {
 public:
  /// A reason to refuse, which is shown to the player, or nothing.
  using Veto = std::optional<std::string>;

  /// The name is from 1 to 32 lower-case letters, digits, hyphens and underscores.
  explicit Game(const std::string& name = "terrella");
  Game(Game&& other) noexcept;
  Game& operator=(Game&& other) noexcept;
  ~Game();

  const std::string& name() const;

  /// What a new world is made from, but for what a user asks for. Its landscape is also used to open and join worlds.
  Planet planet;

  void add_system(const std::string& name, std::function<void(Simulation&)> system, const Order& order = {});
  /// Any but "movement".
  void remove_system(const std::string& name);

  /// Up to 224. Worlds know them by name, so they may be added in any order. Players find them in their tool bar.
  Material add_material(const MaterialInfo& info);
  /// Up to 30, as WorldLiquids::add.
  LiquidKind add_liquid(const LiquidInfo& info);
  /// Up to 64 brush shapes, for Toolbox::shape and Simulation::edit.
  Shape add_shape(const std::string& name, Outline outline);
  /// Up to 32 keys, for Input::holds. `key` is the default, such as "G", "Left Ctrl" or "Mouse Left", which
  /// a built-in control then loses. Players can change it.
  Action add_action(const std::string& name, const std::string& label, const std::string& key);
  /// A saved Appearance knows one of these by its number, so add new ones last.
  Model add_model(ModelMesh mesh);
  /// And one of these by its name. See ModelAnimation.
  Model add_animated_model(const std::string& name, const AnimatedModel& model);
  /// It takes the place of any built-in one of that name.
  void add_command(GameCommand command);

  /// How many seconds a tool must be held on a material to dig it, at an Abilities::tool_speed of 1. A brushful takes
  /// as long as the hardest in it. By default it is 0, and tools work at their usual pace.
  void set_hardness(Material material, double seconds);
  /// From 10 seconds up. By default it is 24 minutes.
  void set_day_length(double seconds);
  /// They become the world's when the game starts. Without this, both are off in any game but the sandbox, which keeps
  /// the world's own.
  void set_nature(const NatureRules& rules);

  /// Saves a component with the world, in the same transaction as the terrain. See wire.hpp for `version`.
  ///
  /// - An entity that has one is saved, along with its built-in components. Each may take 1 MB. With a Pose, it is put
  ///   to sleep once no player is within about 200 cells: it leaves the registry, and comes back with what was saved of
  ///   it.
  /// - A player's are kept while they are away. They take the place of whatever `on_join` has given them. They end
  ///   with the entity if the game itself destroys that.
  /// - A field that names a saved entity or a player, a Material or a Model goes on naming the same one.
  template <typename Component>
  void save(const std::string& name, int version = 1);
  /// Adds a value that is the whole world's, even in a fleet. It is saved, and sent to every player, as a component of
  /// Simulation::world_entity. Read it with Simulation::shared, and change it only by Simulation::update_shared. It has
  /// fields as a saved component has, but none that names an entity, a Material or a Model. It may take 16 kB.
  template <typename Value>
  void share(const std::string& name, int version = 1);
  /// Lets several servers share one world in PostgreSQL. Each then has only the land around its own players.
  ///
  /// - A player who is handed to another server leaves this one and joins that, with their saved components.
  /// - Saved entities go with their land, and so each needs a Pose there: `share` what is the whole world's.
  /// - An edit to land that is not this server's is refused.
  void allow_fleet();
  /// Just after an entity or a returning player has been given what was saved: the time to add what was not.
  void on_wake(std::function<void(Simulation&, entt::entity entity)> handler);
  /// Hands over a cell's component, and then removes it, once the cell is dug or changed in any way. The author may be
  /// `entt::null`. Saved components that no handler takes are kept out of sight, and an undo or a rollback that puts
  /// the cell back brings them back.
  template <typename Component>
  void on_cell_lost(std::function<void(Simulation&, entt::entity author, const Vec3& place, Component&)> handler);

  /// Moves each entity that has this component and a Pose, once a tick: by the Input of whoever is AttachedTo it and
  /// steers, or else by none. The driver's own machine runs it too, to predict. So it must change nothing but the
  /// vehicle's Pose, its PoseRotation and this component, which may take 200 bytes.
  template <typename Component>
  void add_vehicle(const std::string& name,
                   std::function<void(Simulation&, entt::entity vehicle, Component&, const Input&)> step);

  /// Sends a component of each Replicated entity to clients, reliably, whenever it changes: up to 20 times a second.
  /// There may be 200 types. An entity's components may take 16 kB together. See wire.hpp. One that is trivially
  /// copyable is compared by its bytes, and so costs next to nothing while it does not change.
  template <typename Component>
  void replicate(const std::string& name);

  /// Handles Simulation::request. A message may take 2 kB, and a player may send 20 a second. Its fields are whatever
  /// the player's machine chose, so check them.
  template <typename Message>
  void on_request(const std::string& name, std::function<void(Simulation&, entt::entity from, const Message&)> handler);
  /// Handles Simulation::send and Simulation::broadcast, on each player's machine, after the entities that it
  /// names have arrived, if they are near enough to be sent at all. A message may take 64 kB.
  template <typename Message>
  void on_event(const std::string& name, std::function<void(Simulation&, const Message&)> handler);

  /// Before `on_start`, the first time that this game starts on a world. It may change the land anywhere, and what it
  /// does is saved whole or not at all. In a fleet it runs on one server, before any other starts.
  void on_world_start(std::function<void(Simulation&)> handler);
  /// Before anyone joins, each time that the world is opened: see Simulation::is_new_world.
  void on_start(std::function<void(Simulation&)> handler);
  /// The player has a Pose, a Walker or a CellDweller, an Input, a Toolbox and Abilities.
  void on_join(std::function<void(Simulation&, entt::entity player)> handler);
  /// Just before the entity is destroyed, or the game ends.
  void on_leave(std::function<void(Simulation&, entt::entity player)> handler);
  /// After a player's tool or Simulation::edit has changed something. The author may be `entt::null`.
  void on_edit(std::function<void(Simulation&, entt::entity author, const Brush&, const Tally&)> handler);
  /// On each player's machine, for each change to the terrain near them.
  void on_seen_edit(std::function<void(Simulation&, const SeenEdit&)> handler);
  /// A player has pressed the key to use what their crosshair is on, within the reach of its UsePrompt or else 5 m.
  void on_use(std::function<void(Simulation&, entt::entity player, const AimHit&)> handler);
  /// The feet of a Walker, or the middle of a Body or a RigidBody, were not in this liquid a tick ago, and now are.
  void on_enter_liquid(std::function<void(Simulation&, entt::entity entity, LiquidKind)> handler);
  /// See sim/rigid_bodies.hpp. Two bodies that meet are told of once.
  void on_contact(std::function<void(Simulation&, const RigidContact&)> handler);

  /// Asked when someone joins over the network.
  void veto_join(std::function<Veto(Simulation&, const std::string& name)> judge);
  /// Nothing can keep a person connected, but if this gives true, their entity stays, as a computer player.
  void veto_leave(std::function<bool(Simulation&, entt::entity player)> judge);
  void veto_edit(std::function<Veto(Simulation&, entt::entity author, const Brush&)> judge);
  /// Asked after that, with what the edit would remove and add. A player's own machine asks it first, and does not show
  /// what it refuses, so it should read only what is replicated, and change nothing.
  void veto_effect(std::function<Veto(Simulation&, entt::entity author, const Brush&, const Tally&)> judge);
  /// If this gives true, a piece that has lost its support stays where it is. See sim/falling.hpp.
  void veto_fall(std::function<bool(Simulation&, const Vec3& centre, const FallingPiece&)> judge);
  /// If this gives true, a piece that has come to rest does not become terrain. The entity is the game's own from then
  /// on, and like any other is saved only if it is given a saved component.
  void veto_landing(std::function<bool(Simulation&, entt::entity piece)> judge);

 private:
  friend struct Rules;
  /// False if the bytes are not such a message.
  using Receive = std::function<bool(Simulation&, entt::entity, std::span<const std::uint8_t>)>;
  /// Nothing stands for an entity that lacks the component.
  using Save = std::optional<Bytes> (*)(const entt::registry&, entt::entity);
  using Load = bool (*)(entt::registry&, entt::entity, const std::optional<Bytes>&);

  using Store = void (*)(const void* component, detail::Writer&);
  using Restore = void (*)(entt::registry&, entt::entity, detail::Reader&);
  using Drive = std::function<void(Simulation&, entt::entity, const Input&)>;
  using HandOver = std::function<void(Simulation&, entt::entity author, entt::entity cell, const Vec3&)>;

  template <typename Component>
  static void put(entt::registry& registry, entt::entity entity, Component component);
  template <typename Component>
  static std::optional<Bytes> encode(const entt::registry& registry, entt::entity entity);
  template <typename Component>
  static void store_one(const void* component, detail::Writer& to);
  template <typename Component>
  static void restore_one(entt::registry& registry, entt::entity entity, detail::Reader& from);
  template <typename Component>
  static bool decode(entt::registry& registry, entt::entity entity, const std::optional<Bytes>& bytes);

  void add_saved_type(const std::string& name, int version, entt::id_type id, Store store, Restore restore);
  void add_shared_type(const std::string& name, int version, entt::id_type id, Restore restore);
  void add_vehicle_type(const std::string& name, entt::id_type id, Save write, Load load, Drive drive);
  void add_hand_over(HandOver hand_over);
  void add_component(const std::string& name, Save write, Load load, entt::id_type id, std::size_t size, Store store);
  void add_message(bool is_request, const std::string& name, const entt::type_info& type, Receive receive);

  std::unique_ptr<Rules> rules_;
};

template <typename Component>
void Game::put(entt::registry& registry, entt::entity entity, [[maybe_unused]] Component component) {
  if constexpr (std::is_empty_v<Component>) {
    registry.emplace_or_replace<Component>(entity);
  } else {
    registry.emplace_or_replace<Component>(entity, std::move(component));
  }
}

template <typename Component>
std::optional<Bytes> Game::encode(const entt::registry& registry, entt::entity entity) {
  if (!registry.all_of<Component>(entity)) return std::nullopt;
  if constexpr (std::is_empty_v<Component>) {
    return Bytes();
  } else {
    return to_bytes(registry.get<Component>(entity));
  }
}

template <typename Component>
bool Game::decode(entt::registry& registry, entt::entity entity, const std::optional<Bytes>& bytes) {
  std::optional<Component> component = bytes ? from_bytes<Component>(*bytes) : std::nullopt;
  if (!component) {
    registry.remove<Component>(entity);
    return !bytes;
  }
  put(registry, entity, std::move(*component));
  return true;
}

template <typename Component>
void Game::store_one([[maybe_unused]] const void* component, detail::Writer& to) {
  if constexpr (std::is_empty_v<Component>) {
    to.whole(0U);
  } else {
    to(*static_cast<Component*>(const_cast<void*>(component)));
  }
}

template <typename Component>
void Game::replicate(const std::string& name) {
  add_component(name, encode<Component>, decode<Component>, entt::type_hash<Component>::value(),
                std::is_empty_v<Component> ? 0 : sizeof(Component),
                std::is_empty_v<Component> || std::is_trivially_copyable_v<Component> ? nullptr : store_one<Component>);
}

template <typename Component>
void Game::restore_one(entt::registry& registry, entt::entity entity, detail::Reader& from) {
  Component component{};
  from(component);
  if (from.is_finished()) put(registry, entity, std::move(component));
}

template <typename Component>
void Game::save(const std::string& name, int version) {
  add_saved_type(name, version, entt::type_hash<Component>::value(), store_one<Component>, restore_one<Component>);
}

template <typename Value>
void Game::share(const std::string& name, int version) {
  add_shared_type(name, version, entt::type_hash<Value>::value(), restore_one<Value>);
  replicate<Value>(name);
}

template <typename Component>
void Game::on_cell_lost(std::function<void(Simulation&, entt::entity, const Vec3&, Component&)> handler) {
  add_hand_over([handle = std::move(handler)](Simulation& simulation, auto author, auto cell, const Vec3& place) {
    entt::registry& registry = simulation.registry();
    if (!registry.all_of<Component>(cell)) return;
    handle(simulation, author, place, registry.get<Component>(cell));
    if (registry.valid(cell)) registry.remove<Component>(cell);
  });
}

template <typename Component>
void Game::add_vehicle(const std::string& name,
                       std::function<void(Simulation&, entt::entity, Component&, const Input&)> step) {
  add_vehicle_type(name, entt::type_hash<Component>::value(), encode<Component>, decode<Component>,
                   [drive = std::move(step)](Simulation& simulation, entt::entity vehicle, const Input& input) {
                     drive(simulation, vehicle, simulation.registry().get<Component>(vehicle), input);
                   });
}

template <typename Message>
void Game::on_request(const std::string& name, std::function<void(Simulation&, entt::entity, const Message&)> handler) {
  add_message(true, name, entt::type_id<Message>(),
              [handle = std::move(handler)](Simulation& simulation, entt::entity from, auto bytes) {
                const std::optional<Message> message = from_bytes<Message>(bytes);
                if (message) handle(simulation, from, *message);
                return message.has_value();
              });
}

template <typename Message>
void Game::on_event(const std::string& name, std::function<void(Simulation&, const Message&)> handler) {
  add_message(false, name, entt::type_id<Message>(),
              [handle = std::move(handler)](Simulation& simulation, entt::entity, auto bytes) {
                const std::optional<Message> message = from_bytes<Message>(bytes);
                if (message) handle(simulation, *message);
                return message.has_value();
              });
}

}  // namespace terrella
