#pragma once

#include <string_view>

#include "terrain/edit.hpp"

namespace terrella {

class Terrain;

enum class Tool : std::uint8_t {
  dig,
  build,
  paint,    ///< Changes the material of solid cells.
  smooth,   ///< Rounds off bumps and fills dents.
  flatten,  ///< Digs above the centre's height and fills below it.
};

enum class Shape : std::uint8_t { sphere, box, cylinder };

/// One use of a tool. Boxes and cylinders stand upright, and a box's sides face the compass points.
struct Brush {
  /// In cells. A larger brush is refused.
  static constexpr double max_radius = 128;

  Tool tool = Tool::dig;
  Shape shape = Shape::sphere;
  Vec3 centre{};
  /// Half the width and height, in metres. On hex terrain the block at the centre is always taken, so 0 is one block.
  double radius = 0;
  /// For `build` and `paint`; `smooth` and `flatten` use it only where no ground is near to take a material from.
  Material material = Material::stone;
  /// How far smooth terrain moves towards the finished shape, above 0 and up to 1. Blocks always go all the way.
  double strength = 1;

  /// From a point to the brush's surface, in metres; negative inside.
  double distance(const LocalFrame& frame, const Vec3& point) const;
};

/// Works out what a brush would change, loading chunks as needed, and changes nothing. Bedrock is left alone. Throws a
/// UsageError for a brush that is out of range.
Edit resolve(Terrain& terrain, const Brush& brush);

std::string_view name_of(Tool tool);
std::string_view name_of(Shape shape);
/// These take any letter case, and throw a UsageError that starts with `what`.
Tool parse_tool(std::string_view what, std::string_view name);
Shape parse_shape(std::string_view what, std::string_view name);

}  // namespace terrella
