#pragma once

#include "generate/geographic/dice.hpp"

namespace terrella::geographic {

/// The water between two nodes: a stretch of river, or a part of a lake. Lengths are in metres, and `t` runs from 0 to
/// 1 along it. Its course strays from the straight line by hashed halvings, so any part can be found without the rest.
struct Reach {
  Vec3 start;  ///< At sea level.
  Vec3 ahead;  ///< These two are unit vectors.
  Vec3 left;
  double length = 0;
  Dice dice;
  // Each of these is at its start and at its end.
  std::array<float, 2> levels{};
  std::array<float, 2> half_widths{};
  std::array<float, 2> flats{};  ///< The shares of it that are level.
  std::array<float, 2> turns{};  ///< Slopes to the left, with which it meets its neighbours smoothly.
  float fall = 0;                ///< The part of its drop that is a waterfall,
  float fall_at = 0.5F;          ///< and where that is.
  int halvings = 0;
  bool is_lake = false;

  /// No part of its water is further from the straight line.
  double breadth() const { return (is_lake ? 0.45 : 0.33) * length + std::max(half_widths[0], half_widths[1]); }
  double half_width(double t) const { return half_widths[0] + (half_widths[1] - half_widths[0]) * t; }
  /// Its surface, which never rises. The waterfall is spread over a distance.
  double level(double t, double spread) const;
  /// In mid-stream, at sea level.
  Vec3 middle(double t) const;

  struct Offset {
    double t = 0;
    double distance = 0;  ///< From mid-stream.
    double slope = 0;     ///< Of its course there, to the left.
    Vec3 away{};          ///< From mid-stream.
  };
  /// Of a point at sea level. Bends that are small beside the distance are left out, so that they shape no hillside.
  /// So are those that are shorter than `finest`.
  Offset offset_of(const Vec3& point, double finest) const;

 private:
  /// To the left, with its slope.
  std::pair<double, double> bend(int halving, double t) const;
  double sweep(double t) const { return length * t * (1 - t) * (turns[0] * (1 - t) - turns[1] * t); }
};

}  // namespace terrella::geographic
