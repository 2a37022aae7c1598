#include "voxel/palette.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>
#include <vector>

#include "base/text.hpp"

namespace terrella {

std::span<const MaterialInfo> built_in_materials() {
  using enum Material;
  static const std::array<MaterialInfo, Palette::first_own> table = {{
      {"air", {0, 0, 0}, 1, 0, air},
      {"bedrock", {48, 45, 52}, 0.8F, 1, bedrock},
      {"stone", {122, 119, 115}, 0.8F, 1, stone},
      {"dirt", {120, 92, 66}, 0.95F, 0.6F, dirt},
      {"grass", {94, 134, 58}, 0.9F, 0.5F, stone},
      {"sand", {214, 192, 142}, 0.85F, 0.15F, sand},
      {"snow", {236, 240, 246}, 0.55F, 0.2F, stone},
      {"gravel", {142, 133, 118}, 0.9F, 0.8F, stone},
      {"limestone", {186, 176, 154}, 0.8F, 0.8F, limestone},
      {"slate", {84, 94, 108}, 0.5F, 0.7F, slate},
      {"basalt", {82, 80, 82}, 0.85F, 0.8F, basalt},
      {"sandstone", {200, 148, 96}, 0.85F, 0.7F, sandstone},
      {"clay", {160, 88, 58}, 0.85F, 0.8F, clay},
      {"red_sand", {208, 136, 80}, 0.9F, 0.15F, clay},
      {"dry_grass", {146, 144, 78}, 0.9F, 0.5F, sandstone},
      {"moss", {66, 104, 52}, 0.95F, 0.55F, stone},
      {"regolith", {150, 148, 144}, 1, 0.45F, regolith},
      {"trunk", {98, 70, 46}, 0.9F, 0.9F, trunk, true},
      {"leaves", {72, 120, 50}, 0.75F, 1.3F, leaves, true},
      {"needles", {38, 88, 56}, 0.8F, 1.3F, needles, true},
      {"amber_leaves", {204, 132, 40}, 0.75F, 1.3F, amber_leaves, true},
      {"planks", {182, 138, 84}, 0.6F, 0.12F, planks},
      {"brick", {156, 78, 62}, 0.75F, 0.3F, brick},
      {"gold", {250, 204, 96}, 0.32F, 0.1F, gold, false, true},
      {"glass", {206, 232, 238}, 0.08F, 0, glass, false, false, 0, 0.92F},
      {"lamp", {255, 214, 150}, 0.4F, 0.1F, lamp, false, false, 1},
      {"ice", {150, 204, 236}, 0.16F, 0.3F, ice, false, false, 0, 0.5F},
      {"coal_ore", {70, 68, 70}, 0.7F, 1, coal_ore},
      {"iron_ore", {150, 104, 84}, 0.65F, 1, iron_ore},
      {"copper_ore", {104, 146, 128}, 0.6F, 1, copper_ore},
      {"crystal", {104, 160, 255}, 0.15F, 0.8F, crystal, false, false, 0.75F},
      {"obsidian", {34, 26, 48}, 0.12F, 0.6F, obsidian},
  }};
  return table;
}

const MaterialInfo& Palette::operator[](Material material) const {
  const std::span<const MaterialInfo> built_in = built_in_materials();
  if (std::size_t(material) < built_in.size()) return built_in[std::size_t(material)];
  const auto found = own_.find(material);
  return found != own_.end() ? found->second : built_in[std::size_t(Material::stone)];
}

bool Palette::has(Material material) const {
  return std::size_t(material) < built_in_materials().size() || own_.contains(material);
}

void Palette::define(Material material, const MaterialInfo& info) {
  if (info.name.empty() || info.name.size() > 32 ||
      info.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw UsageError(fmt::format("'{}' cannot name a material: use 1 to 32 of a-z, 0-9 and _", info.name));
  }
  require_range("a material's roughness", info.roughness, 0, 1);
  require_range("a material's bumpiness", info.bumpiness, 0, 2);
  require_range("a material's glow", info.glow, 0, 1);
  require_range("a material's clarity", info.clarity, 0, 1);
  require_range("the material whose texture another has", double(info.textured_like), 0, first_own - 1);
  for (int i = 0; i < size; ++i) {
    const auto other = Material(i);
    if (!has(other) || (yields_name(other) && other != material) ||
        (other == material) == ((*this)[other].name == info.name))
      continue;
    throw UsageError(fmt::format("the material '{}' cannot be number {}: this world has '{}' as number {}", info.name,
                                 int(material), (*this)[other].name, i));
  }
  if (int(material) < first_own) throw UsageError(fmt::format("the material '{}' is built in", info.name));
  own_[material] = info;
}

Material Palette::number_for(std::string_view name) const {
  for (int i = 0; i < size; ++i) {
    if (has(Material(i)) && !yields_name(Material(i)) && (*this)[Material(i)].name == name) return Material(i);
  }
  for (int i = first_own; i < size; ++i) {
    if (!has(Material(i))) return Material(i);
  }
  throw Error(fmt::format("no room for the material '{}': a world has at most {} of its own", name, size - first_own));
}

std::optional<Material> Palette::find(std::string_view name) const {
  for (int i = size - 1; i >= 0; --i) {
    if (has(Material(i)) && (*this)[Material(i)].name == name) return Material(i);
  }
  return std::nullopt;
}

Material Palette::parse(std::string_view what, std::string_view name) const {
  std::vector<std::string_view> names;
  for (int i = 0; i < size; ++i) {
    const std::string& own_name = (*this)[Material(i)].name;
    if (can_build_with(Material(i)) && std::ranges::count(names, own_name) == 0) names.emplace_back(own_name);
  }
  return find(names[parse_choice(what, name, names)]).value_or(Material::stone);
}

}  // namespace terrella
