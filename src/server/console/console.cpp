// Finds the command that a line names, and has those for talk and time.

#include "server/console/console.hpp"

#include <absl/strings/str_join.h>

#include "base/text.hpp"
#include "net/credentials.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

using Audience = BuiltInCommand::Audience;

bool has_map(const CommandCall& call) { return call.by != entt::null && call.state.avatar(call.by).abilities().map; }

bool is_offered(const BuiltInCommand& command, bool is_operator, bool with_map) {
  return command.audience == Audience::map_holders ? with_map : is_operator || command.audience == Audience::everyone;
}

std::vector<BuiltInCommand> built_in_commands(const Rules& rules, bool has_server);

std::string help(const CommandCall& call) {
  std::string text = command_help(call.state.rules(), call.is_operator);
  for (const BuiltInCommand& command : built_in_commands(call.state.rules(), call.server != nullptr)) {
    if (is_offered(command, call.is_operator, has_map(call)))
      text += command_help(command.name, command.arguments, command.summary) + "\n";
  }
  if (!call.is_operator) return text.substr(0, text.size() - 1);
  return text + (call.server != nullptr ? "A PLAYER is a name, or a key's fingerprint. " : "") +
         "A PLACE is 16.1 S 110.2 E, LAT,LON[,HEIGHT], spawn, a marker, a region or a player.";
}

// Only operators are told where people are, and where from.
std::string list(const CommandCall& call) {
  std::vector<std::string> lines;
  if (call.server == nullptr) lines.push_back(call.name_of(call.by));
  for (const Guest* guest : call.server != nullptr ? call.server->lobby().guests() : std::vector<Guest*>()) {
    std::string& line = lines.emplace_back(guest->name);
    if (call.records.account(guest->key).is_operator) line += " (operator)";
    if (!call.is_operator) continue;
    const entt::entity player = call.find_player(guest->key);
    line += fmt::format("  {}  {:.0f} ms  from {}  key {}",
                        player != entt::null ? "at " + place_text(call, call.position_of(player)) : "joining",
                        call.server->transport().round_trip(guest->link) * 1000, guest->address, guest->key);
  }
  const Fleet* fleet = call.server != nullptr ? call.server->fleet() : nullptr;
  for (const auto& [person, server] : fleet != nullptr ? fleet->peers().people() : std::vector<Peers::Whereabouts>()) {
    const Account account = call.records.account_named(person->name).value_or(Account());
    // One who has just been handed over may be in both lists.
    if (call.server->lobby().guest_with(account.key) != nullptr) continue;
    std::string& line = lines.emplace_back(person->name + (account.is_operator ? " (operator)" : ""));
    if (call.is_operator)
      line += fmt::format("  at {}  on {}  key {}", place_text(call, person->position), server->address, account.key);
  }
  lines.insert(lines.begin(), fmt::format("{} player{}", lines.size(), lines.size() == 1 ? "" : "s"));
  return absl::StrJoin(lines, "\n");
}

std::string message(const CommandCall& call) {
  const std::string text = printable(call.typed(2));
  const Chat line = {(call.by != entt::null ? call.name_of(call.by) : "server") + " to you", text};
  if (const auto absentee = call.find_elsewhere(call.line.words[1])) {
    call.server->fleet()->post(WhisperLetter{absentee->account.key, line});
    return fmt::format("to {}: {}", absentee->account.name, text);
  }
  const entt::entity to = call.player_in(call.line.words[1]);
  if (Seat* seat = call.state.authority().seat_of(to)) seat->hear(line);
  return fmt::format("to {}: {}", call.name_of(to), text);
}

std::string say(const CommandCall& call) {
  call.state.simulation().announce(call.typed(1));
  return "said";
}

std::string set_time(const CommandCall& call) {
  const double hour = require_number("the hour", call.line.words[1]);
  call.state.simulation().set_time(
      call.by != entt::null ? call.position_of(call.by) : call.state.authority().spawn().position, hour);
  return "it is " + clock_text(hour);
}

std::string set_rules(const CommandCall& call) {
  const NatureRules rules = parse_rules(std::span(call.line.words).subspan(1), call.state.world().rules());
  if (call.line.words.size() > 1) call.state.world().set_rules(rules);
  return fmt::format("flow={} falling={}", rules.flow ? "on" : "off", rules.falling ? "on" : "off");
}

std::string save(const CommandCall& call) {
  call.server != nullptr ? call.server->lobby().remember_players() : call.state.authority().remember(call.by);
  call.state.world().save();
  return call.state.world().info().is_saved ? "saved" : "this planet has no file to be saved in";
}

