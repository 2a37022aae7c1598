#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <terrella/core/math.hpp>
#include <terrella/terrain/material.hpp>
#include <terrella/terrain/nature.hpp>

namespace terrella {

enum class Tool : std::uint8_t {
  dig,
  build,
  paint,    ///< Changes the material of solid cells.
  smooth,   ///< Rounds off bumps and fills dents.
  flatten,  ///< Digs above the centre's height and fills below it.
  pour,     ///< As WorldLiquids::pour. It changes no ground, and undo does not take it back.
  drain,    ///< As WorldLiquids::drain, and the same.
};

/// Numbers from 16 up are a game's own: see Game::add_shape.
enum class Shape : std::uint8_t {
  sphere,
  box,
  cylinder,
  ramp,  ///< The half of a box that is under the slope from its bottom south edge to its top north one.
};

/// A brush's own shape, as the distance from a point to its surface: negative inside. The point's x, y and z run east,
/// north and up from the brush's centre. Both are in units of the brush's radius, or of half its sides; what lies
/// beyond ±1 is cut off.
using Outline = std::function<double(const Vec3& point)>;

/// One use of a tool. Its shape stands upright and, until it is turned, faces the compass points.
struct Brush {
  /// In cells. A larger brush is refused.
  static constexpr double max_radius = 128;

  Tool tool = Tool::dig;
  Shape shape = Shape::sphere;
  Vec3 centre{};
  /// Half the width and height, in metres. On hex terrain, 0 is the one block at the centre.
  double radius = 0;
  /// For `build` and `paint`; `smooth` and `flatten` use it only where no ground is near to take a material from.
  Material material = Material::stone;
  /// How far smooth terrain moves towards the finished shape, above 0 and up to 1. Blocks always go all the way.
  double strength = 1;
  /// If set, this is used instead of `shape`.
  Outline outline{};
  /// Unless they are 0, its full width (west to east), depth (south to north) and height, in metres, in place of
  /// `radius`. In a brush that a game's handlers are given, `radius` is then half the longest.
  Vec3 sides{};
  double turn = 0;                        ///< In degrees clockwise, seen from above.
  LiquidKind liquid = LiquidKind::water;  ///< For `pour`.
};

/// How many solid cells of each material an edit removed and added, indexed by Material. Painting does both.
struct Tally {
  std::array<std::int64_t, 256> removed{};
  std::array<std::int64_t, 256> added{};
};

}  // namespace terrella
