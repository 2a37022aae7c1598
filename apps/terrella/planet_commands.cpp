// Commands that describe a planet: info, probe, count, rivers and map.

#include <fmt/format.h>
#include <algorithm>

#include <terrella/world/export.hpp>
#include <terrella/world/heightmap.hpp>

#include "base/text.hpp"
#include "commands.hpp"

namespace terrella {
namespace {

void print_info(const Arguments& arguments) {
  print_report(describe(arguments.inspected_world()), arguments.has("--json"));
}

void probe(const Arguments& arguments) {
  const Vec3 up = direction_of(parse_place("--at", arguments.text("--at")).lat_lon);
  World world = arguments.world(Access::read);
  std::vector<Field> fields = {{"ground_height", {}},
                               {"material", std::string("air")},
                               {"under_water", false},
                               {"water_height", {}},
                               {"biome", {}}};
  const auto height_of = [&world](const Vec3& point) {
    return std::round((glm::length(point) - world.planet().radius) * 1000) / 1000 + 0.0;
  };
  const WorldLiquids liquids(world);
  if (const std::optional<Hit> ground = world.ground_at(up)) {
    fields[0].value = height_of(ground->position);
    fields[1].value = world.material(ground->material).name;
    fields[2].value = liquids.at(ground->position + up * (0.01 * world.cell_size())).kind == LiquidKind::water;
  }
  if (const std::optional<Vec3> surface = liquids.surface_at(up)) fields[3].value = height_of(*surface);
  if (std::string biome = world.biome_at(up); !biome.empty()) fields[4].value = std::move(biome);
  print_report(fields, arguments.has("--json"));
}

void count(const Arguments& arguments) {
  const Place place = parse_place("--at", arguments.text("--at"));
  World world = arguments.world(Access::read);
  const double radius = arguments.number("--size", 0, as_printed(512 * world.cell_size())).value_or(0);
  const Vec3 centre = locate(world, place);
  print_report({amounts("cells", world, world.count(centre, radius)),
                amounts("liquids", world, {}, WorldLiquids(world).count(centre, radius))},
               arguments.has("--json"));
}

void list_rivers(const Arguments& arguments) {
  const auto wanted = std::size_t(arguments.integer("--count", 1, 10'000).value_or(10));
  const auto rounded = [](double value, double parts) { return std::round(value * parts) / parts + 0.0; };
  const auto place_of = [&](const Vec3& direction) {
    const auto [latitude, longitude] = lat_lon_of(direction);
    return std::vector{rounded(latitude, 1e7), rounded(longitude, 1e7)};
  };
  Field::Rows rows;
  for (const River& river : arguments.world(Access::read).rivers(wanted)) {
    std::vector<std::vector<double>> course;
    std::ranges::transform(river.course, std::back_inserter(course), place_of);
    rows.push_back({{"mouth", course.back()},
                    {"basin_km2", rounded(river.basin / 1e6, 1e3)},
                    {"length_km", rounded(river.length / 1e3, 1e3)}});
    if (arguments.has("--json")) rows.back().push_back({"course", course});
  }
  print_list("rivers", rows, arguments.has("--json"));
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

Field amounts(std::string name, World& world, const std::array<std::int64_t, 256>& cells,
              const LiquidAmounts& liquids) {
  Field::Counts counts;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] != 0) counts[world.material(Material(i)).name] = cells[i];
  }
  if (liquids.empty()) return {std::move(name), counts};
  Field::Group both;
  for (const auto& [material, count] : counts) both.fields.push_back({material, count});
  for (const auto& [kind, amount] : liquids)
    both.fields.push_back({WorldLiquids(world).info(kind).name, std::round(amount * 1e4) / 1e4});
  return {std::move(name), both};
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
  fields.push_back({"entities", info.entities});
  if (!info.game.empty()) fields.push_back({"game", info.game});
  if (const int insets = count_insets(planet); insets > 0) fields.push_back({"insets", std::int64_t{insets}});
  if (planet.heightmap) std::ranges::move(describe_heightmap(info_of(*planet.heightmap)), std::back_inserter(fields));
  return fields;
}

std::vector<Command> planet_commands() {
  return {
      {"info", "Describe a planet", "info my.world --json", planet_or_world() + Options{json_option()}, print_info},
      {"probe", "Find the topmost ground at a place", "probe --seed 7 --at -33.9,18.4",
       planet_or_world() + Options{{"--at", "LAT,LON", "In degrees", true}, json_option()}, probe},
      {"count", "Count the cells and liquids around a place", "count my.world --at -33.9,18.4 --size 20",
       planet_or_world() + Options{{"--at", "LAT,LON[,HEIGHT]", "The centre; without a height, on the ground", true},
                                   {"--size", "M", "The radius, up to 512 cells", true},
                                   json_option()},
       count},
      {"rivers", "List the largest rivers, by basin", "rivers --preset continents --seed 7",
       planet_or_world() + Options{{"--count", "N", "Default 10"}, json_option()}, list_rivers},
      {"map", "Draw an equirectangular map", "map --seed 7 -o map.png",
       planet_or_world() + Options{{"-o,--output", "OUT.png", "The picture to write", true},
                                   {"--size", "WxH", "Default 2048x1024"},
                                   {"--heights", "", "Write 16-bit heights, for --heightmap, instead of colours"},
                                   threads_option(),
                                   json_option()},
       map}};
}

}  // namespace terrella
