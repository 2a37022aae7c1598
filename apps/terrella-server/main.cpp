#include "cli/server_program.hpp"

int main(int argc, char** argv) {
  using namespace terrella;
  const auto run = [](const Arguments& arguments) {
    const ServerOptions options = server_options_in(arguments);
    World world = open_or_create(arguments, std::nullopt);
    serve(Game(), world, options, [&arguments] { arguments.announce_seed(); });
  };
  return run_program(
      {"terrella-server", "Serves a world, which it makes from the planet options if the file is missing.",
       "my.world --terrain smooth --bind 0.0.0.0", Options{world_option()} + server_options() + planet_options(), run},
      argc, argv);
}
