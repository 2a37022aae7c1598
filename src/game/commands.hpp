#pragma once

#include "game/simulation_state.hpp"

namespace terrella {

/// A line that someone has typed as a command, with or without its slash.
struct CommandLine {
  explicit CommandLine(std::string_view line);

  std::vector<std::string> typed;  ///< For free text.
  std::vector<std::string> words;  ///< The same, made plain. The first is in lower case.
};

/// In a list of commands, the width that is kept for each one's name and arguments.
inline constexpr std::size_t command_help_column = 28;

/// One line of a list of commands.
std::string command_help(std::string_view name, std::string_view arguments, std::string_view summary);
/// Of a game's own commands.
std::string command_help(const Rules& rules, bool for_operator);
/// Names the nearest of some.
UsageError unknown_command(const std::string& name, std::span<const std::string_view> names);

/// Runs a game's own command, or lists them for `help`. Returns the answer, which may be a complaint.
std::string run_game_command(SimulationState& state, const CommandLine& line, entt::entity by, bool is_operator);

}  // namespace terrella
