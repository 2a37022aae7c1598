#pragma once

#include "net/protocol.hpp"
#include "net/variant_codec.hpp"

// What the servers of a fleet tell each other, through their database. A fleet is upgraded one server at a time, so
// these never change: a new thing is a new kind of letter, which older servers ignore.

namespace terrella {

/// What a server says of itself each time that it renews its lease.
struct ServerStatus {
  struct Person {
    std::string name;
    Vec3 position{};
    bool is_on_maps = true;
    void fields(auto& visit) { visit(name, position, is_on_maps); }
  };

  bool is_draining = false;  ///< It is about to stop, and takes no players.
  int capacity = 0;
  double sun_longitude = 0;
  std::uint64_t sun_settings = 0;  ///< How often the time of day has been set. All follow the latest.
  std::uint64_t age = 0;
  std::vector<Person> people{};
  void fields(auto& visit) { visit(is_draining, capacity, sun_longitude, sun_settings, age, people); }
};

// These three are for whichever server has the player with that key.

struct WhisperLetter {
  std::string key;
  Chat line;
  void fields(auto& visit) { visit(key, line); }
};

struct KickLetter {
  std::string key;
  std::string reason;
  void fields(auto& visit) { visit(key, reason); }
};

struct TeleportLetter {
  std::string key;
  Vec3 point{};
  bool flies = false;
  void fields(auto& visit) { visit(key, point, flies); }
};

/// Each server takes back an author's edits on its own land.
struct RollbackLetter {
  std::string author;
  std::int64_t since = 0;
  std::int64_t last_entry = INT64_MAX;  ///< Of the journal.
  bool operator==(const RollbackLetter&) const = default;
  void fields(auto& visit) { visit(author, since, last_entry); }
};

using Letter = std::variant<Chat, WhisperLetter, KickLetter, TeleportLetter, RollbackLetter>;

}  // namespace terrella
