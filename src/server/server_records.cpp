#include "server/server_records.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "net/credentials.hpp"

namespace terrella {

ServerRecords::ServerRecords(NoteLayer& notes) : notes_(notes) {
  for (const auto& [name, text] : notes.load()) read_note(name, text);
}

void ServerRecords::read_note(const std::string& name, const std::string& text) {
  const std::vector<std::string> words = absl::StrSplit(text, ' ');
  const std::string subject = name.substr(name.find('/') + 1);
  if (name.starts_with("account/")) {
    const auto has = [&words](char flag) { return words.at(1).find(flag) != std::string::npos; };
    index({subject, words.at(0), has('a'), has('o'), has('b'), words.at(2)});
  } else if (name.starts_with("region/")) {
    const auto number = [&](std::size_t i) { return require_number(name, words.at(i)); };
    regions_[subject] = {{number(0), number(1), number(2)}, number(3)};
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
  index(account);
  notes_.put("account/" + account.key,
             fmt::format("{} {}{}{} {}", account.name, account.is_allowed ? "a" : "", account.is_operator ? "o" : "",
                         account.is_banned ? "b" : "", account.banned_address));
}

void ServerRecords::protect(const std::string& name, const std::optional<Sphere>& region) {
  regions_.erase(name);
  if (region) regions_[name] = *region;
  notes_.put(
      "region/" + name,
      region ? fmt::format("{} {} {} {}", region->centre.x, region->centre.y, region->centre.z, region->radius) : "");
}

std::optional<std::string> ServerRecords::region_at(const Sphere& sphere) const {
  for (const auto& [name, region] : regions_) {
    if (region.touches(sphere)) return name;
  }
  return std::nullopt;
}

void ServerRecords::store_sun(double longitude) {
  if (std::exchange(sun_longitude_, std::round(longitude)) != std::round(longitude))
    notes_.put("sun", fmt::format("{:.0f}", longitude));
}

}  // namespace terrella
