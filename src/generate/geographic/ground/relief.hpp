#pragma once

#include "generate/geographic/globe/globe.hpp"
#include "generate/noise.hpp"

namespace terrella::geographic {

/// The ground in one direction, before it is given a cover. Lengths are in metres.
struct Land {
  float height = 0;
  float steepness = 0;  ///< Roughly.
  float rugged = 0;
  float rain = 0;
  float coast = 0;  ///< Roughly how far inland it is.
  float ashen = 0;  ///< From 0 to 1, towards the top of a volcano.
  float edge = 0;   ///< These three are as NearWater's.
  float level = 0;
  glm::vec3 current{};
  bool has_level = false;
  bool is_lake = false;
  bool is_lava = false;
};

/// Adds to the globe all that is smaller than its nodes: coasts, valleys, volcanoes, gullies, terraces and insets.
/// Immutable. Each answer is a function of its own direction and the spacing alone.
class Relief {
 public:
  /// Both must outlive it.
  Relief(const Plan& plan, const Globe& globe);

  /// Bounds on every height.
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

  /// As terrain whose samples are so far apart shows it.
  void sample(std::span<const Vec3> directions, double spacing, std::span<Land> land) const;

 private:
  class Batch;

  const Plan& plan_;
  const Globe& globe_;
  double lowest_;
  double highest_;
  std::vector<Octave> fray_, gullies_;
};

/// Of octaves that run from widest to narrowest, those with no more than so many halvings.
std::span<const Octave> down_to(std::span<const Octave> octaves, int halvings);

}  // namespace terrella::geographic
