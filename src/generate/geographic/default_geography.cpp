// The biomes, plants and ores that the presets have unless a game gives its own. Worlds do not store them, so they can
// never change.

#include "generate/additions.hpp"

namespace terrella {
namespace geographic {
namespace {

std::vector<Geography::Plant> default_plants() {
  using enum Geography::Form;
  using enum Material;
  return {{"oak", oak, 14},
          {"maple", oak, 12, trunk, amber_leaves},
          {"birch", birch, 15},
          {"larch", spruce, 14, trunk, amber_leaves},
          {"pine", pine, 19, trunk, needles},
          {"spruce", spruce, 19, trunk, needles},
          {"palm", palm, 13},
          {"acacia", acacia, 10},
          {"kapok", kapok, 25},
          {"willow", willow, 11},
          {"cactus", cactus, 6, needles, needles},
          {"shrub", shrub, 3},
          {"juniper", shrub, 3, trunk, needles},
          {"snag", snag, 9},
          {"boulder", boulder, 3.5, stone, stone},
          {"red boulder", boulder, 3.5, clay, clay},
          {"lava bomb", boulder, 3, basalt, obsidian},
          {"hoodoo", hoodoo, 15, sandstone, clay},
          {"arch", arch, 19, clay, sandstone}};
}

// clang-format off
std::vector<Geography::Biome> waterside_biomes() {
  using enum Geography::Habitat;
  using enum Material;
  return {
    {"ocean",       sea,   0.7, 0.5, sand,   sand,   sand},
    {"cold ocean",  sea,   0.2, 0.5, gravel, gravel, gravel},
    {"river",       river, 0.5, 0.5, gravel, sand,   gravel},
    {"lake",        lake,  0.5, 0.5, sand,   gravel, clay},
    {"palm beach",  shore, 1,   0.5, sand,   sand,   sand,   {{"palm", 0.09}}},
    {"beach",       shore, 0.6, 0.5, sand,   sand,   sand,   {{"boulder", 0.004}}},
    {"shingle",     shore, 0.1, 0.5, gravel, stone,  gravel, {{"boulder", 0.02}}},
    {"lava field",  volcano, 0.8, 0.5, basalt, obsidian, basalt, {{"lava bomb", 0.02}, {"snag", 0.004}}}};
}

std::vector<Geography::Biome> green_biomes() {
  using enum Geography::Habitat;
  using enum Material;
  return {
    {"snowfield",     land, 0,    0.5,  snow,      snow,      snow},
    {"snowfield",     land, 0,    0.15, snow,      snow,      snow},
    {"snowfield",     land, 0,    0.85, snow,      snow,      snow},
    {"fell",          land, 0.12, 0.15, stone,     gravel,    gravel,    {{"boulder", 0.03}}},
    {"tundra",        land, 0.18, 0.4,  dry_grass, moss,      gravel,    {{"juniper", 0.03}, {"boulder", 0.015}}},
    {"snow forest",   land, 0.18, 0.75, snow,      moss,      dirt,      {{"spruce", 0.22}}},
    {"taiga",         land, 0.38, 0.7,  moss,      moss,      dirt,      {{"spruce", 0.42}, {"pine", 0.08}, {"larch", 0.04}}},
    {"pine heath",    land, 0.4,  0.38, grass,     dry_grass, dirt,      {{"pine", 0.14}, {"birch", 0.04}, {"juniper", 0.04}}},
    {"steppe",        land, 0.5,  0.12, dry_grass, dry_grass, dirt,      {{"shrub", 0.01}, {"boulder", 0.004}}},
    {"meadow",        land, 0.64, 0.42, grass,     grass,     dirt,      {{"oak", 0.016}, {"birch", 0.008}, {"shrub", 0.015}}},
    {"forest",        land, 0.62, 0.7,  moss,      grass,     dirt,      {{"oak", 0.22}, {"birch", 0.13}, {"maple", 0.05}, {"shrub", 0.04}}},
    {"marsh",         land, 0.68, 1,    moss,      grass,     clay,      {{"willow", 0.16}, {"shrub", 0.06}, {"snag", 0.01}}},
    {"desert",        land, 0.88, 0.04, sand,      sand,      sandstone, {{"cactus", 0.012}}},
    {"savanna",       land, 0.92, 0.34, dry_grass, grass,     clay,      {{"acacia", 0.03}, {"shrub", 0.015}}},
    {"rainforest",    land, 0.96, 0.78, moss,      grass,     dirt,      {{"kapok", 0.13}, {"palm", 0.12}, {"oak", 0.14}, {"shrub", 0.1}}}};
}

std::vector<Geography::Biome> red_biomes() {
  using enum Geography::Habitat;
  using enum Material;
  return {
    {"snowfield",     land, 0,    0.2,  snow,      snow,      snow},
    {"steppe",        land, 0.3,  0.15, dry_grass, sandstone, clay,      {{"juniper", 0.03}, {"red boulder", 0.006}}},
    {"pine mesa",     land, 0.55, 0.34, dry_grass, red_sand,  clay,      {{"pine", 0.07}, {"juniper", 0.06}}},
    {"badlands",      land, 0.7,  0.1,  clay,      red_sand,  clay,      {{"hoodoo", 0.009}, {"arch", 0.0012}, {"red boulder", 0.012}}},
    {"desert",        land, 1,    0.02, sand,      red_sand,  sandstone, {{"cactus", 0.008}, {"arch", 0.0004}}},
    {"slickrock",     land, 0.95, 0.2,  red_sand,  sandstone, sandstone, {{"cactus", 0.015}, {"arch", 0.0016}, {"hoodoo", 0.003}, {"juniper", 0.01}}},
    {"savanna",       land, 0.9,  0.4,  dry_grass, red_sand,  clay,      {{"acacia", 0.025}, {"shrub", 0.02}}},
    {"oasis",         land, 0.9,  0.6,  grass,     dry_grass, dirt,      {{"palm", 0.1}, {"willow", 0.04}, {"shrub", 0.06}}}};
}

std::vector<Geography::Biome> ashen_biomes() {
  using enum Geography::Habitat;
  using enum Material;
  return {
    {"snowfield",     land, 0,    0.4,  snow,      snow,      snow},
    {"fell",          land, 0.2,  0.3,  slate,     basalt,    basalt,    {{"lava bomb", 0.02}}},
    {"taiga",         land, 0.4,  0.75, moss,      moss,      dirt,      {{"spruce", 0.26}, {"larch", 0.1}}},
    {"moss heath",    land, 0.5,  0.48, moss,      basalt,    basalt,    {{"juniper", 0.03}, {"lava bomb", 0.01}}},
    {"ash plain",     land, 0.6,  0.2,  basalt,    gravel,    basalt,    {{"snag", 0.015}, {"lava bomb", 0.012}}},
    {"cinder desert", land, 1,    0.15, basalt,    clay,      basalt,    {{"lava bomb", 0.012}}},
    {"burnt forest",  land, 0.9,  0.45, basalt,    dry_grass, dirt,      {{"snag", 0.08}, {"maple", 0.03}}},
    {"rainforest",    land, 0.9,  0.8,  moss,      grass,     dirt,      {{"kapok", 0.08}, {"palm", 0.16}, {"shrub", 0.1}}}};
}
// clang-format on

std::vector<Geography::Ore> default_ores() {
  using enum Material;
  return {{coal_ore, 3, 70, 0.6, 1.7, {stone, sandstone, slate, limestone}},
          {copper_ore, 6, 110, 0.45, 1.3, {limestone, sandstone, basalt, stone}},
          {iron_ore, 12, 400, 0.5, 1.4, {stone, slate, clay, basalt}},
          {gold, 45, Planet::max_radius, 0.14, 1, {stone, slate, basalt}},
          {crystal, 90, Planet::max_radius, 0.05, 0.9, {basalt}}};
}

}  // namespace
}  // namespace geographic

Geography geography_of(Preset preset) {
  using namespace geographic;
  require_geography(preset);
  Geography made = {preset == Preset::canyons    ? red_biomes()
                    : preset == Preset::volcanic ? ashen_biomes()
                                                 : green_biomes(),
                    default_plants(), default_ores()};
  for (Geography::Biome biome : waterside_biomes()) {
    if (preset == Preset::volcanic && biome.habitat != Geography::Habitat::volcano)
      biome.cover = biome.patches = biome.soil =
          biome.habitat == Geography::Habitat::shore ? Material::basalt : Material::gravel;
    made.biomes.push_back(std::move(biome));
  }
  return made;
}

}  // namespace terrella
