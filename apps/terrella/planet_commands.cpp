// Commands that describe a planet: info, probe and map.

#include <fmt/core.h>

#include "commands.hpp"
#include "terrain/ray_cast.hpp"
#include "world/map_picture.hpp"

namespace terrella {
namespace {

void print_info(const Arguments& arguments) {
  print_report(describe(*arguments.world(Access::read)), arguments.has("--json"));
}

void probe(const Arguments& arguments) {
  const Vec3 up = direction_of(parse_place("--at", arguments.text("--at")).lat_lon);
  const std::unique_ptr<OpenWorld> world = arguments.world(Access::read);
  const Landscape& landscape = world->kind().landscape();
  std::vector<Field> fields = {{"ground_height", {}}, {"material", std::string("air")}, {"under_water", false}};
  if (const std::optional<RayHit> ground = find_ground(world->terrain(), up)) {
    const double height = glm::length(ground->position) - landscape.planet().radius;
    fields[0].value = std::round(height * 1000) / 1000 + 0.0;
    fields[1].value = world->terrain().palette()[ground->material].name;
    fields[2].value = landscape.is_sea(ground->position + up * (0.01 * world->kind().cell_size()));
  }
  print_report(fields, arguments.has("--json"));
}

void map(const Arguments& arguments) {
  const std::vector size = arguments.dimensions("--size", 2, Picture::max_size).value_or(std::vector{2048, 1024});
  JobPool jobs(arguments.workers());
  require_png(arguments.text("--output"));
  const std::unique_ptr<OpenWorld> world = arguments.world(Access::read);
  OutputFile file(arguments.text("--output"));
  write_png(draw_map(world->terrain(), size[0], size[1], jobs), file);
  print_report(
      {{"width", std::int64_t{size[0]}}, {"height", std::int64_t{size[1]}}, {"seed", world->kind().planet().seed}},
      arguments.has("--json"));
}

}  // namespace

std::vector<Field> describe(OpenWorld& world) {
  const Planet& planet = world.kind().planet();
  return {{"terrain", std::string(name_of(planet.terrain))},
          {"preset", std::string(name_of(planet.preset))},
          {"radius", planet.radius},
          {"cell_size", world.kind().cell_size()},
          {"seed", planet.seed},
          {"relief", planet.relief},
          {"land", planet.land},
          {"caves", planet.caves},
          {"vegetation", planet.vegetation},
          {"levels", std::int64_t{world.kind().root_level() + 1}},
          {"edits", world.edit_count()},
          {"content_hash", fmt::format("{:016x}", world.terrain().content_hash())},
          {"format_version",
           std::int64_t{world.store() != nullptr ? world.store()->format_version() : world_format_version}},
          {"generator_version", std::int64_t{generator_version}}};
}

std::vector<Command> planet_commands() {
  return {{"info", "Describe a planet", "info my.world --json", planet_or_world() + Options{json_option()}, print_info},
          {"probe", "Find the topmost ground at a place", "probe --seed 7 --at -33.9,18.4",
           planet_or_world() + Options{{"--at", "LAT,LON", "In degrees", true}, json_option()}, probe},
          {"map", "Draw an equirectangular map", "map --seed 7 -o map.png",
           planet_or_world() + Options{{"-o,--output", "OUT.png", "The picture to write", true},
                                       {"--size", "WxH", "Default 2048x1024"},
                                       threads_option(),
                                       json_option()},
           map}};
}

}  // namespace terrella
