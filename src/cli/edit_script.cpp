#include "cli/edit_script.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "base/text.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/lattice.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 4> flags = {"--at", "--size", "--shape", "--material"};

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

}  // namespace

void EditCommand::prepare(const World& world) {
  if (material) brush.material = world.parse_material("--material", *material);
  const double largest = Brush::max_radius * world.cell_size();
  const double stated = as_printed(largest);
  if (!(brush.radius > 0) || brush.radius > std::max(largest, stated)) {
    throw UsageError(fmt::format("--size must be above 0 and at most {} ({} cells), not {}", stated, Brush::max_radius,
                                 brush.radius));
  }
  brush.radius = std::min(brush.radius, largest);
  if (place.height) require_range("--at: the height", *place.height, -world.planet().radius, max_altitude);
}

Brush EditCommand::aimed(World& world) const {
  Brush placed = brush;
  placed.centre = locate_brush(world, place, brush.tool);
  return placed;
}

EditCommand parse_edit(std::span<const std::string> words) {
  if (words.empty()) throw UsageError("name a tool: dig, build, paint, smooth or flatten");
  EditCommand command;
  command.brush.tool = parse_tool("the tool", words[0]);
  const auto [at, size, shape, material] = values_in(words.subspan(1));
  if (!at) throw UsageError("--at is missing; say where, such as --at -33.9,18.4");
  if (!size) throw UsageError("--size is missing; give the brush's radius in metres, such as --size 4");
  command.place = parse_place("--at", *at);
  command.brush.radius = require_number("--size", *size);
  if (shape) command.brush.shape = parse_shape("--shape", *shape);
  command.material = material;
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
