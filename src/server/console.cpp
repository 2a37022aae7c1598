// What an operator can type, at the server's console or in the game's chat.

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <ctime>

#include "base/text.hpp"
#include "net/credentials.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

class Console {
 public:
  Console(ServerState& server, std::string_view line, Guest* by) : server_(server), by_(by) {
    const std::string spaced = absl::StrReplaceAll(std::string(line), {{"\u00a0", " "}, {"\u202f", " "}});
    for (const absl::string_view word : absl::StrSplit(spaced, absl::ByAnyChar(" \t\r\n"))) {
      if (trimmed(std::string(word)).empty()) continue;
      words_.push_back(plain_line(typed_.emplace_back(word)));
    }
  }

  std::string run() {
    if (words_.empty() || words_[0].starts_with('#')) return {};
    if (words_[0].starts_with('/')) words_[0].erase(0, 1);
    std::vector<std::string_view> names;
    for (const Entry& entry : entries()) {
      names.push_back(entry.name);
      if (entry.name != folded_name(words_[0])) continue;
      if (words_.size() <= entry.least || words_.size() - 1 > entry.most)
        throw UsageError(fmt::format("usage: {} {}", entry.name, entry.arguments));
      return entry.run(*this);
    }
    throw UsageError(fmt::format("unknown command '{}'; did you mean '{}'? 'help' lists them", words_[0],
                                 nearest_choice(folded_name(words_[0]), names)));
  }

 private:
  struct Entry {
    std::string_view name;
    std::string_view arguments;
    std::string_view summary;
    std::size_t least;
    std::size_t most;
    std::function<std::string(Console&)> run;
  };

  static std::vector<Entry> entries() {
    const auto flag = [](bool Account::* which, bool on, const char* now) {
      return [=](Console& console) { return console.set_flag(which, on) + " " + now; };
    };
    return {
        {"help", "", "lists the commands", 0, 0, [](Console&) { return help(); }},
        {"list", "", "shows who is here", 0, 0, &Console::list},
        {"stats", "", "shows tick times and traffic", 0, 0, &Console::stats},
        {"say", "TEXT", "tells everyone", 1, SIZE_MAX, &Console::say},
        {"kick", "PLAYER [REASON]", "sends a player away", 1, SIZE_MAX, &Console::kick},
        {"ban", "PLAYER", "keeps a key out, and the address that it is playing from", 1, 1, &Console::ban},
        {"unban", "PLAYER", "lifts a ban", 1, 1, flag(&Account::is_banned, false, "is not banned")},
        {"allow", "PLAYER", "lets a player into a private server", 1, 1,
         flag(&Account::is_allowed, true, "is allowed")},
        {"disallow", "PLAYER", "takes that back", 1, 1, flag(&Account::is_allowed, false, "is not allowed")},
        {"operator", "PLAYER", "lets a player use commands", 1, 1, flag(&Account::is_operator, true, "is an operator")},
        {"demote", "PLAYER", "takes that back", 1, 1, flag(&Account::is_operator, false, "is not an operator")},
        {"teleport", "PLAYER PLACE", "moves a player to LAT,LON[,HEIGHT], or to another", 2, 2, &Console::teleport},
        {"protect", "NAME PLACE RADIUS", "keeps a sphere for operators alone to change", 3, 3, &Console::protect},
        {"unprotect", "NAME", "takes that back", 1, 1, &Console::unprotect},
        {"regions", "", "lists what is protected", 0, 0, &Console::regions},
        {"rollback", "PLAYER [MINUTES]", "takes back a player's edits, or their latest", 1, 2, &Console::roll_back},
        {"time", "HOUR", "sets the time of day where you are, or at the spawn", 1, 1, &Console::set_time},
        {"save", "", "waits until all is on the disk", 0, 0, &Console::save},
        {"stop", "", "saves and exits", 0, 0, &Console::stop},
    };
  }

  static std::string help() {
    std::string text;
    for (const Entry& entry : entries())
      text += fmt::format("{:<26} {}\n", fmt::format("{} {}", entry.name, entry.arguments), entry.summary);
    return text + "A PLAYER is a name, or a key's fingerprint.";
  }

  std::string rest_from(std::size_t first) const { return absl::StrJoin(std::span(typed_).subspan(first), " "); }
  static const std::string& label(const Account& account) { return account.name.empty() ? account.key : account.name; }

  Account account_in(const std::string& word) const {
    if (is_fingerprint(folded_name(word))) return server_.records().account(folded_name(word));
    if (const std::optional<Account> account = server_.records().account_named(word)) return *account;
    throw UsageError(fmt::format("nobody called '{}' has joined; name one who has, or give a key's fingerprint", word));
  }

  Guest& guest_in(const std::string& word) const {
    Guest* guest = server_.lobby().guest_with(account_in(word).key);
    if (guest == nullptr) throw UsageError(fmt::format("'{}' is not here", word));
    return *guest;
  }

  entt::entity player_of(const Guest& guest) const {
    if (!guest.seat || !server_.simulation().registry().valid(guest.seat->player()))
      throw UsageError(guest.name + " is still joining");
    return guest.seat->player();
  }

  Vec3 position_of(const Guest& guest) const { return server_.state().avatar(player_of(guest)).motion().pose.position; }