// Without those whose names the game has taken.
std::vector<BuiltInCommand> built_in_commands(const Rules& rules, bool has_server) {
  std::vector<BuiltInCommand> commands = {
      {"help", "", "lists the commands", 0, 0, help, Audience::everyone},
      {"list", "", "shows who is here", 0, 0, list, Audience::everyone},
      {"msg", "PLAYER TEXT", "tells one player", 2, SIZE_MAX, message, Audience::everyone},
      {"say", "TEXT", "tells everyone", 1, SIZE_MAX, say},
      {"time", "HOUR", "sets the time of day where you are, or at the spawn", 1, 1, set_time},
      {"rules", "[flow=on] [falling=on]", "shows them, or turns each on or off", 0, 2, set_rules},
      {"save", "", "waits until all is on the disk", 0, 0, save}};
  std::ranges::move(place_commands(), std::back_inserter(commands));
  if (has_server) std::ranges::move(server_commands(), std::back_inserter(commands));
  std::erase_if(commands, [&rules](const BuiltInCommand& command) {
    return std::ranges::count(rules.commands, command.name, &GameCommand::name) != 0;
  });
  return commands;
}

std::string answer(const CommandCall& call) {
  const std::vector<std::string>& words = call.line.words;
  if (words.empty() || words[0].starts_with('#')) return {};
  if (words[0].empty()) return help(call);
  const Rules& rules = call.state.rules();
  if (std::ranges::count(rules.commands, words[0], &GameCommand::name) != 0)
    return run_game_command(call.state, call.line, call.by, call.is_operator);

  const std::vector<BuiltInCommand> commands = built_in_commands(rules, call.server != nullptr);
  const auto command = std::ranges::find(commands, words[0], &BuiltInCommand::name);
  if (command == commands.end()) {
    if (std::ranges::count(server_commands(), words[0], &BuiltInCommand::name) != 0)
      return fmt::format("'{}' is for a world that is being hosted", words[0]);
    const std::vector<std::string> names =
        command_names(rules, call.server != nullptr, call.is_operator, has_map(call));
    throw unknown_command(words[0], std::vector<std::string_view>(names.begin(), names.end()));
  }
  if (!is_offered(*command, call.is_operator, has_map(call)))
    return command->audience == Audience::operators ? "Only operators can use that command"
                                                    : "Only a player who has a map can use that command";
  if (words.size() <= command->least || words.size() - 1 > command->most)
    throw UsageError(fmt::format("usage: {} {}", command->name, command->arguments));
  return command->run(call);
}

}  // namespace

std::string CommandCall::typed(std::size_t first, std::size_t end) const {
  return absl::StrJoin(std::span(line.typed).first(std::min(end, line.typed.size())).subspan(first), " ");
}

entt::entity CommandCall::typist() const {
  if (by == entt::null) throw UsageError("at the console, name a player first");
  return by;
}

entt::entity CommandCall::find_player(const std::string& word) const {
  const std::string folded = folded_name(word);
  if (server == nullptr) return folded_name(name_of(by)) == folded ? by : entt::null;
  for (const Guest* guest : server->lobby().guests()) {
    if ((guest->key == folded || folded_name(guest->name) == folded) && guest->seat &&
        state.registry().valid(guest->seat->player()))
      return guest->seat->player();
  }
  return entt::null;
}

entt::entity CommandCall::player_in(const std::string& word) const {
  const entt::entity player = find_player(word);
  if (player == entt::null) throw UsageError(fmt::format("'{}' is not here", word));
  return player;
}

std::optional<CommandCall::Absentee> CommandCall::find_elsewhere(const std::string& word) const {
  const Fleet* fleet = server != nullptr ? server->fleet() : nullptr;
  if (fleet == nullptr || find_player(word) != entt::null) return std::nullopt;
  const Account account = records.account_named(word).value_or(records.account(folded_name(word)));
  for (const Peers::Peer& peer : fleet->peers().all()) {
    const auto found = std::ranges::find(peer.status.people, account.name, &ServerStatus::Person::name);
    if (found != peer.status.people.end()) return Absentee{account, found->position};
  }
  return std::nullopt;
}

std::string CommandCall::name_of(entt::entity player) const {
  const auto* who = state.registry().try_get<Player>(player);
  return who != nullptr ? who->name : "";
}

std::string run_command(const CommandCall& call) {
  try {
    return answer(call);
  } catch (const Error& failure) {
    return printable(failure.what());
  }
}

std::vector<std::string> command_names(const Rules& rules, bool has_server, bool is_operator, bool with_map) {
  std::vector<std::string> names;
  for (const GameCommand& command : rules.commands) {
    if (is_operator || command.is_for_everyone) names.push_back(command.name);
  }
  for (const BuiltInCommand& command : built_in_commands(rules, has_server)) {
    if (is_offered(command, is_operator, with_map)) names.emplace_back(command.name);
  }
  std::ranges::sort(names);
  return names;
}

bool is_private_message(const CommandLine& line) { return !line.words.empty() && line.words[0] == "msg"; }

std::string place_text(const CommandCall& call, const Vec3& point) {
  const auto [latitude, longitude] = lat_lon_of(point);
  return fmt::format("{:.5f},{:.5f},{:.1f}", latitude, longitude,
                     glm::length(point) - call.state.world().planet().radius);
}

}  // namespace terrella
