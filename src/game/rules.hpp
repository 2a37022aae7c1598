#pragma once

#include <terrella/game/game.hpp>

#include "model/model_data.hpp"
#include "net/component_type.hpp"
#include "voxel/palette.hpp"
#include "world/layers/piece_layer.hpp"

namespace terrella {

/// How one kind of component is saved.
struct SavedType {
  std::string name;
  int version = 1;
  entt::id_type id = 0;  ///< Of its storage.
  void (*store)(const void* component, detail::Writer&) = nullptr;
  /// It adds the component only if the reader ends up finished.
  void (*restore)(entt::registry&, entt::entity, detail::Reader&) = nullptr;
};

/// Marks the entity that holds the world's own components.
struct TheWorld {};

/// All that has been added to a Game.
struct Rules {
  static constexpr std::size_t built_in_systems = 4;
  static constexpr std::size_t first_own_shape = 16;
  static constexpr std::size_t first_own_model = 16;

  template <typename Value>
  struct Named {
    std::string name;
    Value value;
  };
  struct Key {
    std::string label;
    std::string default_key;
  };
  struct MessageType {
    entt::id_type id;
    Game::Receive receive;
  };
  struct Vehicle {
    entt::id_type id;
    Game::Drive drive;
  };
  template <typename Result, typename... Arguments>
  using Handlers = std::vector<std::function<Result(Simulation&, Arguments...)>>;

  /// The way in for whatever is given a Game to run.
  static Rules& of(Game& game) { return *game.rules_; }
  static const Rules& of(const Game& game) { return *game.rules_; }

  /// Of what a server and its clients must agree on.
  std::uint64_t hash() const;
  /// With its outline, if its shape is one of the game's own, and with a radius that agrees with its sides.
  Brush completed(Brush brush) const;
  std::string_view shape_name(Shape shape) const;
  Shape next_shape(Shape shape) const;
  /// Whether it is a Game as that comes, with no rules of its own.
  bool is_sandbox() const {
    return name == "terrella" && systems.size() <= built_in_systems && on_start.empty() && on_world_start.empty() &&
           on_join.empty() && requests.empty() && !watches_edits();
  }
  bool saves_anything() const { return saved.size() > first_own_saved || !shared.empty(); }
  /// Whether the game would want to hear of what an undo or a paste does.
  bool watches_edits() const {
    return !on_edit.empty() || !veto_edit.empty() || !veto_effect.empty() || !hardness.empty();
  }

  std::string name;
  std::vector<Named<std::function<void(Simulation&)>>> systems;
  Palette palette;
  std::vector<Named<Outline>> shapes;
  std::vector<Named<Key>> actions;
  std::vector<Named<std::shared_ptr<const ModelData>>> models;  ///< Those of `add_model` have no name.
  std::vector<ComponentType> components;
  std::vector<SavedType> saved;  ///< The built-in ones come first.
  std::size_t first_own_saved = 0;
  std::vector<SavedType> shared;  ///< They have no `store`.
  bool allows_fleet = false;
  // These two are indexed alike.
  std::vector<ComponentType> vehicle_states;
  std::vector<Vehicle> vehicles;
  std::vector<GameCommand> commands;
  std::map<Material, double> hardness;
  double day_seconds = 24 * 60;
  std::optional<NatureRules> nature;
  std::vector<LiquidInfo> liquids;
  std::vector<Named<MessageType>> requests;
  std::vector<Named<MessageType>> events;
  std::vector<LayerType> layers;  ///< Up to 256. A server sends each player the pieces that are near them.

  Handlers<void> on_world_start;
  Handlers<void> on_start;
  Handlers<void, entt::entity> on_join;
  Handlers<void, entt::entity> on_leave;
  Handlers<void, entt::entity, const Brush&, const Tally&> on_edit;
  Handlers<Game::Veto, const std::string&> veto_join;
  Handlers<bool, entt::entity> veto_leave;
  Handlers<Game::Veto, entt::entity, const Brush&> veto_edit;
  Handlers<Game::Veto, entt::entity, const Brush&, const Tally&> veto_effect;
  Handlers<void, entt::entity> on_wake;
  std::vector<Game::HandOver> on_cell_lost;
  Handlers<void, const SeenEdit&> on_seen_edit;
  Handlers<void, entt::entity, const AimHit&> on_use;
  Handlers<void, entt::entity, LiquidKind> on_enter_liquid;
  Handlers<void, const RigidContact&> on_contact;
  Handlers<bool, const Vec3&, const FallingPiece&> veto_fall;
  Handlers<bool, entt::entity> veto_landing;
};

/// Registers those that are replicated and saved in every game.
void add_built_in_components(Game& game);

/// The first refusal by any of some judges, or else nothing or false.
template <typename Result, typename... Parameters, typename... Arguments>
Result first_veto(const std::vector<std::function<Result(Parameters...)>>& judges, Arguments&... arguments) {
  for (const auto& judge : judges) {
    if (Result verdict = judge(arguments...)) return verdict;
  }
  return {};
}

}  // namespace terrella
