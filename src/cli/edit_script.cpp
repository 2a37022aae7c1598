#include "cli/edit_script.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>
#include <terrella/world/liquids.hpp>

#include "base/text.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/lattice.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 7> flags = {"--at",    "--size", "--shape", "--material",
                                                   "--sides", "--turn", "--liquid"};

// A value runs to the next flag, so that "--at 10, 20" is one place.
std::array<std::optional<std::string>, flags.size()> values_in(std::span<const std::string> words) {
  std::array<std::optional<std::string>, flags.size()> values;
  std::string* value = nullptr;
  for (const std::string& word : words) {
    if (value != nullptr && !word.starts_with("--")) {
      *value += value->empty() ? word : " " + word;
      continue;
    }
    const std::size_t equals = word.find('=');
    const std::string flag = absl::AsciiStrToLower(word.substr(0, equals));
    const auto index = std::size_t(std::ranges::find(flags, flag) - flags.begin());
    if (index == flags.size())
      throw UsageError(fmt::format("unknown option '{}'; did you mean {}?", word, nearest_choice(flag, flags)));
    if (values[index]) throw UsageError(fmt::format("{} is given twice", flag));
    value = &values[index].emplace(equals == std::string::npos ? "" : word.substr(equals + 1));
  }
  return values;
}

Vec3 parse_sides(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::ByAnyChar(",xX"));
  if (parts.size() != 3)
    throw UsageError(fmt::format("--sides: '{}' is not a width, a depth and a height, such as 8,1,3", text));
  const Vec3 sides = {require_number("--sides", parts[0]), require_number("--sides", parts[1]),
                      require_number("--sides", parts[2])};
  if (std::min({sides.x, sides.y, sides.z}) < 1e-3)
    throw UsageError(fmt::format("--sides: each of '{}' must be at least 0.001", text));
  return sides;
}

// A limit is accepted as it is printed.
double within(std::string_view flag, double length, double cells, double cell_size) {
  const double stated = as_printed(cells * cell_size);
  if (!(length > 0) || length > std::max(cells * cell_size, stated))
    throw UsageError(fmt::format("{} must be above 0 and at most {} ({} cells), not {}", flag, stated, cells, length));
  return std::min(length, cells * cell_size);
}

}  // namespace

void EditCommand::prepare(World& world) {
  if (liquid) brush.liquid = WorldLiquids(world).parse("--liquid", *liquid);
  if (material) brush.material = world.parse_material("--material", *material);
  if (has_sides(brush)) {
    for (int axis = 0; axis < 3; ++axis)
      brush.sides[axis] = within("--sides", brush.sides[axis], 2 * Brush::max_radius, world.cell_size());
  } else {
    brush.radius = within("--size", brush.radius, Brush::max_radius, world.cell_size());
  }
  if (place.height) require_range("--at: the height", *place.height, -world.planet().radius, max_altitude);
}

Brush EditCommand::aimed(World& world) const {
  Brush placed = brush;
  placed.centre = locate_brush(world, place, brush.tool);
  return placed;
}

EditCommand parse_edit(std::span<const std::string> words) {
  if (words.empty()) throw UsageError("name a tool: dig, build, paint, smooth, flatten, pour or drain");
  EditCommand command;
  command.brush.tool = parse_tool("the tool", words[0]);
  const auto [at, size, shape, material, sides, turn, liquid] = values_in(words.subspan(1));
  if (!at) throw UsageError("--at is missing; say where, such as --at -33.9,18.4");
  if (!size && !sides)
    throw UsageError("--size is missing; give the brush's radius in metres, such as --size 4, or else its --sides");
  if (size && sides) throw UsageError("give either --size or --sides, not both");
  command.place = parse_place("--at", *at);
  if (size) command.brush.radius = require_number("--size", *size);
  if (sides) command.brush.sides = parse_sides(*sides);
  if (turn) command.brush.turn = require_number("--turn", *turn);
  require_range("--turn", command.brush.turn, -360, 360);
  if (shape) command.brush.shape = parse_shape("--shape", *shape);
  if (liquid && !is_for_liquids(command.brush.tool)) throw UsageError("--liquid is for pour");
  if (material && is_for_liquids(command.brush.tool)) throw UsageError("--material is for the ground; give --liquid");
  command.material = material;
  command.liquid = liquid;
  return command;
}

std::optional<EditCommand> parse_edit_line(std::string_view line) {
  std::string text = plain_line(line.substr(0, line.find('#')));
  // No value has a quote or needs one, but a line copied from a shell may.
  std::erase_if(text, [](char c) { return c == '"' || c == '\''; });
  const std::vector<std::string> words = absl::StrSplit(text, absl::ByAnyChar(" \t\r\v\f"), absl::SkipEmpty());
  return words.empty() ? std::nullopt : std::optional(parse_edit(words));
}

}  // namespace terrella
