#pragma once

#include <terrella/game/game.hpp>

namespace terrella {

struct JoinOptions {
  std::string server = "127.0.0.1";  ///< HOST[:PORT].
  std::string name{};                ///< Up to 24 characters, with no spaces. By default, the user's login name.
  std::string password{};
  /// A server's key is pinned on first use, and a changed one is refused, unless this is its fingerprint.
  std::string accept_key{};
  /// Holds the player's keys and the pinned servers. By default, the user's data folder.
  std::filesystem::path folder{};
  /// The code that a host was given on naming this player before they had joined. It is needed only once.
  std::string invitation{};
};

/// How a client's chunks compared with the server's.
struct TerrainComparison {
  std::uint64_t compared = 0;
  std::uint64_t mismatched = 0;  ///< With any that were found wrong, and put right, earlier in the game.
};

/// A player on a server, with no window: for bots and tests. It predicts as the windowed client does. Use it from one
/// thread at a time.
class Connection {
 public:
  enum class Status : std::uint8_t { joining, playing, ended };

  /// Starts to join. Throws a UsageError for a bad name or address, and an Error if the host or a key cannot be found.
  Connection(const Game& game, const JoinOptions& options);
  Connection(Connection&& other) noexcept;
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  /// Receives, runs the ticks that are due after so many seconds, and sends. It never waits. `before_tick` may set the
  /// Input and the Toolbox of Simulation::local_player.
  void update(double seconds, const std::function<void(Simulation&)>& before_tick = {});
  Status status() const;
  /// Why it ended, in words for the player.
  const std::string& problem() const;
  /// A mirror of the server's. Throws a UsageError unless the status has been `playing`.
  Simulation& simulation();

  /// Chat, or a console command after a slash.
  void say(const std::string& text);
  /// Up to 200 of the lines that have been heard since the last call, each after "NAME: " if a player said it.
  std::vector<std::string> take_chat();

  /// Checks the chunks that the client holds, and those around its player, against the server's. Keep the player still,
  /// and call this between updates until it gives the result; a call after that starts again.
  std::optional<TerrainComparison> compare_terrain();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace terrella
