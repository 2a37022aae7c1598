#include "voxel/edits/brush.hpp"

#include <terrella/core/error.hpp>

#include "base/text.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 7> tool_names = {"dig", "build", "paint", "smooth", "flatten", "pour", "drain"};
constexpr std::array<std::string_view, 4> shape_names = {"sphere", "box", "cylinder", "ramp"};

}  // namespace

void validate(const Brush& brush, const Terrain& terrain) {
  require_range("a brush's size", brush.radius, 0, Brush::max_radius * terrain.lattice().cell_size());
  for (int axis = 0; axis < 3 && has_sides(brush); ++axis)
    require_range("a brush's side", brush.sides[axis], 1e-3, 2 * Brush::max_radius * terrain.lattice().cell_size());
  require_range("a brush's turn", brush.turn, -1e6, 1e6);
  require_range("a brush's strength", brush.strength, 0, 1);
  require_range("a brush's distance from the centre", glm::length(brush.centre), 0, 1e9);
  if (!terrain.palette().can_build_with(brush.material))
    throw UsageError("a brush needs a material that one can build with");
  if (brush.tool > Tool::drain || (brush.shape > Shape::ramp && !brush.outline))
    throw UsageError("a brush needs a known tool and shape");
}

bool is_portable(const Brush& brush) { return brush.tool <= Tool::paint && !brush.outline && brush.turn == 0; }

std::string_view name_of(Tool tool) { return tool_names.at(std::size_t(tool)); }
std::string_view name_of(Shape shape) { return shape_names.at(std::size_t(shape)); }
Tool parse_tool(std::string_view what, std::string_view name) { return Tool(parse_choice(what, name, tool_names)); }
Shape parse_shape(std::string_view what, std::string_view name) { return Shape(parse_choice(what, name, shape_names)); }

}  // namespace terrella
