// Commands that look after worlds: new, check, backup and fleet.

#include <fmt/format.h>

#include "commands.hpp"
#include "store/postgres/membership.hpp"
#include "store/world_address.hpp"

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
  throw Error(fmt::format("{}: {}restore it from a backup", without_passwords(arguments.text("WORLD")), list));
}

void backup(const Arguments& arguments) {
  // Only its own game can open a world with a custom landscape, but anyone can copy it.
  if (const std::optional<std::string> landscape = World::backup(arguments.text("WORLD"), arguments.text("COPY")))
    return print_report({{"landscape", *landscape}}, arguments.has("--json"));
  print_report(describe(World::inspect(arguments.text("COPY"))), arguments.has("--json"));
}

void list_servers(const Arguments& arguments) {
  if (!is_url(arguments.text("URL")))
    throw UsageError(
        fmt::format("{}: only a world in PostgreSQL has a fleet; give its postgresql:// URL", arguments.text("URL")));
  Field::Rows rows;
  for (const FleetMember& server : list_fleet(arguments.text("URL")))
    rows.push_back({{"address", server.address},
                    {"players", std::int64_t{server.players}},
                    {"regions", std::int64_t{server.regions}}});
  print_list("servers", rows, arguments.has("--json"));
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
       {world_option(), {"COPY", "FILE", "A file or a URL, which must not hold a world yet", true}, json_option()},
       backup},
      {"fleet",
       "List the servers that share a world",
       "fleet postgresql://terrella@localhost/earth",
       {{"URL", "URL", "The world's", true}, json_option()},
       list_servers}};
}

}  // namespace terrella