  Vec3 point_in(const std::string& word) const {
    return word.find(',') == std::string::npos ? position_of(guest_in(word))
                                               : locate(server_.state().terrain(), parse_place("the place", word));
  }

  std::string place_text(const Vec3& point) const {
    const auto [latitude, longitude] = lat_lon_of(point);
    return fmt::format("{:.5f},{:.5f},{:.1f}", latitude, longitude,
                       glm::length(point) - server_.simulation().world().planet().radius);
  }

  std::string list() const {
    const std::vector<Guest*> guests = server_.lobby().guests();
    std::string text = fmt::format("{} player{}", guests.size(), guests.size() == 1 ? "" : "s");
    for (const Guest* guest : guests) {
      text += fmt::format("\n{}{}  {}  {:.0f} ms  from {}  key {}", guest->name,
                          server_.records().account(guest->key).is_operator ? " (operator)" : "",
                          guest->seat ? "at " + place_text(position_of(*guest)) : "joining",
                          server_.transport().round_trip(guest->link) * 1000, guest->address, guest->key);
    }
    return text;
  }

  std::string stats() const {
    return fmt::format("{} players, {} edits, {} chunks loaded; {}", server_.lobby().guests().size(),
                       server_.simulation().world().edit_count(), server_.state().terrain().loaded().size(),
                       server_.figures().text());
  }

  std::string say() const {
    server_.simulation().announce(rest_from(1));
    return "said";
  }

  std::string kick() const {
    Guest& guest = guest_in(words_[1]);
    server_.lobby().dismiss(guest, words_.size() > 2 ? "you were kicked: " + rest_from(2) : "you were kicked");
    return "kicked " + guest.name;
  }

  std::string ban() const {
    Account account = account_in(words_[1]);
    account.is_banned = true;
    if (Guest* guest = server_.lobby().guest_with(account.key)) {
      if (!is_loopback(guest->address)) account.banned_address = guest->address;
      server_.lobby().dismiss(*guest, "you are banned from this server");
    }
    server_.records().store(account);
    return "banned " + label(account);
  }

  std::string set_flag(bool Account::* flag, bool on) const {
    Account account = account_in(words_[1]);
    account.*flag = on;
    if (!account.is_banned) account.banned_address.clear();
    server_.records().store(account);
    if (const Guest* guest = server_.lobby().guest_with(account.key); guest != nullptr && guest->seat)
      server_.simulation().registry().get_or_emplace<Abilities>(player_of(*guest)).change_time = account.is_operator;
    return label(account);
  }

  std::string teleport() const {
    const Guest& guest = guest_in(words_[1]);
    const Vec3 point = point_in(words_[2]);
    server_.simulation().teleport(player_of(guest), Pose::at(point + up_at(point) * 0.02));
    // A place with a height makes the player fly, so that they do not fall.
    if (auto* walker = server_.simulation().registry().try_get<Walker>(player_of(guest)))
      walker->flying = walker->flying || std::ranges::count(words_[2], ',') == 2;
    return fmt::format("moved {} to {}", guest.name, place_text(position_of(guest)));
  }

  std::string protect() const {
    if (const auto fault = fault_in_name(words_[1])) throw UsageError(*fault);
    const double radius = require_number("the radius", words_[3]);
    require_range("the radius", radius, 0, max_altitude);
    server_.records().protect(folded_name(words_[1]), Sphere{point_in(words_[2]), radius});
    return "protected " + folded_name(words_[1]);
  }

  std::string unprotect() const {
    const std::string name = folded_name(words_[1]);
    if (!server_.records().regions().contains(name))
      throw UsageError(fmt::format("no region is called '{}'; 'regions' lists them", name));
    server_.records().protect(name, std::nullopt);
    return name + " is not protected";
  }

  std::string regions() const {
    std::string text = fmt::format("{} protected", server_.records().regions().size());
    for (const auto& [name, region] : server_.records().regions())
      text += fmt::format("\n{}  {}  {:g} m", name, place_text(region.centre), region.radius);
    return text;
  }

  std::string roll_back() const {
    const Account account = account_in(words_[1]);
    const std::int64_t since =
        words_.size() > 2
            ? std::time(nullptr) - 60 * std::int64_t{require_integer("the minutes", words_[2], 1, 100'000'000)}
            : 0;
    return server_.rollbacks().add(account.key, since);
  }

  std::string set_time() const {
    const double hour = require_number("the hour", words_[1]);
    server_.simulation().set_time(by_ != nullptr ? position_of(*by_) : server_.state().authority().spawn().position,
                                  hour);
    return "it is " + clock_text(hour);
  }

  std::string save() const {
    server_.lobby().remember_players();
    server_.simulation().world().save();
    return "saved";
  }

  std::string stop() const {
    server_.is_stopping = true;
    return "stopping";
  }

  ServerState& server_;
  std::vector<std::string> typed_;  // For free text.
  std::vector<std::string> words_;  // The same, made plain.
  Guest* by_;
};

}  // namespace

std::string run_command(ServerState& server, std::string_view line, Guest* by) {
  try {
    return Console(server, line, by).run();
  } catch (const Error& failure) {
    return printable(failure.what());
  }
}

}  // namespace terrella
