#pragma once

#include "generate/planet_record.hpp"
#include "server/doorkeeper.hpp"
#include "server/guest.hpp"
#include "server/tick_figures.hpp"
#include "world/rollback.hpp"

namespace terrella {

/// What lies behind a Server. server_state.cpp runs its ticks, server_inbox.cpp acts on what guests send,
/// server_outbox.cpp sends to them, and console.cpp acts on what operators type.
class ServerState final : Transport::Listener, Audience {
 public:
  /// In seconds: how long a guest may take to say hello, and then to get any further.
  static constexpr double greeting_patience = 10;
  static constexpr double playing_patience = 30;

  ServerState(const Rules& rules, World& world, ServerOptions options);
  ServerState(const ServerState&) = delete;
  ServerState& operator=(const ServerState&) = delete;
  ~ServerState() override;

  void tick();
  /// Sends every guest away, and waits a moment for them to hear why.
  void close();

  Simulation& simulation() { return *simulation_; }
  SimulationState& state() { return SimulationState::of(*simulation_); }
  ServerRecords& records() { return records_; }
  const Identity& identity() const { return identity_; }
  const Transport& transport() const { return transport_; }
  const TickFigures& figures() const { return figures_; }
  /// Those who have been let in, in order of name.
  std::vector<Guest*> guests();
  Guest* guest_with(const std::string& key);

  void dismiss(Guest& guest, const std::string& reason);
  void announce(const std::string& text) override;
  /// Notes in the world where every player is, and the time of day.
  void remember_players();
  /// Returns an answer for the operator. A long one goes on in the ticks that follow.
  std::string roll_back(const std::string& author, std::int64_t since);
  void log(const std::string& line) const;

  bool is_stopping = false;

 private:
  double now() const { return double(ticks_) * tick_seconds; }
  void send(const Guest& guest, const ServerMessage& message, Channel channel = Channel::events);
  void send_to_players(const ServerMessage& message);
  /// Runs some work for a guest. If it meets a damaged chunk, or a handler throws an Error, that guest is told and the
  /// others play on.
  void guarded(Guest& guest, const std::function<void()>& work);
  void remove(Guest& guest, std::string_view why);
  void drop(Guest& guest, Parting parting);
  void remember(const Guest& guest);
  void move(Guest& guest);
  std::string rollback_report(const Rollback& rollback) const;
  void continue_rollback();
  void answer_queries();
  void attend(Guest& guest);
  void update(Guest& guest, Seat& seat);

  void linked(LinkId link, const std::string& fingerprint) override;
  void received(LinkId link, Channel channel, std::span<const std::uint8_t> bytes) override;
  void parted(LinkId link, const std::string& address, Parting parting, bool by_peer) override;
  // Each of these is false for a message that is out of place.
  bool take(Guest& guest, const Hello& hello);
  bool take(Guest& guest, const Fetch& fetch) const;
  bool take(Guest& guest, const Ready& ready);
  bool take(Guest& guest, const Inputs& inputs) const;
  bool take(Guest& guest, const Say& say);
  bool take(Guest& guest, const Undo& undo) const;
  static bool take(Guest& guest, const ChunkQuery& query);
  bool take(Guest& guest, const GameMessage& request);

  void send_event(entt::entity to, const GameMessage& event) override;
  void kick(entt::entity player, const std::string& reason) override;
  void move_remote_players() override;
  Game::Veto veto_edit(entt::entity author, const Brush& brush) override;
  Game::Veto spare_protected(entt::entity author, Edit& edit) override;
  Game::Veto protection_of(const Sphere& sphere, entt::entity from);

  ServerOptions options_;
  Identity identity_;
  Transport transport_;
  JobPool jobs_;
  std::unique_ptr<Simulation> simulation_;
  ServerRecords records_;
  Doorkeeper doorkeeper_;
  TerrainSource source_;
  PlanetRecord planet_;
  Welcome welcome_;
  EntitySnapshot snapshot_;
  std::map<LinkId, Guest> guests_;
  std::vector<std::unique_ptr<Seat>>
      retired_seats_;  ///< Kept for the tick, since a handler may remove whoever called it.
  std::deque<std::unique_ptr<Rollback>> rollbacks_;
  const Guest* editing_ = nullptr;
  LinkId last_answered_{};
  std::uint64_t ticks_ = 0;
  TickFigures figures_;
  RateLimit strangers_logged_{1, 20};
  RateLimit faults_logged_{1.0 / 60, 1};
  // The last of each that was logged.
  std::string last_fault_;
  std::string save_problem_;
};

/// As Server::command. `by` is the operator who typed it in the game, if any.
std::string run_command(ServerState& server, std::string_view line, Guest* by);

/// Throws a UsageError that names the first option out of range.
void validate(const ServerOptions& options);

}  // namespace terrella
