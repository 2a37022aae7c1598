#include "server/server_records.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "net/credentials.hpp"
#include "net/transport/identity.hpp"

namespace terrella {
namespace {

std::string digest_of_code(std::string_view code) {
  const std::string plain = absl::StrReplaceAll(folded_name(plain_line(code)), {{"-", ""}, {" ", ""}});
  return sha256(Bytes(plain.begin(), plain.end()));
}

}  // namespace

std::string Invitation::renew() {
  const std::string digits = random_hex(20);
  digest = digest_of_code(digits);
  return absl::StrJoin(absl::StrSplit(digits, absl::ByLength(5)), "-");
}

bool Invitation::takes(std::string_view code) const { return secrets_match(digest_of_code(code), digest); }

ServerRecords::ServerRecords(NoteLayer& notes) : notes_(notes) {
  for (const auto& [name, text] : notes.load()) read_note(name, text);
}

void ServerRecords::read_note(const std::string& name, const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  const std::string subject = name.substr(name.find('/') + 1);
  const auto has = [&words](char flag) { return words.at(1).find(flag) != std::string::npos; };
  if (text.empty()) {
    if (name.starts_with("invitation/")) invitations_.erase(subject);
  } else if (name.starts_with("invitation/")) {
    invitations_[subject] = {words.at(0), has('a'), has('o')};
  } else if (name.starts_with("account/")) {
    index({subject, words.at(0), has('a'), has('o'), has('b'), words.at(2)});
  } else if (name == "sun") {
    sun_longitude_ = parse_number(text);
  }
}

void ServerRecords::index(const Account& account) {
  const Account was = std::exchange(accounts_[account.key], account);
  keys_by_name_.erase(folded_name(was.name));
  banned_addresses_.extract(was.banned_address);
  if (!account.name.empty()) keys_by_name_[folded_name(account.name)] = account.key;
  if (!account.banned_address.empty()) banned_addresses_.insert(account.banned_address);
}

Account ServerRecords::account(const std::string& key) const {
  const auto found = accounts_.find(key);
  return found != accounts_.end() ? found->second : Account{key};
}

std::optional<Account> ServerRecords::account_named(std::string_view name) const {
  const auto found = keys_by_name_.find(folded_name(name));
  return found != keys_by_name_.end() ? std::optional(account(found->second)) : std::nullopt;
}

void ServerRecords::store(const Account& account) {
  // In a fleet, writing it again might undo what another server has just changed.
  if (const auto known = accounts_.find(account.key); known != accounts_.end() && known->second == account) return;
  index(account);
  notes_.put("account/" + account.key,
             fmt::format("{} {}{}{} {}", account.name, account.is_allowed ? "a" : "", account.is_operator ? "o" : "",
                         account.is_banned ? "b" : "", account.banned_address));
}

std::optional<Invitation> ServerRecords::invitation(std::string_view name) const {
  const auto found = invitations_.find(folded_name(name));
  return found != invitations_.end() ? std::optional(found->second) : std::nullopt;
}

void ServerRecords::invite(std::string_view name, const std::optional<Invitation>& invitation) {
  const std::string folded = folded_name(name);
  if (invitations_.erase(folded) != 0) notes_.put("invitation/" + folded, "");
  if (!invitation) return;
  invitations_[folded] = *invitation;
  notes_.put("invitation/" + folded, fmt::format("{} {}{}", invitation->digest, invitation->is_allowed ? "a" : "",
                                                 invitation->is_operator ? "o" : ""));
}

Account ServerRecords::invited(Account account, std::string_view name) const {
  const Invitation terms = invitation(name).value_or(Invitation());
  account.is_allowed = account.is_allowed || terms.is_allowed;
  account.is_operator = account.is_operator || terms.is_operator;
  return account;
}

std::optional<std::string> ServerRecords::region_at(const Sphere& sphere) const {
  for (const auto& [name, region] : regions()) {
    if (region.touches(sphere)) return name;
  }
  return std::nullopt;
}

void ServerRecords::store_sun(double longitude) {
  if (std::exchange(sun_longitude_, std::round(longitude)) != std::round(longitude))
    notes_.put("sun", fmt::format("{:.0f}", longitude));
}

}  // namespace terrella
