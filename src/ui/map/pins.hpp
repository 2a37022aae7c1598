#pragma once

#include <imgui.h>

#include "session/session.hpp"

namespace terrella {

/// Something that the map and the compass show.
struct Pin {
  enum class Kind : std::uint8_t { you, home, marker, spawn, player, site, place };

  Kind kind = Kind::you;
  std::string name;  ///< Fit to show.
  Vec3 position{};

  std::array<std::uint8_t, 3> colour() const;
  /// Under all panels.
  void draw(ImVec2 at) const;
};

/// The player's markers, the spawn and the other players, in that order.
std::vector<Pin> pins_of(const Session::Map& map);

/// Along the ground, or straight if that is longer, in whole units.
std::string distance_text(const Vec3& from, const Vec3& to);

}  // namespace terrella
