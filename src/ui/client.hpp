#pragma once

#include <terrella/client/app.hpp>

#include "cli/server_program.hpp"
#include "ui/play/active_game.hpp"

namespace terrella {

/// With no world, no new planet and no server to join, the client starts in its menu.
struct PlayRequest : GameRequest {
  int workers = 1;
  std::optional<Planet> new_planet;  ///< To be saved among the user's own worlds.
  std::function<void()> on_open;     ///< Called, if set, once the window is open.
};

ViewRequest view_in(const Arguments& arguments);
/// What `view_options` and `multiplayer_options` ask for. The world is the caller's to add.
PlayRequest play_request_in(const Arguments& arguments, const ServerOptions& base = {});

/// Opens the window and runs until it is closed or the process is asked to end, then saves. Prints "ready" once the
/// player can move. Throws an Error if the request's server cannot be joined.
void run_client(const App& app, PlayRequest request);

}  // namespace terrella
