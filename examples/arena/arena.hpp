#pragma once

#include <random>
#include <terrella/game/game.hpp>

namespace arena {

using namespace terrella;

inline constexpr int full_health = 100;
inline constexpr double throw_speed = 24;
inline constexpr double blast_radius = 5;

/// A player's state in the fight. Replicated.
struct Fighter {
  int health = full_health;
  int score = 0;
  int respawn_seconds = 0;

  bool is_alive() const { return health > 0; }
  void fields(auto& visit) { visit(health, score, respawn_seconds); }
};

/// On one entity with no place, so that everyone has it.
struct Round {
  int number = 0;
  int seconds_left = 0;  ///< Of the round or, once it has a winner, of the pause after it.
  int score_to_win = 0;
  std::string winner;

  void fields(auto& visit) { visit(number, seconds_left, score_to_win, winner); }
};

/// A grenade has gone off. An event, and then a note in the registry's context for as long as it is drawn.
struct Blast {
  Vec3 centre{};
  std::uint64_t tick = 0;  ///< When it was heard of.

  void fields(auto& visit) { visit(centre); }
};

struct Options {
  int least_players = 6;  ///< Computer opponents make up the number.
  int score_to_win = 10;
  int round_seconds = 180;
  bool repeats = true;  ///< If not, the first round's result and its craters stay.
};

struct Parts {
  Action throw_grenade;
  Model fire;
  Model ember;
};

/// Makes a game into the arena.
Parts add_rules(Game& game, const Options& options = {});
Parts add_combat(Game& game);
void add_opponents(Game& game, Action throw_grenade, int least_players);

/// Null on a client that has not heard of it yet.
Round* round_in(entt::registry& registry);
/// The middle of the battlefield, as a direction.
inline Vec3 battlefield() { return direction_of({20, 0}); }
void respawn(Simulation& simulation, entt::entity player);

/// Plays as a person would, through an Input. It reads only what is replicated, so it works on a client too.
class Brain {
 public:
  explicit Brain(unsigned seed) : random_(seed) {}
  Input think(Simulation& simulation, entt::entity self, Action throw_grenade);

 private:
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  std::minstd_rand random_;
  int ticks_to_rethink_ = 0;
  int ticks_in_cover_ = 0;
  int ticks_stuck_ = 0;
  int known_health_ = full_health;
  double strafe_ = 0;
  Vec3 aim_error_{};
  bool is_eager_ = false;
};

}  // namespace arena
