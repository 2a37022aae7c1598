#pragma once

#include "render/scene.hpp"

namespace terrella {

/// A camera that looks straight down on a planet, with north up. Points of its picture are measured from the middle, to
/// the right and downward, in halves of the picture's height.
class GlobeView {
 public:
  /// It starts with the whole globe in view. The parts must outlive it.
  GlobeView(const PlanetParts& parts, const Vec3& over);

  Camera camera() const;
  /// The ground in the middle of the picture, and the camera's height over it.
  Vec3 middle() const { return ground_under(direction_of(over_)); }
  double height() const { return height_; }

  /// Turns the globe so that its ground moves by so much.
  void drag(const glm::dvec2& by);
  /// Goes in by so many notches, and keeps the ground at a point where it is.
  void zoom(double notches, const glm::dvec2& at);
  /// Starts to turn towards a place, which `advance` carries on.
  void glide_to(const Vec3& place) { goal_ = lat_lon_of(place); }
  void advance(double seconds);

  /// The untouched ground there, or the sea.
  std::optional<Vec3> place_at(const glm::dvec2& point) const;
  /// Nothing for a place on the far side.
  std::optional<glm::dvec2> point_of(const Vec3& place) const;

 private:
  Vec3 ground_under(const Vec3& direction) const;
  double highest() const;

  const PlanetParts& parts_;
  LatLon over_;
  double height_;
  std::optional<LatLon> goal_;
};

}  // namespace terrella
