#include "server/doorkeeper.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "game/rules.hpp"
#include "net/credentials.hpp"
#include "net/transport/address.hpp"
#include "net/transport/identity.hpp"

namespace terrella {

Game::Veto Doorkeeper::judge_versions(const Hello& hello) const {
  const auto differs = [](std::string_view what, int ours, int theirs) {
    return fmt::format("the server has {} version {} and you have {}; {}", what, ours, theirs,
                       ours > theirs ? "upgrade to join it" : "ask its operator to upgrade");
  };
  if (hello.protocol != protocol_version) return differs("protocol", protocol_version, hello.protocol);
  if (hello.game != rules_.name)
    return fmt::format("the server plays '{}', not '{}'", rules_.name, clipped(hello.game, 32));
  if (hello.rules != rules_.hash()) return fmt::format("the server plays another version of '{}'", rules_.name);
  return std::nullopt;
}

Game::Veto Doorkeeper::judge_password(const std::string& password, const std::string& address, double now) {
  if (options_.password.empty()) return std::nullopt;
  if (password.empty()) return "the server needs a password";
  if (!guessers_.has_token(address, now))
    return fmt::format("too many wrong passwords; try again in {} seconds", password_pause);
  if (secrets_match(password, options_.password)) return std::nullopt;
  guessers_.take(address, now);
  return "the password is wrong";
}

Game::Veto Doorkeeper::judge(const Hello& hello, const Caller& caller, double now) {
  if (Game::Veto veto = judge_versions(hello)) return veto;
  if (const auto invitation = records_.invitation(hello.name); invitation && !invitation->takes(hello.invitation)) {
    return hello.invitation.empty()
               ? fmt::format("the name '{}' is kept for someone; give the code of your invitation, or choose another",
                             hello.name)
               : "the invitation's code is wrong";
  }
  const Account account = records_.invited(records_.account(caller.key), hello.name);
  const bool is_invited = account.is_allowed || account.is_operator;
  if (account.is_banned || (!is_invited && records_.is_banned(caller.address)))
    return "you are banned from this server";
  if (Game::Veto veto = judge_password(hello.password, caller.address, now)) return veto;
  if (options_.allowed_only && !is_invited)
    return "the server is private; ask its operator to type: allow " + caller.key;
  if (Game::Veto fault = fault_in_name(hello.name)) return fault;
  // A player named "server" could fake its chat. A key that has the name from an older release keeps it.
  if (folded_name(hello.name) == "server" && folded_name(account.name) != "server")
    return fmt::format("the name '{}' is kept for the server itself; choose another", hello.name);
  if (const auto owner = records_.account_named(hello.name); owner && owner->key != caller.key)
    return fmt::format("the name '{}' belongs to another player's key; choose another", hello.name);
  if (account.is_operator) return std::nullopt;
  if (caller.others >= options_.max_players) return fmt::format("the server is full, with {} players", caller.others);
  if (caller.others_at_address >= options_.players_per_address && !is_loopback(caller.address))
    return fmt::format("the server takes at most {} players from one address", options_.players_per_address);
  // New accounts are limited by address, since each is kept for ever and reserves a name.
  if (account.name.empty() && !is_invited && !is_loopback(caller.address) && !newcomers_.take(caller.address, now))
    return "too many new players have come from your address; try again in ten minutes";
  return std::nullopt;
}

}  // namespace terrella
