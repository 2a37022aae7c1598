// The planet, the score and the rounds.

#include "arena.hpp"

namespace arena {
namespace {

constexpr int pause_seconds = 8;

void start_round(Simulation& simulation, const Options& options) {
  entt::registry& registry = simulation.registry();
  simulation.world().restore_checkpoint();
  Round& round = *round_in(registry);
  round = {round.number + 1, options.round_seconds, options.score_to_win, ""};
  for (const auto [player, fighter] : registry.view<Fighter>().each()) {
    fighter.score = 0;
    respawn(simulation, player);
  }
}

// Nobody, while the lead is shared.
entt::entity leader(entt::registry& registry) {
  entt::entity found = entt::null;
  int best = 0;
  for (const auto [player, fighter] : registry.view<Fighter>().each()) {
    if (fighter.score >= best) found = fighter.score > best ? player : entt::null;
    best = std::max(best, fighter.score);
  }
  return found;
}

void keep_time(Simulation& simulation, const Options& options) {
  entt::registry& registry = simulation.registry();
  Round& round = *round_in(registry);
  simulation.set_time(battlefield(), 10);
  if (simulation.ticks() % ticks_per_second == 0) round.seconds_left = std::max(round.seconds_left - 1, 0);
  if (!round.winner.empty()) {
    if (round.seconds_left == 0 && options.repeats) start_round(simulation, options);
    return;
  }
  const entt::entity first = leader(registry);
  if (first == entt::null || (registry.get<Fighter>(first).score < round.score_to_win && round.seconds_left > 0))
    return;
  round.winner = registry.get<Player>(first).name;
  round.seconds_left = pause_seconds;
}

}  // namespace

Round* round_in(entt::registry& registry) {
  const auto rounds = registry.view<Round>();
  return rounds.empty() ? nullptr : &rounds.get<Round>(rounds.front());
}

Parts add_rules(Game& game, const Options& options) {
  game.planet = {.radius = 212.5, .seed = 4, .relief = 0.35, .land = 1, .caves = 0, .vegetation = 0.4};
  game.replicate<Round>("round");
  game.on_start([options](Simulation& simulation) {
    entt::registry& registry = simulation.registry();
    simulation.world().set_checkpoint();
    const entt::entity scoreboard = registry.create();
    registry.emplace<Round>(scoreboard);
    registry.emplace<Replicated>(scoreboard);
    start_round(simulation, options);
  });
  const Parts parts = add_combat(game);
  add_opponents(game, parts.throw_grenade, options.least_players);
  game.add_system("rounds", [options](Simulation& simulation) { keep_time(simulation, options); });
  return parts;
}

}  // namespace arena
