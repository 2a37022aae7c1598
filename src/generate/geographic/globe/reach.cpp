#include "generate/geographic/globe/reach.hpp"

#include <algorithm>

namespace terrella::geographic {

double Reach::level(double t, double spread) const {
  const double from = flats[0];
  const double to = 1.0 - flats[1];
  const double run = std::clamp((t - from) / (to - from), 0.0, 1.0);
  const double half = spread / length / 2;
  const double fallen = fall > 0 ? ramp(std::max(fall_at - half, from), std::min(fall_at + half, to), t) : 0;
  return levels[0] - (double(levels[0]) - levels[1] - fall) * run - fall * fallen;
}

// The last halving swings from side to side, as meanders do.
std::pair<double, double> Reach::bend(int halving, double t) const {
  const int knots = 1 << halving;
  const int knot = std::min(int(t * knots), knots - 1);
  const auto stray = [&](int at) {
    if (at == 0 || at == knots) return 0.0;
    const double chance = dice(knots + at);
    return halving == 1          ? 0.4 * chance - 0.2
           : halving == halvings ? (at % 2 - 0.5) * (0.15 + 0.55 * chance)
                                 : 0.6 * chance - 0.3;
  };
  const double part = t * knots - knot;
  const double before = stray(knot);
  const double change = stray(knot + 1) - before;
  return {(before + change * part * part * (3 - 2 * part)) * length / knots, change * 6 * part * (1 - part)};
}

Vec3 Reach::middle(double t) const {
  double aside = sweep(t);
  for (int halving = 1; halving <= halvings; ++halving) aside += bend(halving, t).first;
  return start + ahead * (t * length) + left * aside;
}

Reach::Offset Reach::offset_of(const Vec3& point, double finest) const {
  const double along = glm::dot(point - start, ahead);
  const double t = std::clamp(along / length, 0.0, 1.0);
  double aside = glm::dot(point - start, left) - sweep(t);
  double slope = 0;
  double step = length / 2;
  for (int halving = 1; halving <= halvings; ++halving, step /= 2) {
    if (halving > 1 && (step < finest || std::abs(aside) >= 2.4 * step)) break;
    const double share =
        halving == 1 || std::abs(aside) <= 0.7 * step ? 1 : ramp(2.4 * step, 0.7 * step, std::abs(aside));
    const auto [strayed, own_slope] = bend(halving, t);
    aside -= share * strayed;
    slope += share * own_slope;
  }
  // Near the water, the distance is taken square to the course, so that the river keeps its width round a bend.
  const double slant = slope * ramp(4 * half_width(t), 1.5 * half_width(t), std::abs(aside));
  const double beyond = along - t * length;
  return {t, std::sqrt(beyond * beyond + aside * aside / (1 + slant * slant)), slope, ahead * beyond + left * aside};
}

}  // namespace terrella::geographic
