// Commands for running a server, and for who may do what on it.

#include <ctime>

#include "base/text.hpp"
#include "net/credentials.hpp"
#include "server/console/console.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

const std::string& label_of(const Account& account) { return account.name.empty() ? account.key : account.name; }

std::optional<Account> find_account(const CommandCall& call) {
  const std::string& word = call.line.words[1];
  return is_fingerprint(folded_name(word)) ? call.records.account(folded_name(word)) : call.records.account_named(word);
}

Account account_in(const CommandCall& call) {
  if (const std::optional<Account> account = find_account(call)) return *account;
  throw UsageError(
      fmt::format("nobody called '{}' has joined; name one who has, or give a key's fingerprint", call.line.words[1]));
}

std::string stats(const CommandCall& call) {
  return fmt::format("{} players, {} edits, {} chunks loaded; {}", call.server->lobby().guests().size(),
                     call.state.world().edit_count(), call.state.terrain().loaded().size(),
                     call.server->figures().text());
}

std::string kick(const CommandCall& call) {
  const Account account = account_in(call);
  const std::string reason = call.line.words.size() > 2 ? "you were kicked: " + call.typed(2) : "you were kicked";
  if (Guest* guest = call.server->lobby().guest_with(account.key)) {
    call.server->lobby().dismiss(*guest, reason);
  } else if (call.find_elsewhere(account.key)) {
    call.server->fleet()->post(KickLetter{account.key, reason});
  } else {
    throw UsageError(fmt::format("'{}' is not here", call.line.words[1]));
  }
  return "kicked " + account.name;
}

std::string ban(const CommandCall& call) {
  const Account account = account_in(call);
  call.server->lobby().ban(account);
  return "banned " + label_of(account);
}

std::string set_flag(const CommandCall& call, bool Account::* flag, bool on, const char* now) {
  Account account = account_in(call);
  account.*flag = on;
  if (!account.is_banned) account.banned_address.clear();
  call.records.store(account);
  if (const Guest* guest = call.server->lobby().guest_with(account.key)) call.server->lobby().grant_abilities(*guest);
  return label_of(account) + " " + now;
}

// Anyone could join under a name that no key has yet, so what is granted to such a name waits for a code.
std::string grant(const CommandCall& call, bool Account::* flag, bool Invitation::* promise, bool on, const char* now) {
  const std::string& name = call.line.words[1];
  if (find_account(call) || (!on && !call.records.invitation(name))) return set_flag(call, flag, on, now);
  if (const auto fault = fault_in_name(name)) throw UsageError(*fault);
  Invitation invitation = call.records.invitation(name).value_or(Invitation());
  invitation.*promise = on;
  const std::string code = on ? invitation.renew() : "";
  call.records.invite(name, invitation.is_allowed || invitation.is_operator ? std::optional(invitation) : std::nullopt);
  if (!on) return fmt::format("{} {}", name, now);
  return fmt::format(
      "{0} {1} once they join. The name is kept for them, and they claim it with:\n"
      "--name {0} --invitation {2}",
      name, now, code);
}

std::string roll_back(const CommandCall& call) {
  const std::vector<std::string>& words = call.line.words;
  const Account account = account_in(call);
  const std::int64_t since =
      words.size() > 2
          ? std::time(nullptr) - 60 * std::int64_t{require_integer("the minutes", words[2], 1, 100'000'000)}
          : 0;
  return call.server->rollbacks().add(account.key, since);
}

std::string stop(const CommandCall& call) {
  call.server->is_stopping = true;
  return "stopping";
}

}  // namespace

std::vector<BuiltInCommand> server_commands() {
  const auto allowing = [](bool on, const char* now) {
    return [=](const CommandCall& call) { return grant(call, &Account::is_allowed, &Invitation::is_allowed, on, now); };
  };
  const auto promoting = [](bool on, const char* now) {
    return
        [=](const CommandCall& call) { return grant(call, &Account::is_operator, &Invitation::is_operator, on, now); };
  };
  return {
      {"stats", "", "shows tick times and traffic", 0, 0, stats},
      {"kick", "PLAYER [REASON]", "sends a player away", 1, SIZE_MAX, kick},
      {"ban", "PLAYER", "keeps a key out, and the address that it is playing from", 1, 1, ban},
      {"unban", "PLAYER", "lifts a ban", 1, 1,
       [](const CommandCall& call) { return set_flag(call, &Account::is_banned, false, "is not banned"); }},
      {"allow", "PLAYER", "lets a player into a private server", 1, 1, allowing(true, "is allowed")},
      {"disallow", "PLAYER", "takes that back", 1, 1, allowing(false, "is not allowed")},
      {"operator", "PLAYER", "lets a player use every command", 1, 1, promoting(true, "is an operator")},
      {"demote", "PLAYER", "takes that back", 1, 1, promoting(false, "is not an operator")},
      {"rollback", "PLAYER [MINUTES]", "takes back a player's edits, or their latest", 1, 2, roll_back},
      {"stop", "", "saves and exits", 0, 0, stop},
  };
}

}  // namespace terrella
