#include "generate/additions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "generate/planet.hpp"

namespace terrella {
namespace {

struct PackedAdditions {
  Bytes heightmap;
  std::optional<Geography> geography;
  std::vector<std::pair<InsetPlace, Bytes>> insets{};

  void fields(auto& visit) { visit(heightmap, geography, insets); }
};

// Checks one entry of a geography, and names it in any message.
class EntryCheck {
 public:
  EntryCheck(std::string_view kind, std::string_view name)
      : what_(fmt::format("the {} '{}'", kind, clipped(name, 32))) {}

  void require(bool holds, std::string_view fault) const {
    if (!holds) throw UsageError(fmt::format("{} {}", what_, fault));
  }
  void range(std::string_view field, double value, double low, double high) const {
    require_range(fmt::format("{}: {}", what_, field), value, low, high);
  }
  void name(std::string_view name) const {
    require(
        !name.empty() && name.size() <= 32 && std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; }),
        "needs a name of 1 to 32 printable ASCII characters");
  }
  void solid(std::initializer_list<Material> materials) const {
    require(std::min(materials) > Material::bedrock, "cannot be made of air or bedrock");
  }

 private:
  std::string what_;
};

void validate_plant(const Geography::Plant& plant) {
  const EntryCheck check("plant", plant.name);
  check.name(plant.name);
  check.require(plant.form <= Geography::Form::prefab, "has no known form");
  check.range("height", plant.height, 1, 32);
  check.solid({plant.stem, plant.crown});
  if (plant.form != Geography::Form::prefab) return;
  const auto& [size, cells, sunk] = plant.prefab;
  for (const int side : size) check.range("a side of its prefab", side, 1, Geography::longest_prefab);
  check.require(std::ssize(cells) == std::int64_t{size[0]} * size[1] * size[2],
                "has a prefab whose cells do not fill its size");
  check.require(std::ranges::count(cells, Material::bedrock) == 0, "cannot be made of bedrock");
  check.range("sunk", sunk, 0, size[2]);
}

void validate_biome(const Geography::Biome& biome, const Geography& geography) {
  const EntryCheck check("biome", biome.name);
  check.name(biome.name);
  check.require(biome.habitat <= Geography::Habitat::volcano, "has no known habitat");
  check.range("warmth", biome.warmth, 0, 1);
  check.range("rain", biome.rain, 0, 1);
  check.solid({biome.cover, biome.patches, biome.soil});
  check.range("the number of its stands", double(biome.stands.size()), 0, Geography::most_entries);
  double total = 0;
  for (const auto& [plant, share] : biome.stands) {
    check.require(std::ranges::count(geography.plants, plant, &Geography::Plant::name) == 1,
                  fmt::format("has a stand of '{}', which must name exactly one plant", clipped(plant, 32)));
    check.range("a stand's share", share, 0, 1);
    total += share;
  }
  check.require(total <= 1 + 1e-9, "has stands whose shares add up to more than 1");
}

void validate_ore(const Geography::Ore& ore, std::size_t number) {
  const EntryCheck check("ore", std::to_string(number));
  check.solid({ore.material});
  check.range("shallowest", ore.shallowest, 0, Planet::max_radius);
  check.range("deepest", ore.deepest, ore.shallowest, Planet::max_radius);
  check.range("share", ore.share, 0, 1);
  check.range("radius", ore.radius, 0.5, 4);
  check.range("the number of its rocks", double(ore.rocks.size()), 0, 256);
}

}  // namespace

void validate(const Geography& geography) {
  const auto& [biomes, plants, ores] = geography;
  require_range("the number of a geography's biomes, of its plants and of its ores",
                double(std::max({biomes.size(), plants.size(), ores.size()})), 0, Geography::most_entries);
  if (std::ranges::count(biomes, Geography::Habitat::land, &Geography::Biome::habitat) == 0)
    throw UsageError("a geography needs a biome on land");
  std::ranges::for_each(plants, validate_plant);
  for (const Geography::Biome& biome : biomes) validate_biome(biome, geography);
  for (std::size_t i = 0; i < ores.size(); ++i) validate_ore(ores[i], i + 1);
}

bool has_geography(Preset preset) { return preset >= Preset::continents; }

void require_geography(Preset preset) {
  if (has_geography(preset)) return;
  throw UsageError(
      fmt::format("the preset {} has no geography; choose continents, islands, canyons or volcanic", name_of(preset)));
}

Planet with_geography(Planet planet, const Geography& geography) {
  validate(geography);
  PlanetAdditions additions = PlanetAdditions::of(planet);
  additions.geography = geography;
  planet.additions = std::make_shared<const PlanetAdditions>(std::move(additions));
  validate(planet);
  return planet;
}

std::uint64_t PlanetAdditions::hash() const {
  std::uint64_t result = hash_bytes(0, to_bytes(geography));
  for (const auto& inset : insets.all()) result = mix(result, inset->hash());
  return result;
}

Bytes PlanetAdditions::pack(std::span<const std::uint8_t> heightmap) const {
  PackedAdditions packed = {{heightmap.begin(), heightmap.end()}, geography};
  for (const auto& inset : insets.all()) packed.insets.emplace_back(inset->place(), inset->packed());
  return to_bytes(packed);
}

PlanetAdditions PlanetAdditions::unpack(std::span<const std::uint8_t> bytes, Bytes& heightmap) {
  std::optional packed = from_bytes<PackedAdditions>(bytes);
  if (!packed) throw UsageError("its insets or its geography are damaged");
  heightmap = std::move(packed->heightmap);
  PlanetAdditions additions = {std::move(packed->geography), {}};
  if (additions.geography) validate(*additions.geography);
  for (auto& [place, heights] : packed->insets) {
    std::optional<HeightGrid> grid = unpack_heights(heights);
    if (!grid) throw UsageError("an inset is damaged");
    additions.insets.add(std::make_shared<const Inset>(std::move(*grid), place, std::move(heights)));
  }
  return additions;
}

}  // namespace terrella
