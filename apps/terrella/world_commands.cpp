// Commands that look after world files: new, check and backup.

#include <fmt/format.h>

#include "commands.hpp"

namespace terrella {
namespace {

void make_world(const Arguments& arguments) {
  print_report(describe(World::create(arguments.text("WORLD"), arguments.planet())), arguments.has("--json"));
}

void check_file(const Arguments& arguments) {
  const auto [chunks, faults] = arguments.inspected_world().check();
  if (faults.empty() || arguments.has("--json")) {
    print_report({{"ok", faults.empty()}, {"chunks", chunks}, {"faults", std::uint64_t{faults.size()}}},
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
  // Only its own game can open a world with a custom landscape, but anyone can copy it.
  if (const std::optional<std::string> landscape = World::backup(arguments.text("WORLD"), arguments.text("COPY")))
    return print_report({{"landscape", *landscape}}, arguments.has("--json"));
  print_report(describe(World::inspect(arguments.text("COPY"))), arguments.has("--json"));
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
