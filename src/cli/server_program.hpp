#pragma once

#include <terrella/engine/connection.hpp>
#include <terrella/engine/server.hpp>

#include "cli/command.hpp"

// The command-line options for serving and joining, which Terrella's programs share with every game's.

namespace terrella {

/// Their help gives the base's values as the defaults.
Options server_options(const ServerOptions& base = {});
/// `--connect` and what goes with it, but for `--password-file`, which is among the server's.
Options join_options();
Option password_option();
// For programs with a window, which are declared even in a build that has none.
Options multiplayer_options(const ServerOptions& base = {});
Options view_options();

/// The planet options, with a config file that may hold a server's settings too.
PlanetRequest server_planet_request(const Arguments& arguments);
/// From the config file and then the flags.
ServerOptions server_options_in(const Arguments& arguments, const ServerOptions& base = {});
JoinOptions join_options_in(const Arguments& arguments);

/// The world file that the arguments name, made from the planet options if it is missing; if it is there, they must not
/// contradict it. Without a file, that planet, unsaved. `base` gives what is not asked for; without it the seed is
/// random.
World open_or_create(const Arguments& arguments, const std::optional<Planet>& base, Access access = Access::write);

/// Opens the world as `open_or_create` does, prints "listening on ADDRESS:PORT", and serves, with a console on standard
/// input and a log on standard error, until the `stop` command, SIGINT, SIGTERM or SIGHUP. A server that has lost its
/// place in a fleet joins it again.
void serve(const Game& game, const Arguments& arguments, const std::optional<Planet>& base,
           const ServerOptions& defaults);

}  // namespace terrella
