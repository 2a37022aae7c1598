#pragma once

#include <absl/container/btree_map.h>

#include "base/rate_limit.hpp"
#include "game/entities/routes.hpp"
#include "game/game_nature.hpp"
#include "game/mailroom.hpp"
#include "game/map/markers.hpp"
#include "game/map/site_survey.hpp"
#include "game/player_history.hpp"
#include "game/saving/saved_game.hpp"
#include "game/seat.hpp"

namespace terrella {

struct PieceCells;

/// Decides a game. It runs the ticks, and takes commands from seats: none in a bare Simulation, one in single player,
/// and one for each guest on a server. Used from one thread. authority_edits.cpp has all that changes the terrain, and
/// authority_map.cpp what is kept for each person: their markers and their choice of tool.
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

  SavedGame& saved() { return saved_; }
  Routes& routes() { return routes_; }
  GameNature& nature() { return nature_; }
  Mailroom& mailroom() { return mailroom_; }

  /// Runs Game::on_start. What that says to everyone reaches `waiting`, who has no player yet.
  void start(Seat* waiting = nullptr);
  /// Runs each system once. Time passes even if one throws.
  void tick();
  /// The game's one clock, in seconds since its first tick.
  double now() const { return double(state_.ticks()) * tick_seconds; }
  /// The system "movement": each seat takes its turns, and then each other entity that has an Input.
  void take_turns();

  /// While there is a reason, players only move: every change is refused with it, and no other system runs.
  std::string pause_reason;
  /// Why nothing in a sphere can be changed just now, if so.
  Game::Veto hindrance_in(const Sphere& sphere) const;

  /// From then on, the built-in systems use its threads too. It must outlive this.
  void share_work_with(JobPool& crew) { crew_ = &crew; }

  /// With more seats than this, each takes several ticks' turns together, in the tick in which it is sent an update.
  /// That finds its land and its state in the processor's caches.
  static constexpr std::size_t most_seats_in_step = 100;
  /// Each player has their own phase, which spreads the work over the ticks.
  static bool is_update_due(entt::entity player, std::uint64_t ticks) {
    return (ticks + entt::to_entity(player)) % ticks_per_update == 0;
  }

  // Players.

  /// Where a new player starts.
  const PlayerRecord& spawn();
  /// A player whom the game has yet to hear of, by `welcome`. Their saved components are kept under `key`.
  entt::entity create_player(const std::string& name, const PlayerRecord& record, const std::string& key);
  void welcome(entt::entity player, const std::string& key);
  /// The one of those still there who was added first, or null.
  entt::entity first_computer_player();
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
  void use_clipboard(entt::entity player, const ClipboardUse& use);
  /// False if the message is malformed.
  bool request(entt::entity player, const GameMessage& request);
  /// It does nothing for one who has no map.
  void show_map(entt::entity player, const MapQuery& query);
  /// Null for one who has no seat, or no map.
  Markers* markers_of(entt::entity player);
  KeptTools kept_tools(entt::entity player);
  void keep_tools(entt::entity player, const KeptTools& tools);

  // What the game asks for.

  /// As Simulation::edit. Throws a UsageError for a brush that is out of range.
  Outcome edit(const BrushRequest& request, entt::entity author) { return edit(request, author, nullptr); }
  void tell_all(const Chat& line);
  /// The same, but not to the rest of a fleet.
  void tell_those_here(const Chat& line);
  void announce(const std::string& text);
  /// To a player, or to all for `entt::null`.
  void send_event(entt::entity to, const GameMessage& event);
  /// A sound goes to those who are near it.
  void send_cue(entt::entity to, const Cue& cue);

  // In a fleet.
  std::function<void(const Chat&)> tell_elsewhere;
  std::vector<NamedPlace> players_elsewhere;

 private:
  struct Occupant {
    entt::entity player;
    Seat* seat;  ///< Null once it is vacated.
    Seat::Terms terms;
    PlayerHistory history;
    std::optional<RateLimit> edits{};
    std::optional<RateLimit> undos{};
    int ticks_at_work = 0;  ///< For which they have held a tool since it last did anything.
    std::shared_ptr<const PieceCells> clipboard{};
    std::optional<Vec3> left_at{};  ///< By their last turn.
    Vec3 last_push{};               ///< From there, by the game.
    std::vector<Turn> turns{};      ///< Taken from the seat, and not yet acted on.
    std::uint64_t turns_until = 0;  ///< The tick.
    int ticks_of_turns = 0;
    std::unique_ptr<Markers> markers{};
    // What their machine has been told.
    std::vector<NamedPlace> markers_shown{};
    std::uint64_t survey_shown = 0;

    bool take_undo(double now) { return !undos || undos->take(now); }
  };

  std::shared_ptr<Occupant> occupant_of(entt::entity player) const;
  bool is_playing(const Occupant& occupant) const;
  void take_turns(Occupant& occupant);
  void fetch_turns(Occupant& occupant);
  void foresee_strides(std::span<const std::shared_ptr<Occupant>> seated, JobPool& crew);
  void notice_push(Occupant& occupant);
  void move_the_unsteered();
  void use(entt::entity player, entt::entity seen);
  std::optional<BrushRequest> take_turn(entt::entity entity, const Turn& turn);
  Game::Veto command_edit(Occupant& occupant, const BrushRequest& request, bool was_aimed_here);
  /// `commander` is null unless it is the author's own command.
  Outcome edit(const BrushRequest& request, entt::entity author, Occupant* commander);
  /// Asks the game, makes the edit, and tells the game. `as_brush` is whether the brush gives just these writes.
  Outcome carry_out(Edit edit, const BrushRequest& request, bool as_brush, entt::entity author, Occupant* commander);
  Game::Veto paste(Occupant& occupant, const Brush& at, double heading);

  SimulationState& state_;
  entt::registry& registry_;
  /// Shared with the calls that are acting for them, which a handler may outlast.
  absl::btree_map<entt::entity, std::shared_ptr<Occupant>> occupants_;
  JobPool* crew_ = nullptr;
  Seat* waiting_ = nullptr;  ///< Only while the game starts.
  std::optional<PlayerRecord> spawn_;
  SavedGame saved_;
  Routes routes_;
  Mailroom mailroom_;
  SiteSurvey survey_;
  GameNature nature_{state_};
  std::deque<entt::entity> computer_players_;
};

bool is_on_maps(const entt::registry& registry, entt::entity player);

/// A new player at a place or, without one, at the planet's spawn. With a height or no ground, they are flying.
PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place);

}  // namespace terrella
