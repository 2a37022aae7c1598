#include "game/game_nature.hpp"

#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

// As of the last tick.
struct InLiquid {
  LiquidKind kind = LiquidKind::none;
};

Nature::Vetoes vetoes_of(SimulationState& state) {
  return {[&state](const Vec3& centre, const FallingPiece& piece) {
            return first_veto(state.rules().veto_fall, state.simulation(), centre, piece);
          },
          [&state](entt::entity piece) { return first_veto(state.rules().veto_landing, state.simulation(), piece); }};
}

}  // namespace

GameNature::GameNature(SimulationState& state)
    : state_(state), nature_(state.world_state(), state.registry(), vetoes_of(state)) {
  const Rules& rules = state.rules();
  WorldState& world = state.world_state();
  if (world.mode() != Backing::Mode::writable) return;
  for (const LiquidInfo& liquid : rules.liquids) world.nature().add(liquid);
  if (rules.nature) state.world().set_rules(*rules.nature);
  world.nature().suspend(!rules.nature && !rules.is_sandbox());
}

void GameNature::tick() {
  entt::registry& registry = state_.registry();
  for (const RigidContact& contact : nature_.tick(true)) {
    for (const auto& handler : state_.rules().on_contact) {
      if (registry.valid(contact.entity) && (contact.other == entt::null || registry.valid(contact.other)))
        handler(state_.simulation(), contact);
    }
  }
  if (!state_.rules().on_enter_liquid.empty()) tell_of_liquids();
}

void GameNature::tell_of_liquids() {
  entt::registry& registry = state_.registry();
  std::vector<std::pair<entt::entity, LiquidKind>> entered;
  for (const auto [entity, pose] : registry.view<Pose>().each()) {
    if (!registry.any_of<Walker, Player, Body, RigidBody>(entity) || !(glm::length(pose.position) < 1e9)) continue;
    const LiquidKind kind = state_.world_state().liquids().at(pose.position).kind;
    if (std::exchange(registry.get_or_emplace<InLiquid>(entity).kind, kind) != kind && kind != LiquidKind::none)
      entered.emplace_back(entity, kind);
  }
  for (const auto& [entity, kind] : entered) {
    for (const auto& handler : state_.rules().on_enter_liquid) {
      if (registry.valid(entity)) handler(state_.simulation(), entity, kind);
    }
  }
}

}  // namespace terrella
