#pragma once

#include "base/rate_limit.hpp"
#include "game/player_history.hpp"
#include "game/seat.hpp"
#include "game/simulation_state.hpp"

namespace terrella {

/// Decides a game. It runs the ticks, and takes commands from seats: none in a bare Simulation, one in single player,
/// and one for each guest on a server. Used from one thread.
///
/// Any member that runs a game's handlers may find seats gone, and entities destroyed, when they return.
class Authority {
 public:
  struct Outcome {
    Game::Veto refusal;
    Edit edit;
  };

  explicit Authority(SimulationState& state);
  Authority(const Authority&) = delete;
  Authority& operator=(const Authority&) = delete;
  ~Authority();

  /// Runs Game::on_start. What that says to everyone reaches `waiting`, who has no player yet.
  void start(Seat* waiting = nullptr);
  /// Runs each system once. Time passes even if one throws.
  void tick();
  /// The game's one clock, in seconds since its first tick.
  double now() const { return double(state_.ticks()) * tick_seconds; }
  /// The system "movement": each seat takes its turns, and then each other entity that has an Input.
  void take_turns();

  // Players.

  /// Where a new player starts.
  const PlayerRecord& spawn();
  /// A player whom the game has yet to hear of, by `welcome`.
  entt::entity create_player(const std::string& name, const PlayerRecord& record);
  void welcome(entt::entity player);
  /// Tells the game, and destroys one who has no seat.
  void remove_player(entt::entity player);

  /// The seat must live until it is vacated, and then until the call that was running returns.
  void seat(entt::entity player, Seat& seat, const Seat::Terms& terms);
  /// The entity stays, as a computer player.
  void vacate(entt::entity player);
  /// Null if it is a computer player, or no player at all.
  Seat* seat_of(entt::entity player) const;
  /// Notes in the world where a seated player is.
  void remember(entt::entity player);

  // What seated players ask for, besides their turns.

  void undo(entt::entity player, bool redo);
  /// False if the message is malformed.
  bool request(entt::entity player, const GameMessage& request);

  // What the game asks for.

  /// As Simulation::edit. Throws a UsageError for a brush that is out of range.
  Outcome edit(const BrushRequest& request, entt::entity author) { return edit(request, author, nullptr); }
  void tell_all(const Chat& line);
  void announce(const std::string& text);
  /// To a player, or to all for `entt::null`.
  void send_event(entt::entity to, const GameMessage& event);

 private:
  struct Occupant {
    entt::entity player;
    Seat* seat;  ///< Null once it is vacated.
    Seat::Terms terms;
    PlayerHistory history;
    std::optional<RateLimit> edits{};
    std::optional<RateLimit> undos{};
  };

  std::shared_ptr<Occupant> occupant_of(entt::entity player) const;
  bool is_playing(const Occupant& occupant) const;
  void take_turns(Occupant& occupant);
  std::optional<BrushRequest> take_turn(entt::entity entity, const Turn& turn);
  Game::Veto command_edit(Occupant& occupant, const BrushRequest& request, bool was_aimed_here);
  /// `commander` is null unless it is the author's own command.
  Outcome edit(const BrushRequest& request, entt::entity author, Occupant* commander);

  SimulationState& state_;
  entt::registry& registry_;
  /// Shared with the calls that are acting for them, which a handler may outlast.
  std::map<entt::entity, std::shared_ptr<Occupant>> occupants_;
  Seat* waiting_ = nullptr;  ///< Only while the game starts.
  std::optional<PlayerRecord> spawn_;
};

/// A new player at a place or, without one, at the planet's spawn. With a height or no ground, they are flying.
PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place);

}  // namespace terrella
