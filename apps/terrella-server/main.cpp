#include "cli/server_program.hpp"

int main(int argc, char** argv) {
  using namespace terrella;
  const auto run = [](const Arguments& arguments) {
    Game sandbox;
    sandbox.allow_fleet();
    serve(sandbox, arguments, std::nullopt, {});
  };
  return run_program(
      {"terrella-server", "Serves a world, which it makes from the planet options if it is missing.",
       "my.world --terrain smooth --bind 0.0.0.0", Options{world_option()} + server_options() + planet_options(), run},
      argc, argv);
}
