#include "terrain/material.hpp"

#include <algorithm>
#include <vector>

#include "core/text.hpp"

namespace terrella {
namespace {

using enum Material;

constexpr std::array table = {
    MaterialInfo{"air", {0, 0, 0}, 1, 0, air},
    MaterialInfo{"bedrock", {48, 45, 52}, 0.8F, 1, bedrock},
    MaterialInfo{"stone", {122, 119, 115}, 0.8F, 1, stone},
    MaterialInfo{"dirt", {120, 92, 66}, 0.95F, 0.6F, dirt},
    MaterialInfo{"grass", {94, 134, 58}, 0.9F, 0.5F, stone},
    MaterialInfo{"sand", {214, 192, 142}, 0.85F, 0.15F, sand},
    MaterialInfo{"snow", {236, 240, 246}, 0.55F, 0.2F, stone},
    MaterialInfo{"gravel", {142, 133, 118}, 0.9F, 0.8F, stone},
    MaterialInfo{"limestone", {186, 176, 154}, 0.8F, 0.8F, limestone},
    MaterialInfo{"slate", {84, 94, 108}, 0.5F, 0.7F, slate},
    MaterialInfo{"basalt", {82, 80, 82}, 0.85F, 0.8F, basalt},
    MaterialInfo{"sandstone", {200, 148, 96}, 0.85F, 0.7F, sandstone},
    MaterialInfo{"clay", {160, 88, 58}, 0.85F, 0.8F, clay},
    MaterialInfo{"red_sand", {208, 136, 80}, 0.9F, 0.15F, clay},
    MaterialInfo{"dry_grass", {146, 144, 78}, 0.9F, 0.5F, sandstone},
    MaterialInfo{"moss", {66, 104, 52}, 0.95F, 0.55F, stone},
    MaterialInfo{"regolith", {150, 148, 144}, 1, 0.45F, regolith},
    MaterialInfo{"trunk", {98, 70, 46}, 0.9F, 0.9F, trunk, true},
    MaterialInfo{"leaves", {72, 120, 50}, 0.75F, 1.3F, leaves, true},
    MaterialInfo{"needles", {38, 88, 56}, 0.8F, 1.3F, needles, true},
    MaterialInfo{"amber_leaves", {204, 132, 40}, 0.75F, 1.3F, amber_leaves, true},
    MaterialInfo{"planks", {182, 138, 84}, 0.6F, 0.12F, planks},
    MaterialInfo{"brick", {156, 78, 62}, 0.75F, 0.3F, brick},
    MaterialInfo{"gold", {250, 204, 96}, 0.32F, 0.1F, gold, false, true},
};
static_assert(table.size() == std::size_t(gold) + 1);

}  // namespace

std::span<const MaterialInfo> materials() { return table; }

const MaterialInfo& info(Material material) { return table[std::min(std::size_t(material), table.size() - 1)]; }

Material parse_material(std::string_view what, std::string_view name) {
  constexpr auto first = std::size_t(stone);
  std::vector<std::string_view> names;
  for (const MaterialInfo& entry : materials().subspan(first)) names.push_back(entry.name);
  return Material(first + parse_choice(what, name, names));
}

}  // namespace terrella
