#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace terrella;
  std::vector<Command> commands;
  for (const auto& group :
       {view_commands(), planet_commands(), std::vector{export_command(), model_command(), volume_command()},
        world_commands(), edit_commands(), nature_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  commands.push_back(bots_command());
  return run_program("terrella", "Terrella: fully editable voxel planets.", commands, argc, argv);
}
