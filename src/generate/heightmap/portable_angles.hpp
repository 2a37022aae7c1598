#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace terrella {

// The platform's trigonometry differs in its last bits from one library to the next. These are Taylor series in +, −, ×
// and ÷ alone, so they give the same bits everywhere. Both are good to 10^-11.

/// As std::atan2, from -π to π.
inline double portable_atan2(double y, double x) {
  using std::numbers::pi;
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max(std::abs(x), std::abs(y));
  if (large == 0) return 0;
  // Measuring from the nearer of the axis and the diagonal keeps the tangent below tan(π/8).
  const bool diagonal = small > large * (std::numbers::sqrt2 - 1);
  const double tangent = diagonal ? (small - large) / (small + large) : small / large;
  double sum = 0;
  for (int power = 25; power >= 1; power -= 2) sum = 1.0 / power - tangent * tangent * sum;
  double angle = tangent * sum + (diagonal ? pi / 4 : 0);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  if (x < 0) angle = pi - angle;
  return y < 0 ? -angle : angle;
}

/// Of an angle from 0 to π.
inline double portable_sine(double angle) {
  angle = std::min(angle, std::numbers::pi - angle);
  double sum = 1;
  for (int power = 17; power >= 3; power -= 2) sum = 1 - angle * angle / (power * (power - 1)) * sum;
  return angle * sum;
}

}  // namespace terrella
