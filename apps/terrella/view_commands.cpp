// Commands that need a graphics device: play, render and devices.

#include <fmt/format.h>

#include "cli/server_program.hpp"
#include "commands.hpp"

#if TERRELLA_GRAPHICS
#include "render/vulkan/devices.hpp"
#include "ui/client.hpp"
#include "ui/snapshot.hpp"
#endif

namespace terrella {
namespace {

#if TERRELLA_GRAPHICS

void play(const Arguments& arguments) {
  if (arguments.has("--new") && (arguments.has("WORLD") || arguments.has("--connect")))
    throw UsageError("give only one of a world, --new and --connect");
  PlayRequest request = play_request_in(arguments);
  if (arguments.has("--new")) {
    request.new_planet = request.hosting ? arguments.planet(server_planet_request(arguments)) : arguments.planet();
  } else if (request.hosting) {
    request.world = open_or_create(arguments, std::nullopt);
  } else if (arguments.names_a_planet() || request.view.place) {
    request.world = arguments.world(Access::write);
  }
  request.on_open = [&arguments] { arguments.announce_seed(); };
  App app;
  app.planet.preset = Preset::continents;
  app.shows.worlds = app.shows.building = true;
  run_client(app, std::move(request));
}

void render(const Arguments& arguments) {
  constexpr std::array<std::string_view, 2> views = {"orbit", "ground"};
  constexpr std::array<std::string_view, 1> debug_modes = {"mask"};
  SnapshotRequest request = {.view = view_in(arguments), .lamp = arguments.has("--lamp")};
  const bool has_height = request.view.place && request.view.place->height;
  request.from_orbit =
      arguments.has("--view") ? parse_choice("--view", arguments.text("--view"), views) == 0 : !has_height;
  request.mask = arguments.has("--debug") && parse_choice("--debug", arguments.text("--debug"), debug_modes) == 0;
  request.frames = arguments.integer("--frames", 1, 100'000).value_or(0);
  JobPool jobs(arguments.workers());
  require_png(arguments.text("--output"));
  World world = arguments.world(Access::read);
  OutputFile file(arguments.text("--output"));
  const Snapshot snapshot = take_snapshot(world, request, jobs);
  write_png(snapshot.picture, file);
  std::vector<Field> report = {{"triangles", std::uint64_t{snapshot.triangles}},
                               {"chunks", std::uint64_t{snapshot.chunks}},
                               {"draw_calls", std::uint64_t{snapshot.draw_calls}},
                               {"mesh_bytes", std::uint64_t{snapshot.mesh_bytes}},
                               {"load_seconds", snapshot.load_seconds},
                               {"draw_seconds", snapshot.draw_seconds},
                               {"seed", world.planet().seed},
                               {"device", snapshot.device}};
  if (request.frames > 0) {
    const auto milliseconds = [](double seconds) { return std::round(seconds * 1e6) / 1e3; };
    Field::Group passes;
    for (std::size_t i = 0; i < pass_names.size(); ++i)
      passes.fields.push_back({std::string(pass_names[i]), milliseconds(snapshot.pass_seconds[i])});
    report.insert(report.end(), {{"frame_ms", milliseconds(snapshot.frame_seconds)}, {"pass_ms", passes}});
  }
  print_report(report, arguments.has("--json"));
}

void print_devices(const Arguments& arguments) {
  Field::Rows rows;
  for (const DeviceInfo& device : list_devices()) {
    rows.push_back({{"index", std::int64_t{device.index}},
                    {"name", device.name},
                    {"type", std::string(device.type_name())},
                    {"usable", device.lacks.empty()}});
    if (arguments.has("--json")) continue;
    fmt::print("{}  {}: {}{}\n", device.index, printable(device.name), device.type_name(),
               device.lacks.empty() ? "" : "; lacks " + device.lacks);
  }
  if (arguments.has("--json")) print_report({{"devices", rows}}, true);
}

#else

void play(const Arguments& /*arguments*/) {
  throw Error("this build has no graphics; build again with -DTERRELLA_GRAPHICS=ON");
}
constexpr auto render = play;
constexpr auto print_devices = play;

#endif

}  // namespace

std::vector<Command> view_commands() {
  return {
      {"play", "Open a window, and walk, dig and build", "play --terrain smooth --seed 7",
       planet_or_world() + view_options() + multiplayer_options() +
           Options{{"--new", "", "Save the planet as a new world among your own, and play that"}},
       play},
      {"render", "Draw a picture, with no window", "render --seed 7 --view ground -o view.png",
       planet_or_world() +
           Options{{"-o,--output", "OUT.png", "The picture to write", true},
                   {"--view", "NAME", "orbit, or ground; default orbit, unless --at has a height"}} +
           view_options() +
           Options{{"--lamp", "", "Light the player's lamp"},
                   {"--frames", "N", "Draw it so many times more, and give the median time of a frame and each pass"},
                   {"--debug", "mask", "Draw the front faces of terrain white and all else black"},
                   json_option()},
       render},
      {"devices", "List the graphics devices, for --device", "devices --json", {json_option()}, print_devices}};
}

}  // namespace terrella
