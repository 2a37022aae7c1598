#pragma once

#include "cli/command.hpp"

namespace terrella {

/// What `info` prints.
std::vector<Field> describe(const World& world);
/// Adds the number of edits and the content hash to a report.
std::vector<Field> with_contents(std::vector<Field> fields, const World& world);

std::vector<Command> view_commands();
std::vector<Command> planet_commands();
Command export_command();
Command volume_command();
std::vector<Command> world_commands();
std::vector<Command> edit_commands();
Command bots_command();

}  // namespace terrella
