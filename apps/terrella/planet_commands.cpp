// Commands that describe a planet: info, probe and map.

#include <fmt/format.h>

#include <terrella/world/export.hpp>

#include "commands.hpp"
#include "exchange/picture.hpp"
#include "generate/heightmap/heightmap.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

void print_info(const Arguments& arguments) {
  print_report(describe(*arguments.world(Access::read)), arguments.has("--json"));
}

void probe(const Arguments& arguments) {
  const Vec3 up = direction_of(parse_place("--at", arguments.text("--at")).lat_lon);
  const std::unique_ptr<WorldState> world = arguments.world(Access::read);
  const Generator& generator = world->generator();
  std::vector<Field> fields = {{"ground_height", {}}, {"material", std::string("air")}, {"under_water", false}};
  if (const std::optional<RayHit> ground = find_ground(world->terrain(), up)) {
    const double height = glm::length(ground->position) - generator.radius();
    fields[0].value = std::round(height * 1000) / 1000 + 0.0;
    fields[1].value = world->terrain().palette()[ground->material].name;
    fields[2].value = generator.is_sea(ground->position + up * (0.01 * world->lattice().cell_size()));
  }
  print_report(fields, arguments.has("--json"));
}

void map(const Arguments& arguments) {
  const std::vector size = arguments.dimensions("--size", 2, Picture::max_size).value_or(std::vector{2048, 1024});
  const MapExport options = {size[0], size[1], arguments.workers() + 1};
  const std::string& path = arguments.text("--output");
  require_png(path);
  World world = WorldState::wrap(arguments.world(Access::read));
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

std::vector<Field> describe_heightmap(const Heightmap& map) {
  std::vector<Field> fields = {{"heightmap", fmt::format("{}x{}", map.width(), map.height())}};
  for (const auto& [name, member] : placement_fields) fields.push_back({std::string(name), map.placement().*member});
  fields.insert(fields.end(), {{"lowest", map.lowest()}, {"highest", map.highest()}});
  return fields;
}

}  // namespace

std::vector<Field> with_contents(std::vector<Field> fields, WorldState& world) {
  fields.push_back({"edits", world.edit_count()});
  fields.push_back({"content_hash", fmt::format("{:016x}", world.terrain().content_hash())});
  return fields;
}

std::vector<Field> describe(WorldState& world) {
  const Planet& planet = world.planet();
  std::vector<Field> fields = {{"terrain", std::string(name_of(planet.terrain))},
                               {"preset", std::string(name_of(planet.preset))},
                               {"radius", planet.radius},
                               {"cell_size", world.lattice().cell_size()},
                               {"seed", planet.seed},
                               {"relief", planet.relief},
                               {"land", planet.land},
                               {"caves", planet.caves},
                               {"vegetation", planet.vegetation},
                               {"levels", std::int64_t{world.lattice().root_level() + 1}}};
  fields = with_contents(std::move(fields), world);
  const std::int64_t format = world.store() != nullptr ? world.store()->format_version() : world_format_version;
  fields.insert(fields.end(),
                {{"format_version", format}, {"generator_version", std::int64_t{generator_of(planet).type.version}}});
  if (planet.heightmap) std::ranges::move(describe_heightmap(*planet.heightmap), std::back_inserter(fields));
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
