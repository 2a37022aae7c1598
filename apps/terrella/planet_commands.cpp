// Commands that describe a planet: info, probe and map.

#include <fmt/format.h>

#include <terrella/world/export.hpp>
#include <terrella/world/heightmap.hpp>

#include "commands.hpp"

namespace terrella {
namespace {

void print_info(const Arguments& arguments) {
  print_report(describe(arguments.world(Access::read)), arguments.has("--json"));
}

void probe(const Arguments& arguments) {
  const Vec3 up = direction_of(parse_place("--at", arguments.text("--at")).lat_lon);
  World world = arguments.world(Access::read);
  std::vector<Field> fields = {{"ground_height", {}}, {"material", std::string("air")}, {"under_water", false}};
  if (const std::optional<Hit> ground = world.ground_at(up)) {
    const double height = glm::length(ground->position) - world.planet().radius;
    fields[0].value = std::round(height * 1000) / 1000 + 0.0;
    fields[1].value = world.material(ground->material).name;
    fields[2].value = world.is_sea(ground->position + up * (0.01 * world.cell_size()));
  }
  print_report(fields, arguments.has("--json"));
}

void map(const Arguments& arguments) {
  const std::vector size = arguments.dimensions("--size", 2, MapExport::max_size).value_or(std::vector{2048, 1024});
  const MapExport options = {size[0], size[1], arguments.workers() + 1};
  const std::string& path = arguments.text("--output");
  World world = arguments.world(Access::read);
  std::vector<Field> fields = {
      {"width", std::int64_t{size[0]}}, {"height", std::int64_t{size[1]}}, {"seed", world.planet().seed}};
  if (arguments.has("--heights")) {
    const auto [scale, offset] = export_heights(world, path, options);
    fields.insert(fields.end(), {{"height_scale", scale}, {"height_offset", offset}});
  } else {
    export_map(world, path, options);
  }
  print_report(fields, arguments.has("--json"));
}

std::vector<Field> describe_heightmap(const HeightmapInfo& map) {
  return {{"heightmap", fmt::format("{}x{}", map.width, map.height)},
          {"height_scale", map.height_scale},
          {"height_offset", map.height_offset},
          {"left_longitude", map.left_longitude},
          {"detail", map.detail},
          {"lowest", map.lowest},
          {"highest", map.highest}};
}

}  // namespace

std::vector<Field> with_contents(std::vector<Field> fields, const World& world) {
  fields.push_back({"edits", world.edit_count()});
  fields.push_back({"content_hash", fmt::format("{:016x}", world.content_hash())});
  return fields;
}

std::vector<Field> describe(const World& world) {
  const Planet& planet = world.planet();
  const WorldInfo info = world.info();
  std::vector<Field> fields = {{"terrain", std::string(name_of(planet.terrain))},
                               {"preset", std::string(name_of(planet.preset))},
                               {"radius", planet.radius},
                               {"cell_size", world.cell_size()},
                               {"seed", planet.seed},
                               {"relief", planet.relief},
                               {"land", planet.land},
                               {"caves", planet.caves},
                               {"vegetation", planet.vegetation},
                               {"levels", std::int64_t{info.levels}}};
  fields = with_contents(std::move(fields), world);
  fields.push_back({"format_version", std::int64_t{info.format_version}});
  fields.push_back({"generator_version", std::int64_t{info.generator_version}});
  if (planet.heightmap) std::ranges::move(describe_heightmap(info_of(*planet.heightmap)), std::back_inserter(fields));
  return fields;
}

std::vector<Command> planet_commands() {
  return {{"info", "Describe a planet", "info my.world --json", planet_or_world() + Options{json_option()}, print_info},
          {"probe", "Find the topmost ground at a place", "probe --seed 7 --at -33.9,18.4",
           planet_or_world() + Options{{"--at", "LAT,LON", "In degrees", true}, json_option()}, probe},
          {"map", "Draw an equirectangular map", "map --seed 7 -o map.png",
           planet_or_world() + Options{{"-o,--output", "OUT.png", "The picture to write", true},
                                       {"--size", "WxH", "Default 2048x1024"},
                                       {"--heights", "", "Write 16-bit heights, for --heightmap, instead of colours"},
                                       threads_option(),
                                       json_option()},
           map}};
}

}  // namespace terrella
