#pragma once

#include "client/view_request.hpp"
#include "world/open_world.hpp"

namespace terrella {

/// With neither a world nor a new planet, the client starts in its menu.
struct PlayRequest {
  ViewRequest view;
  int workers = 1;
  std::unique_ptr<OpenWorld> world;
  std::optional<Planet> new_planet;  ///< To be saved among the user's own worlds.
  std::function<void()> on_open;     ///< Called, if set, once the window is open.
};

/// Opens the window and runs until it is closed or the process is asked to end, then saves. Prints "ready" once the
/// player can move.
void run_client(PlayRequest request);

}  // namespace terrella
