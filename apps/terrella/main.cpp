#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <terrella/core/error.hpp>

#include "command.hpp"
#include "core/text.hpp"

namespace terrella {
namespace {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto& group : {view_commands(), planet_commands(), mesh_commands(), world_commands(), edit_commands()}) {
    commands.insert(commands.end(), group.begin(), group.end());
  }
  return commands;
}

// Values are kept as text, so that each is checked, and its error worded, in one place.
void declare(CLI::App& app, const Command& command, std::map<std::string, std::string>& values) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  parser->footer("Example:\n  terrella " + command.example);
  for (const Option& option : command.options) {
    const std::string key = option.name.substr(option.name.find(',') + 1);
    if (option.value_name.empty()) {
      parser->add_flag_callback(option.name, [&values, key] { values[key] = ""; }, option.help);
    } else {
      parser
          ->add_option_function<std::string>(
              option.name, [&values, key](const std::string& text) { values[key] = text; }, option.help)
          ->type_name(option.value_name)
          ->required(option.required);
    }
  }
}

void run(int argc, char** argv) {
  CLI::App app("Terrella: fully editable voxel planets.", "terrella");
  app.set_version_flag("--version", "terrella " TERRELLA_VERSION);
  app.footer("Each command has --help, with an example.");
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = all_commands();
  std::map<std::string, std::string> values;
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    declare(app, command, values);
    names.emplace_back(command.name);
  }
  if (argc < 2) throw UsageError("name a command, such as 'terrella play'; 'terrella --help' lists them");
  if (const std::string_view first = argv[1]; !first.starts_with('-') && std::ranges::count(names, first) == 0) {
    throw UsageError(fmt::format("unknown command '{}'; did you mean '{}'?", first, nearest_choice(first, names)));
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& fault) {
    throw UsageError(fmt::format("{}; see --help", fault.what()));
  }
  const auto chosen =
      std::ranges::find_if(commands, [&app](const Command& command) { return app.got_subcommand(command.name); });
  if (chosen == commands.end()) throw UsageError("name a command; 'terrella --help' lists them");
  const Arguments arguments(values);
  chosen->run(arguments);
  arguments.announce_seed();
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

int fail(const char* message, int status) {
  std::fputs(("terrella: " + printable(message) + "\n").c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace terrella

int main(int argc, char** argv) {
  // A limit on file size then fails a write, as a full disk does, rather than killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    terrella::run(argc, argv);
    return 0;
  } catch (const terrella::UsageError& error) {
    return terrella::fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return terrella::fail("out of memory", 1);
  } catch (const std::exception& error) {
    return terrella::fail(error.what(), 1);
  }
}
