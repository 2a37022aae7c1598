#pragma once

#include <terrella/game/game.hpp>

#include "net/component_type.hpp"
#include "voxel/palette.hpp"
#include "world/layers/piece_layer.hpp"

namespace terrella {

/// All that has been added to a Game.
struct Rules {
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
  template <typename Result, typename... Arguments>
  using Handlers = std::vector<std::function<Result(Simulation&, Arguments...)>>;

  /// The way in for whatever is given a Game to run.
  static Rules& of(Game& game) { return *game.rules_; }
  static const Rules& of(const Game& game) { return *game.rules_; }

  /// Of what a server and its clients must agree on.
  std::uint64_t hash() const;
  /// With its outline, if its shape is one of the game's own.
  Brush completed(Brush brush) const;
  std::string_view shape_name(Shape shape) const;
  Shape next_shape(Shape shape) const;

  std::string name;
  std::vector<Named<std::function<void(Simulation&)>>> systems;
  Palette palette;
  std::vector<Named<Outline>> shapes;
  std::vector<Named<Key>> actions;
  std::vector<ModelMesh> models;
  std::vector<ComponentType> components;
  std::vector<Named<MessageType>> requests;
  std::vector<Named<MessageType>> events;
  std::vector<LayerType> layers;  ///< Up to 256. A server sends each player the pieces that are near them.

  Handlers<void> on_start;
  Handlers<void, entt::entity> on_join;
  Handlers<void, entt::entity> on_leave;
  Handlers<void, entt::entity, const Brush&, const Tally&> on_edit;
  Handlers<Game::Veto, const std::string&> veto_join;
  Handlers<bool, entt::entity> veto_leave;
  Handlers<Game::Veto, entt::entity, const Brush&> veto_edit;
};

/// The first refusal by any of some judges, or else nothing or false.
template <typename Result, typename... Parameters, typename... Arguments>
Result first_veto(const std::vector<std::function<Result(Parameters...)>>& judges, Arguments&... arguments) {
  for (const auto& judge : judges) {
    if (Result verdict = judge(arguments...)) return verdict;
  }
  return {};
}

}  // namespace terrella
