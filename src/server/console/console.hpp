#pragma once

#include "game/commands.hpp"
#include "server/server_records.hpp"

namespace terrella {

class ServerState;

/// A command, with who has typed it and where: at a server's console, in its chat, or in single player.
struct CommandCall {
  SimulationState& state;
  ServerRecords& records;
  ServerState* server;  ///< Null in single player.
  entt::entity by;      ///< `entt::null` at the console.
  bool is_operator;
  CommandLine line;

  /// The words from one on, and before another, as they were typed.
  std::string typed(std::size_t first, std::size_t end = SIZE_MAX) const;
  /// The player who has typed it. Throws a UsageError at the console.
  entt::entity typist() const;
  /// Of one who is playing, by name or fingerprint, or else `entt::null`.
  entt::entity find_player(const std::string& word) const;
  /// The same, but throws a UsageError.
  entt::entity player_in(const std::string& word) const;
  /// One who is playing on another server of the fleet, found in the same way.
  struct Absentee {
    Account account;
    Vec3 position;
  };
  std::optional<Absentee> find_elsewhere(const std::string& word) const;
  std::string name_of(entt::entity player) const;
  Vec3 position_of(entt::entity player) const { return state.avatar(player).motion().pose.position; }
};

/// One that every game has.
struct BuiltInCommand {
  enum class Audience : std::uint8_t { operators, everyone, map_holders };

  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  // How many words may follow its name.
  std::size_t least;
  std::size_t most;
  std::function<std::string(const CommandCall&)> run;
  Audience audience = Audience::operators;
};

/// Those for places, and those that need a server. The rest are in console.cpp.
std::vector<BuiltInCommand> place_commands();
std::vector<BuiltInCommand> server_commands();

/// Returns the answer, which may be a complaint.
std::string run_command(const CommandCall& call);

/// Of all that someone may type, in order.
std::vector<std::string> command_names(const Rules& rules, bool has_server, bool is_operator, bool with_map);
bool is_private_message(const CommandLine& line);

/// One who arrives with nothing under them is left flying, so that they do not fall.
void move_player(SimulationState& state, entt::entity player, const Vec3& point, bool flies);

/// LAT,LON,HEIGHT, which can be typed back.
std::string place_text(const CommandCall& call, const Vec3& point);

}  // namespace terrella
