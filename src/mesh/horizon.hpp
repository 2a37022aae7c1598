#pragma once

#include <cmath>

#include "voxel/planet_parts.hpp"

namespace terrella {

/// Tells what untouched terrain lies behind the planet's solid core, as seen from one point.
class Horizon {
 public:
  Horizon(const PlanetParts& parts, const Vec3& eye) : eye_(eye) {
    const Generator& generator = parts.generator();
    const double sea_level = parts.planet().radius;
    core_ =
        std::max(sea_level + generator.lowest() - generator.traits().hollow_depth - parts.lattice().cell_size(), 0.0);
    peaks_ = sea_level + generator.highest() + generator.tallest();
    const bool outside = generator.has_ground() && glm::length(eye) > core_;
    eye_reach_ = outside ? reach(glm::length(eye)) : HUGE_VAL;
  }

  bool hides(const Sphere& sphere) const {
    const double distance = sphere.distance_to(eye_);
    return distance > eye_reach_ &&
           distance > eye_reach_ + reach(std::min(glm::length(sphere.centre) + sphere.radius, peaks_));
  }

 private:
  /// From a point so far from the centre to where its lines of sight graze the core.
  double reach(double radius) const { return std::sqrt(std::max(radius * radius - core_ * core_, 0.0)); }

  Vec3 eye_;
  double core_;
  double peaks_;
  double eye_reach_;
};

}  // namespace terrella
