#pragma once

#include <set>

#include "world/layers/record_layer.hpp"

namespace terrella {

/// What a world knows of the games that have been played on it.
struct GameRecord {
  static constexpr const char* record_name = "game";

  std::string owner;             ///< The one whose data it holds or, until one saves any, the first.
  std::set<std::string> played;  ///< All that have started on it.
  /// Each name and version of a component that has ever been saved. Entities refer to them by their places here.
  std::vector<std::pair<std::string, int>> types;
  std::uint64_t last_id = 0;  ///< That has been given to an entity.
  std::int64_t entities = 0;  ///< That are stored, but for players.

  bool operator==(const GameRecord&) const = default;
  void fields(auto& visit) { visit(owner, played, types, last_id, entities); }
};

/// A world's time.
struct ClockRecord {
  static constexpr const char* record_name = "clock";

  std::uint64_t ticks = 0;  ///< In all its sessions.
  std::optional<double> sun_longitude;

  bool operator==(const ClockRecord&) const = default;
  void fields(auto& visit) { visit(ticks, sun_longitude); }
};

}  // namespace terrella
