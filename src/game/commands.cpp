#include "game/commands.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "net/credentials.hpp"

namespace terrella {
namespace {

std::size_t words_needed(const std::string& arguments) {
  const std::vector<std::string> words =
      absl::StrSplit(arguments.substr(0, arguments.find('[')), ' ', absl::SkipEmpty());
  return words.size();
}

std::string answer_command(SimulationState& state, const CommandLine& line, entt::entity by, bool is_operator) {
  if (line.words.empty() || line.words[0] == "help")
    return command_help(state.rules(), is_operator) + command_help("help", "", "lists the commands");
  std::vector<std::string_view> names = {"help"};
  for (const GameCommand& command : state.rules().commands) {
    const bool is_allowed = is_operator || command.is_for_everyone;
    if (is_allowed) names.emplace_back(command.name);
    if (command.name != line.words[0]) continue;
    if (!is_allowed) return "Only operators can use that command";
    if (line.words.size() <= words_needed(command.arguments))
      return fmt::format("usage: {} {}", command.name, command.arguments);
    return command.run(state.simulation(), by, {line.typed.begin() + 1, line.typed.end()});
  }
  throw unknown_command(line.words[0], names);
}

}  // namespace

CommandLine::CommandLine(std::string_view line) {
  const std::string spaced = absl::StrReplaceAll(std::string(line), {{"\u00a0", " "}, {"\u202f", " "}});
  for (const absl::string_view word : absl::StrSplit(spaced, absl::ByAnyChar(" \t\r\n"))) {
    if (trimmed(std::string(word)).empty()) continue;
    words.push_back(plain_line(typed.emplace_back(word)));
  }
  if (!words.empty()) words[0] = folded_name(words[0].substr(words[0].starts_with('/') ? 1 : 0));
}

std::string command_help(std::string_view name, std::string_view arguments, std::string_view summary) {
  return fmt::format("{:<{}} {}", fmt::format("{} {}", name, arguments), command_help_column, summary);
}

std::string command_help(const Rules& rules, bool for_operator) {
  std::string text;
  for (const GameCommand& command : rules.commands) {
    if (for_operator || command.is_for_everyone)
      text += command_help(command.name, command.arguments, command.summary) + "\n";
  }
  return text;
}

UsageError unknown_command(const std::string& name, std::span<const std::string_view> names) {
  return UsageError(
      fmt::format("unknown command '{}'; did you mean '{}'? 'help' lists them", name, nearest_choice(name, names)));
}

std::string run_game_command(SimulationState& state, const CommandLine& line, entt::entity by, bool is_operator) {
  try {
    return answer_command(state, line, by, is_operator);
  } catch (const Error& failure) {
    return printable(failure.what());
  }
}

}  // namespace terrella
