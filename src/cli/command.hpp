#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <terrella/world/place.hpp>
#include <vector>

#include "cli/planet_config.hpp"
#include "cli/report.hpp"

namespace terrella {

/// A name that starts with a dash is a flag, and any other is positional. A flag with no value name takes no value.
struct Option {
  std::string name;
  std::string value_name;
  std::string help;
  bool required = false;
  bool repeats = false;  ///< If so, its values are joined by `list_separator`.
};

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// What was typed for one command, by option name. Whatever reads a value throws a UsageError that names the option.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::string> values) : values_(std::move(values)) {}

  bool has(const std::string& name) const { return values_.contains(name); }
  const std::string& text(const std::string& name) const { return values_.at(name); }
  /// Removes an option, and gives its text if it was there.
  std::optional<std::string> take(const std::string& name);
  std::optional<double> number(const std::string& name, double low, double high) const;
  std::optional<int> integer(const std::string& name, int low, int high) const;
  /// Whole numbers joined by 'x', such as 1280x720.
  std::optional<std::vector<int>> dimensions(const std::string& name, std::size_t count, int high) const;
  std::optional<Place> place() const;
  /// For a JobPool whose owner works too.
  int workers() const;

  /// Whether a world or any planet option was given.
  bool names_a_planet() const;
  PlanetRequest planet_request() const;
  /// The planet that the planet options describe.
  Planet planet() const { return planet(planet_request()); }
  Planet planet(const PlanetRequest& request) const;
  /// Prints that planet's seed, once, if it was random. This waits for success, so that an error stays one line.
  void announce_seed() const;
  /// The world file, or else that planet, unsaved.
  World world(Access access) const;
  /// The same, but as World::inspect opens a file.
  World inspected_world() const;

 private:
  std::map<std::string, std::string> values_;
  mutable std::optional<std::uint64_t> random_seed_;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  Options options;
  std::function<void(const Arguments&)> run;
  std::string version{};  ///< Of a program that is one command, if it is not Terrella's.
};

// Options that several commands share.
/// With a base, their help gives its values as the defaults.
Options planet_options(const std::optional<Planet>& base = {});
Options planet_or_world();
Option world_option();
Option json_option();
Option threads_option();

// These parse a command line, do what it says, print any error as one line, and return the exit status.

/// A program that is one command.
int run_program(const Command& command, int argc, char** argv);
int run_program(const std::string& name, const std::string& summary, const std::vector<Command>& commands, int argc,
                char** argv);

}  // namespace terrella
