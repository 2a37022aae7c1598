#include "cli/server_program.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "generate/heightmap/heightmap.hpp"
#include "net/credentials.hpp"
#include "server/server_state.hpp"
#include "store/world_address.hpp"

namespace terrella {
namespace {

struct ServerSetting {
  std::string_view name;
  const char* value_name;
  const char* help;
  void (*set)(ServerOptions& options, const std::string& what, const std::string& text);
  std::string (*shown)(const ServerOptions& options) = nullptr;  // For the help, if it has a default.
};

template <auto Member>
std::string shown_as_is(const ServerOptions& options) {
  return fmt::format("{}", options.*Member);
}

// clang-format off
constexpr ServerSetting password_setting = {"password_file", "FILE", "Holds the server's password",
    [](auto& to, auto&, auto& text) { to.password = read_password(text); }};

constexpr std::array server_settings = {
    ServerSetting{"bind", "ADDRESS[:PORT]", "127.0.0.1 is this machine alone, and 0.0.0.0 lets others in",
        [](auto& to, auto& what, auto& text) {
          const auto [host, port] = Endpoint::parse(what, text, to.port, 0);
          to.address = host;
          to.port = port; },
        shown_as_is<&ServerOptions::address>},
    ServerSetting{"port", "N", "UDP, where 0 picks a free one",
        [](auto& to, auto& what, auto& text) { to.port = std::uint16_t(require_integer(what, text, 0, 65535)); },
        shown_as_is<&ServerOptions::port>},
    password_setting,
    ServerSetting{"max_players", "N", "Up to 4000",
        [](auto& to, auto& what, auto& text) { to.max_players = require_integer(what, text, 1, 4000); },
        shown_as_is<&ServerOptions::max_players>},
    ServerSetting{"players_per_address", "N", "From any other machine",
        [](auto& to, auto& what, auto& text) { to.players_per_address = require_integer(what, text, 1, 1000); },
        shown_as_is<&ServerOptions::players_per_address>},
    ServerSetting{"admit", "WHO", "everyone, or allowed: only those whom 'allow' has named",
        [](auto& to, auto& what, auto& text) {
          to.allowed_only = parse_choice(what, text, std::array<std::string_view, 2>{"everyone", "allowed"}) == 1; },
        [](auto& from) -> std::string { return from.allowed_only ? "allowed" : "everyone"; }},
    ServerSetting{"travel", "WHO", "Who may travel to their markers: operators, or everyone",
        [](auto& to, auto& what, auto& text) {
          to.travel = parse_choice(what, text, std::array<std::string_view, 2>{"operators", "everyone"}) == 1; },
        [](auto& from) -> std::string { return from.travel ? "everyone" : "operators"; }},
    ServerSetting{"greeting", "TEXT", "Shown to each player who joins",
        [](auto& to, auto&, auto& text) { to.greeting = text; }},
    ServerSetting{"max_brush", "CELLS", "The largest brush radius, up to 16",
        [](auto& to, auto& what, auto& text) { to.max_brush = require_number(what, text); },
        shown_as_is<&ServerOptions::max_brush>},
    ServerSetting{"edits_per_second", "N", "For each player",
        [](auto& to, auto& what, auto& text) { to.edits_per_second = require_number(what, text); },
        shown_as_is<&ServerOptions::edits_per_second>},
    ServerSetting{"kilobytes_per_second", "N", "Of terrain, for each player",
        [](auto& to, auto& what, auto& text) { to.kilobytes_per_second = require_number(what, text); },
        shown_as_is<&ServerOptions::kilobytes_per_second>},
    ServerSetting{"key_file", "FILE", "The server's key, made if missing; default: in the user's data folder",
        [](auto& to, auto&, auto& text) { to.key_file = text; }},
    ServerSetting{"advertise", "HOST[:PORT]", "Where players reach this server of a fleet; default: where it listens",
        [](auto& to, auto&, auto& text) { to.advertise = text; }},
    ServerSetting{"metrics", "[ADDRESS:]PORT", "Serve /metrics and /health over HTTP, by default to this machine alone",
        [](auto& to, auto&, auto& text) { to.metrics = text; }},
};
// clang-format on

Option option_for(const ServerSetting& setting) { return {flag_for(setting.name), setting.value_name, setting.help}; }

}  // namespace

Options server_options(const ServerOptions& base) {
  Options options;
  for (const ServerSetting& setting : server_settings) {
    options.push_back(option_for(setting));
    if (setting.shown != nullptr) options.back().help += "; default " + setting.shown(base);
  }
  return options;
}

Option password_option() { return option_for(password_setting); }

Options join_options() {
  return {{"--connect", "HOST[:PORT]", "The server to join; the default port is 29170"},
          {"--accept-key", "FINGERPRINT", "Trust the server's key although it has changed"}};
}

Options multiplayer_options(const ServerOptions& base) {
  return join_options() +
         Options{{"--name", "NAME", "Yours, as others see it; default: the last used, or your login name"},
                 {"--invitation", "CODE", "From a host who has kept that name for you"},
                 {"--host", "", "Let others join as you play"}} +
         server_options(base);
}

Options view_options() {
  return {{"--at", "LAT,LON[,HEIGHT]", "In degrees, and metres above sea level; default: somewhere pleasant"},
          {"--heading", "DEG", "Clockwise from north"},
          {"--pitch", "DEG", "-90 is straight down"},
          {"--time", "HOUR", "The local time of day, from 0 to 24"},
          {"--size", "WxH", "Default 1280x720"},
          {"--quality", "NAME", "low, medium or high"},
          {"--device", "N|NAME", "A graphics device's number, or part of its name; default: the best"},
          threads_option()};
}

PlanetRequest server_planet_request(const Arguments& arguments) {
  PlanetRequest request = arguments.planet_request();
  for (const ServerSetting& setting : server_settings) request.server_keys.push_back(setting.name);
  return request;
}

ServerOptions server_options_in(const Arguments& arguments, const ServerOptions& base) {
  const PlanetRequest request = server_planet_request(arguments);
  std::vector<TomlEntry> entries = server_entries(request);
  for (TomlEntry& entry : entries) {
    // Paths in a config file start from its folder.
    if (request.config && server_settings[entry.key].name.ends_with("_file"))
      entry.value = request.config->parent_path() / entry.value;
  }
  for (std::size_t i = 0; i < server_settings.size(); ++i) {
    const std::string flag = flag_for(server_settings[i].name);
    if (!arguments.has(flag)) continue;
    std::erase_if(entries, [i](const TomlEntry& entry) { return entry.key == i; });
    entries.push_back({i, arguments.text(flag), flag});
  }
  ServerOptions options = base;
  std::optional<TomlEntry> port_from;
  for (const auto& [key, value, where] : entries) {
    const std::uint16_t port = options.port;
    server_settings[key].set(options, where, value);
    const std::string_view name = server_settings[key].name;
    if (name == "port" || (name == "bind" && value.find(':') != std::string::npos)) {
      // `port` and `bind` can both set the port. A flag overrides the file; two flags or two lines must agree.
      if (port_from && port != options.port && port_from->where.starts_with("--") == where.starts_with("--"))
        throw UsageError(fmt::format("{} and {} give different ports; keep one", port_from->where, where));
      port_from = {key, value, where};
    }
    try {
      validate(options);
    } catch (const UsageError& fault) {
      throw UsageError(fmt::format("{}: {}", where, fault.what()));
    }
  }
  return options;
}

JoinOptions join_options_in(const Arguments& arguments) {
  const auto text = [&arguments](const char* flag) { return arguments.has(flag) ? arguments.text(flag) : ""; };
  if (arguments.has("--connect")) Endpoint::parse("--connect", text("--connect"), default_port);
  if (const auto fault = arguments.has("--name") ? fault_in_name(text("--name")) : std::nullopt)
    throw UsageError("--name: " + *fault);
  if (arguments.has("--accept-key") && !is_fingerprint(folded_name(text("--accept-key"))))
    throw UsageError(fmt::format("--accept-key: '{}' is not a fingerprint of 32 hex digits", text("--accept-key")));
  return {.server = text("--connect"),
          .name = text("--name"),
          .password = arguments.has("--password-file") ? read_password(text("--password-file")) : "",
          .accept_key = text("--accept-key"),
          .invitation = text("--invitation")};
}

World open_or_create(const Arguments& arguments, const std::optional<Planet>& base, Access access) {
  PlanetRequest request = server_planet_request(arguments);
  request.base = base;
  if (!arguments.has("WORLD")) return World(arguments.planet(request));
  const std::filesystem::path path = arguments.text("WORLD");
  if (!world_exists(path)) {
    const Planet planet = arguments.planet(request);
    try {
      create_world(path, planet);
      return World::open_for(planet, path, access);
    } catch (const Error&) {
      // The servers of a new fleet may all start at once.
      if (!is_url(path.string()) || !world_exists(path)) throw;
    }
  }
  World world = World::open_for(base.value_or(Planet()), path, access);
  request.base = world.planet();
  Planet asked = arguments.planet(request);
  // A later release may decode the same heightmap file differently, so the world's stored copy wins.
  if (const auto& own = world.planet().heightmap; own && asked.heightmap->hash() != own->hash()) {
    asked.heightmap = own;
    if (asked == world.planet())
      request.warn(fmt::format("{}: keeps the heightmap that it was made with; the options give another",
                               without_passwords(path.string())));
  }
  if (asked != world.planet())
    throw UsageError(
        fmt::format("{}: holds another planet than the options describe; leave them out, or name a new world",
                    without_passwords(path.string())));
  return world;
}

}  // namespace terrella
