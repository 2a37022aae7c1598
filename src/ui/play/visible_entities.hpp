#pragma once

#include "session/session.hpp"
#include "ui/play/playback.hpp"

namespace terrella {

/// Text that is shown at a place.
struct WorldText {
  Vec3 position;
  std::string text;
  std::array<std::uint8_t, 3> colour = {255, 255, 255};
  bool is_marker = false;  ///< As Canvas::label's.
};

/// Adds the entities that can be seen to a scene whose camera is set, `seconds` after the last: players, and whatever
/// has an Appearance. It adds the names and the FloatingLabels of those that are near and in plain sight.
void show_entities(Session& session, double seconds, bool shows_player, Scene& scene, std::vector<WorldText>& labels);

}  // namespace terrella
