#include "cli/command.hpp"

#include <fmt/format.h>

#include <terrella/core/error.hpp>

#include "base/job_pool.hpp"
#include "base/text.hpp"
#include "exchange/dimensions.hpp"

namespace terrella {

PlanetRequest Arguments::planet_request() const {
  PlanetRequest request;
  if (has("--config")) request.config = text("--config");
  for (const PlanetOption& option : planet_option_list()) {
    if (has(flag_for(option.name))) request.flags[option.name] = text(flag_for(option.name));
  }
  request.warn = print_warning;
  return request;
}

std::optional<std::string> Arguments::take(const std::string& name) {
  auto entry = values_.extract(name);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

std::optional<double> Arguments::number(const std::string& name, double low, double high) const {
  if (!has(name)) return std::nullopt;
  const double value = require_number(name, text(name));
  require_range(name, value, low, high);
  return value;
}

std::optional<int> Arguments::integer(const std::string& name, int low, int high) const {
  return has(name) ? std::optional(require_integer(name, text(name), low, high)) : std::nullopt;
}

std::optional<std::vector<int>> Arguments::dimensions(const std::string& name, std::size_t count, int high) const {
  if (!has(name)) return std::nullopt;
  std::optional<std::vector<int>> sizes = parse_dimensions(text(name), count, high);
  if (!sizes) {
    throw UsageError(fmt::format("{}: '{}' must be {} whole numbers from 1 to {}, written like {}", name, text(name),
                                 count, high, count == 2 ? "1280x720" : "256x256x64"));
  }
  return sizes;
}

std::optional<Place> Arguments::place() const {
  return has("--at") ? std::optional(parse_place("--at", text("--at"))) : std::nullopt;
}

int Arguments::workers() const { return integer("--threads", 1, 256).value_or(JobPool::hardware_threads()) - 1; }

bool Arguments::names_a_planet() const { return has("WORLD") || !planet_request().empty(); }

Planet Arguments::planet(const PlanetRequest& request) const {
  const auto [chosen, seed_is_random] = choose_planet(request);
  if (seed_is_random) random_seed_ = chosen.seed;
  return chosen;
}

void Arguments::announce_seed() const {
  if (random_seed_) fmt::print(stderr, "seed {}\n", *random_seed_);
  random_seed_.reset();
}

World Arguments::world(Access access) const {
  if (!has("WORLD")) return World(planet());
  if (!planet_request().empty()) {
    throw UsageError(
        fmt::format("{}: a world has its planet already; give a world or planet options, not both", text("WORLD")));
  }
  return World::open(text("WORLD"), access);
}

World Arguments::inspected_world() const {
  return has("WORLD") && planet_request().empty() ? World::inspect(text("WORLD")) : world(Access::read);
}

Options planet_options(const std::optional<Planet>& base) {
  Options options;
  for (const auto& [name, value_name, help, repeats] : planet_option_list())
    options.push_back({flag_for(name), std::string(value_name), std::string(help), false, repeats});
  for (std::size_t i = 0; const PlanetParameter& parameter : planet_parameters()) {
    const bool is_random = !base && parameter.name == "seed";
    options[i++].help += "; default " + (is_random ? "random, and printed" : parameter.get(base.value_or(Planet())));
  }
  options.push_back({"--config", "FILE.toml", "Any of the planet's options, from a file; flags win"});
  return options;
}

Options planet_or_world() {
  return Options{{"WORLD", "FILE",
                  "A world file or a postgresql:// URL. Without one, the options below describe a planet that is not "
                  "saved"}} +
         planet_options();
}

Option world_option() { return {"WORLD", "FILE", "A world file, or a postgresql:// URL", true}; }
Option json_option() { return {"--json", "", "Print one JSON object, and nothing else, on standard output"}; }
Option threads_option() { return {"--threads", "N", "Default: one for each processor"}; }

}  // namespace terrella
