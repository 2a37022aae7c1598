#pragma once

#include <terrella/world/liquids.hpp>

#include "cli/command.hpp"

namespace terrella {

/// What `info` prints.
std::vector<Field> describe(const World& world);
/// Adds the number of edits and the content hash to a report.
std::vector<Field> with_contents(std::vector<Field> fields, const World& world);
/// Cells and liquids, by name, without those of which there is none.
Field amounts(std::string name, World& world, const std::array<std::int64_t, 256>& cells,
              const LiquidAmounts& liquids = {});
/// If the disk is full, it says so, and keeps trying for a while.
void save_patiently(World& world);

std::vector<Command> view_commands();
std::vector<Command> planet_commands();
Command export_command();
Command model_command();
Command volume_command();
std::vector<Command> world_commands();
std::vector<Command> edit_commands();
std::vector<Command> nature_commands();
Command bots_command();

}  // namespace terrella
