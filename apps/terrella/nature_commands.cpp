// Commands for what moves by itself: rules and settle.

#include <terrella/sim/falling.hpp>

#include "commands.hpp"

namespace terrella {
namespace {

void show_or_set_rules(const Arguments& arguments) {
  std::vector<std::string> words;
  for (const char* name : {"RULE", "OTHER"}) {
    if (arguments.has(name)) words.push_back(arguments.text(name));
  }
  // They are checked before the world is opened.
  parse_rules(words, {});
  World world = words.empty() ? arguments.inspected_world() : arguments.world(Access::write);
  if (!words.empty()) {
    world.set_rules(parse_rules(words, world.rules()));
    save_patiently(world);
  }
  print_report({{"flow", world.rules().flow}, {"falling", world.rules().falling}}, arguments.has("--json"));
}

void settle_world(const Arguments& arguments) {
  const double seconds = arguments.number("--seconds", 0, 1e7).value_or(600);
  World world = arguments.world(Access::write);
  ProgressBar bar("Settling");
  const auto [is_settled, ticks, pieces] = settle(world, seconds, [&bar](double share) { bar.show(share); });
  save_patiently(world);
  bar.clear();
  print_report(with_contents({{"settled", is_settled}, {"steps", ticks}, {"pieces", pieces}}, world),
               arguments.has("--json"));
}

}  // namespace

std::vector<Command> nature_commands() {
  return {{"rules",
           "Show or set whether liquids flow and rock falls",
           "rules my.world flow=on falling=on",
           {world_option(),
            {"RULE", "NAME=on|off", "flow or falling"},
            {"OTHER", "NAME=on|off", "The other"},
            json_option()},
           show_or_set_rules},
          {"settle",
           "Run liquids and falling pieces until they rest",
           "settle my.world --seconds 60",
           {world_option(), {"--seconds", "S", "Stop after so many simulated seconds; default 600"}, json_option()},
           settle_world}};
}

}  // namespace terrella
