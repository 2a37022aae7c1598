#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <terrella/core/error.hpp>

#include "base/os/signals.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "store/world_address.hpp"

namespace terrella {
namespace {

using Typed = std::map<std::string, std::string>;

// Values are kept as text, so that each is checked, and its error worded, in one place.
void declare(CLI::App& parser, const std::string& program, const Command& command, Typed& values) {
  parser.footer("Example:\n  " + program + " " + command.example);
  for (const Option& option : command.options) {
    const std::string key = option.name.substr(option.name.find(',') + 1);
    if (option.value_name.empty()) {
      parser.add_flag_callback(option.name, [&values, key] { values[key] = ""; }, option.help);
    } else if (option.repeats) {
      parser
          .add_option_function<std::string>(
              option.name, [&values, key](const std::string& text) { values[key] += text + list_separator; },
              option.help)
          ->type_name(option.value_name)
          ->trigger_on_parse();
    } else {
      parser
          .add_option_function<std::string>(
              option.name, [&values, key](const std::string& text) { values[key] = text; }, option.help)
          ->type_name(option.value_name)
          ->required(option.required);
    }
  }
}

// False if help was asked for, and given.
bool parse(CLI::App& app, int argc, char** argv, const std::string& version = {}) {
  app.set_version_flag("--version", app.get_name() + " " + (version.empty() ? TERRELLA_VERSION : version));
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& fault) {
    throw UsageError(fmt::format("{}; see --help", fault.what()));
  }
}

void perform(const Command& command, Typed values) {
  const Arguments arguments(std::move(values));
  command.run(arguments);
  arguments.announce_seed();
  if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
}

int exit_status_of(const std::string& program, const std::function<void()>& work) {
  outlive_file_size_limit();
  const auto fail = [&program](const char* message, int status) {
    std::fputs((program + ": " + printable(without_passwords(message)) + "\n").c_str(), stderr);
    return status;
  };
  try {
    work();
    return 0;
  } catch (const UsageError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace

int run_program(const Command& command, int argc, char** argv) {
  return exit_status_of(command.name, [&] {
    CLI::App app(command.summary, command.name);
    Typed values;
    declare(app, command.name, command, values);
    if (parse(app, argc, argv, command.version)) perform(command, std::move(values));
  });
}

int run_program(const std::string& name, const std::string& summary, const std::vector<Command>& commands, int argc,
                char** argv) {
  return exit_status_of(name, [&] {
    CLI::App app(summary, name);
    app.footer("Each command has --help, with an example.");
    app.require_subcommand(0, 1);
    Typed values;
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
      declare(*app.add_subcommand(command.name, command.summary), name, command, values);
      names.emplace_back(command.name);
    }
    if (argc < 2)
      throw UsageError(fmt::format("name a command, such as '{0} {1}'; '{0} --help' lists them", name, names[0]));
    if (const std::string_view first = argv[1]; !first.starts_with('-') && std::ranges::count(names, first) == 0) {
      throw UsageError(fmt::format("unknown command '{}'; did you mean '{}'?", first, nearest_choice(first, names)));
    }
    if (!parse(app, argc, argv)) return;
    const auto chosen =
        std::ranges::find_if(commands, [&app](const Command& command) { return app.got_subcommand(command.name); });
    if (chosen == commands.end()) throw UsageError(fmt::format("name a command; '{} --help' lists them", name));
    perform(*chosen, std::move(values));
  });
}

}  // namespace terrella
