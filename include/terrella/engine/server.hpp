#pragma once

#include <terrella/game/game.hpp>

namespace terrella {

class ServerState;

/// UDP.
inline constexpr std::uint16_t default_port = 29170;

struct ServerOptions {
  std::string address = "127.0.0.1";  ///< IPv4. "0.0.0.0" lets other machines in.
  std::uint16_t port = default_port;  ///< 0 picks a free one.
  std::string password{};             ///< None if empty.
  std::string greeting{};             ///< Shown to each player who joins.
  bool allowed_only = false;          ///< Admits only those whom the `allow` or `operator` command has named.
  int max_players = 256;              ///< Up to 4000.
  int players_per_address = 16;       ///< Not applied to this machine's own.
  double max_brush = 8;               ///< What each player's Abilities start with, in cells.
  double edits_per_second = 40;       ///< For each player. A held button makes 30.
  double kilobytes_per_second = 256;  ///< Of terrain, for each player.
  /// Made if it is missing. By default, `server.key` in the user's data folder.
  std::filesystem::path key_file{};
  /// Hears a line for each join, refusal, chat message and the like.
  std::function<void(const std::string&)> log{};
  bool travel = false;  ///< Whether every player starts with Abilities::travel, and not only operators.
  /// HOST[:PORT], where players reach this server of a fleet. By default, where it listens.
  std::string advertise{};
  /// [ADDRESS:]PORT, TCP, on which to serve `/metrics` and `/health`; by default, on 127.0.0.1. None if empty.
  std::string metrics{};
};

/// Decides a game for players who connect to it. Use it from one thread at a time.
class Server {
 public:
  /// It copies the game; the world must outlive it. Throws a UsageError for an option that is out of range, and an
  /// Error if it cannot listen. It joins the fleet of a world in PostgreSQL that was opened with Access::share.
  Server(const Game& game, World& world, const ServerOptions& options = {});
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Tells the players, and notes in the world where they are.
  ~Server();

  std::uint16_t port() const;
  /// Of the server's key, which clients pin.
  std::string fingerprint() const;
  Simulation& simulation();

  /// Receives, runs the systems once, sends, and lets the world save. It never waits. It throws an Error once a server
  /// has lost its place in a fleet: destroy it, open the world again, and make another.
  void tick();
  /// Ticks in real time until the `stop` command, or until `keep_going`, which is asked before each tick, gives false.
  /// Then it hands its players to the rest of any fleet, saves, and throws an Error if that fails.
  void run(const std::function<bool()>& keep_going = {});

  /// Runs a console command, and returns its answer, which may be a complaint. "help" lists them.
  std::string command(const std::string& line);

 private:
  friend class ServerState;
  std::unique_ptr<ServerState> state_;
};

}  // namespace terrella
