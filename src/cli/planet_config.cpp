#include "cli/planet_config.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "base/text.hpp"
#include "exchange/heights/height_image.hpp"
#include "generate/heightmap/heightmap.hpp"

namespace terrella {
namespace {

constexpr std::array<PlanetOption, 6> heightmap_options = {
    {{"heightmap", "FILE", "Heights for the whole globe: an equirectangular PNG, JPEG or TIFF, north up"},
     {"heightmap_raw", "WxH:TYPE", "The heightmap has no header; u8, u16le, u16be, i16le, i16be or f32le"},
     {"height_scale", "S", "Metres = sample * S + O; with neither, the map is fitted to the planet"},
     {"height_offset", "O", "See --height-scale"},
     {"left_longitude", "DEG", "Of the heightmap's left edge; default -180, or a GeoTIFF's own"},
     {"detail", "F", "Generated hills, caves and trees on a heightmap, from 0 (none) to 2; default 1"}}};

constexpr PlanetOption inset_option = {
    "inset", "FILE",
    "A regional map of heights, laid in its true place: a GeoTIFF in degrees, or an SRTM .hgt; may be repeated", true};

// By the option's name.
using HeightmapEntries = std::map<std::string_view, TomlEntry>;

// A config file names files from its own folder.
std::filesystem::path path_of(const PlanetRequest& request, std::string_view option, const std::string& file) {
  return (request.config && !request.flags.contains(option) ? request.config->parent_path() : "") / file;
}

Planet with_asked_heightmap(const Planet& planet, const HeightmapEntries& entries, const PlanetRequest& request) {
  if (!entries.contains("heightmap"))
    throw UsageError(fmt::format("{} needs a heightmap; name one with --heightmap", entries.begin()->second.where));
  const auto number = [&entries](std::string_view name) {
    const auto entry = entries.find(name);
    return entry == entries.end() ? std::nullopt
                                  : std::optional(require_number(entry->second.where, entry->second.value));
  };
  MapPlacement placement;
  for (const auto& [name, member] : placement_fields) placement.*member = number(name).value_or(placement.*member);
  validate(placement,
           [&entries](std::string_view name) { return entries.contains(name) ? entries.at(name).where : ""; });
  HeightmapOptions options = {number("height_scale"),
                              number("height_offset"),
                              placement.left_longitude,
                              placement.detail,
                              std::nullopt,
                              request.warn,
                              entries.contains("left_longitude")};
  if (const auto raw = entries.find("heightmap_raw"); raw != entries.end())
    options.raw = parse_raw_grid(raw->second.where, raw->second.value);

  return with_heightmap(planet, path_of(request, "heightmap", entries.at("heightmap").value), options);
}

std::vector<std::string_view> parameter_names() {
  std::vector<std::string_view> names;
  for (const PlanetOption& option : planet_option_list()) names.push_back(option.name);
  return names;
}

std::vector<TomlEntry> read_config(const PlanetRequest& request, bool for_server) {
  if (!request.config) return {};
  std::vector<std::string_view> keys = parameter_names();
  const std::size_t first_for_server = keys.size();
  keys.insert(keys.end(), request.server_keys.begin(), request.server_keys.end());
  constexpr std::array<std::string_view, 3> tables = {"planet", "landscape", "server"};
  std::vector<TomlEntry> entries =
      read_toml(*request.config, keys, std::span(tables).first(request.server_keys.empty() ? 2 : 3),
                std::array{inset_option.name});
  std::erase_if(entries, [&](const TomlEntry& entry) { return (entry.key >= first_for_server) != for_server; });
  for (TomlEntry& entry : entries) entry.key -= for_server ? first_for_server : 0;
  return entries;
}

}  // namespace

std::vector<PlanetOption> planet_option_list() {
  std::vector<PlanetOption> options;
  for (const PlanetParameter& parameter : planet_parameters())
    options.push_back({parameter.name, parameter.value_name, parameter.help});
  options.insert(options.end(), heightmap_options.begin(), heightmap_options.end());
  options.push_back(inset_option);
  return options;
}

std::vector<TomlEntry> server_entries(const PlanetRequest& request) { return read_config(request, true); }

ChosenPlanet choose_planet(const PlanetRequest& request) {
  const std::span<const PlanetParameter> parameters = planet_parameters();
  const std::vector<std::string_view> names = parameter_names();
  std::vector<TomlEntry> entries = read_config(request, false);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const auto flag = request.flags.find(names[i]); flag != request.flags.end()) {
      entries.push_back({i, flag->second, flag_for(names[i])});
    }
  }

  ChosenPlanet chosen = {request.base.value_or(Planet()), !request.base};
  std::vector<std::string> sources(names.begin(), names.end());
  HeightmapEntries for_heightmap;
  for (const auto& [key, value, where] : entries) {
    if (key >= parameters.size()) {
      for_heightmap[names[key]] = {key, value, where};
      continue;
    }
    parameters[key].set(chosen.planet, where, value);
    sources[key] = where;
    chosen.seed_is_random = chosen.seed_is_random && names[key] != "seed";
  }
  validate(chosen.planet,
           [&](std::string_view name) { return sources[std::size_t(std::ranges::find(names, name) - names.begin())]; });
  const auto insets = for_heightmap.extract(inset_option.name);
  if (!for_heightmap.empty()) chosen.planet = with_asked_heightmap(chosen.planet, for_heightmap, request);
  const std::vector<std::string> files =
      absl::StrSplit(insets ? insets.mapped().value : "", list_separator, absl::SkipEmpty());
  for (const std::string& file : files)
    chosen.planet = with_inset(chosen.planet, path_of(request, inset_option.name, file), request.warn);
  if (chosen.seed_is_random) chosen.planet.seed = random_seed();
  return chosen;
}

std::string flag_for(std::string_view name) {
  std::string flag = "--" + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::uint64_t random_seed() { return std::random_device()() % 1'000'000'000; }

}  // namespace terrella
