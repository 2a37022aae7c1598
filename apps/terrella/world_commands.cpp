// Commands that look after world files: new, check and backup.

#include <fmt/format.h>

#include "commands.hpp"
#include "server/server_records.hpp"

namespace terrella {
namespace {

void make_world(const Arguments& arguments) {
  create_world_file(arguments.text("WORLD"), arguments.planet());
  WorldState world(arguments.text("WORLD"), Access::read);
  print_report(describe(world), arguments.has("--json"));
}

void check_file(const Arguments& arguments) {
  std::size_t chunks = 0;
  const std::unique_ptr<WorldState> world = arguments.world(Access::read);
  const std::vector<std::string> faults = check_world(*world, chunks);
  // Reading a server's records is the check of them.
  if (faults.empty()) const ServerRecords records(*world);
  if (faults.empty() || arguments.has("--json")) {
    print_report({{"ok", faults.empty()}, {"chunks", std::uint64_t{chunks}}, {"faults", std::uint64_t{faults.size()}}},
                 arguments.has("--json"));
  }
  if (faults.empty()) return;
  constexpr std::size_t most_named = 5;
  std::string list;
  for (std::size_t i = 0; i < std::min(faults.size(), most_named); ++i) list += faults[i] + "; ";
  if (faults.size() > most_named) list += fmt::format("and {} more faults; ", faults.size() - most_named);
  throw Error(fmt::format("{}: {}restore it from a backup", arguments.text("WORLD"), list));
}

void backup(const Arguments& arguments) {
  backup_world_file(arguments.text("WORLD"), arguments.text("COPY"));
  // Only its own game can open a world with a custom landscape, but anyone can copy it.
  if (auto values = connect_to_world(arguments.text("COPY")).planet.values; values.contains("landscape"))
    return print_report({{"landscape", values["landscape"]}}, arguments.has("--json"));
  WorldState copy(arguments.text("COPY"), Access::read);
  print_report(describe(copy), arguments.has("--json"));
}

}  // namespace

std::vector<Command> world_commands() {
  return {
      {"new", "Make a world file", "new my.world --terrain smooth --radius 6000",
       Options{world_option()} + planet_options() + Options{json_option()}, make_world},
      {"check", "Verify everything stored in a world", "check my.world", {world_option(), json_option()}, check_file},
      {"backup",
       "Copy a world, even while it is being played",
       "backup my.world copy.world",
       {world_option(), {"COPY", "FILE", "Must not exist yet", true}, json_option()},
       backup}};
}

}  // namespace terrella
