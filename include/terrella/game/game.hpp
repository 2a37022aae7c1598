#pragma once

#include <functional>
#include <terrella/game/model_mesh.hpp>
#include <terrella/game/simulation.hpp>

namespace terrella {

struct Rules;

/// Where a system runs in a tick: just after or just before a named one, or else last.
///
/// The built-in systems are, in order: "routes", which steers dwellers; "movement", which acts on each Input and so
/// moves, digs and builds; and "bodies".
struct Order {
  std::string after{};
  std::string before{};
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

  /// Up to 224. Worlds store their numbers, so add new ones last. Players find them in their tool bar.
  Material add_material(const MaterialInfo& info);
  /// Up to 64 brush shapes, for Toolbox::shape and Simulation::edit.
  Shape add_shape(const std::string& name, Outline outline);
  /// Up to 32 keys, for Input::holds. `key` is the default, such as "G", "Left Ctrl" or "Mouse Left", which
  /// a built-in control then loses. Players can change it.
  Action add_action(const std::string& name, const std::string& label, const std::string& key);
  Model add_model(ModelMesh mesh);

  /// Sends a component of each Replicated entity to clients, reliably, whenever it changes: up to 20 times a second.
  /// There may be 200 types. An entity's components may take 16 kB together. See wire.hpp.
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

  /// Before anyone joins.
  void on_start(std::function<void(Simulation&)> handler);
  /// The player has a Pose, a Walker or a CellDweller, an Input, a Toolbox and Abilities.
  void on_join(std::function<void(Simulation&, entt::entity player)> handler);
  /// Just before the entity is destroyed, or the game ends.
  void on_leave(std::function<void(Simulation&, entt::entity player)> handler);
  /// After a player's tool or Simulation::edit has changed something. The author may be `entt::null`.
  void on_edit(std::function<void(Simulation&, entt::entity author, const Brush&, const Tally&)> handler);

  /// Asked when someone joins over the network.
  void veto_join(std::function<Veto(Simulation&, const std::string& name)> judge);
  /// Nothing can keep a person connected, but if this gives true, their entity stays, as a computer player.
  void veto_leave(std::function<bool(Simulation&, entt::entity player)> judge);
  void veto_edit(std::function<Veto(Simulation&, entt::entity author, const Brush&)> judge);

 private:
  friend struct Rules;
  /// False if the bytes are not such a message.
  using Receive = std::function<bool(Simulation&, entt::entity, std::span<const std::uint8_t>)>;
  /// Nothing stands for an entity that lacks the component.
  using Save = std::optional<Bytes> (*)(const entt::registry&, entt::entity);
  using Load = bool (*)(entt::registry&, entt::entity, const std::optional<Bytes>&);

  void add_component(const std::string& name, Save save, Load load);
  void add_message(bool is_request, const std::string& name, const entt::type_info& type, Receive receive);

  std::unique_ptr<Rules> rules_;
};

template <typename Component>
void Game::replicate(const std::string& name) {
  add_component(
      name,
      [](const entt::registry& registry, entt::entity entity) -> std::optional<Bytes> {
        if (!registry.all_of<Component>(entity)) return std::nullopt;
        if constexpr (std::is_empty_v<Component>) {
          return Bytes();
        } else {
          return to_bytes(registry.get<Component>(entity));
        }
      },
      [](entt::registry& registry, entt::entity entity, const std::optional<Bytes>& bytes) {
        std::optional<Component> component = bytes ? from_bytes<Component>(*bytes) : std::nullopt;
        if (!component) {
          registry.remove<Component>(entity);
          return !bytes;
        }
        if constexpr (std::is_empty_v<Component>) {
          registry.emplace_or_replace<Component>(entity);
        } else {
          registry.emplace_or_replace<Component>(entity, std::move(*component));
        }
        return true;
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
