#pragma once

#include "sim/tools.hpp"

namespace terrella {

/// Where a drag began, and what it snaps to: the joints and the directions of earlier pieces and, where cells have
/// faces, the cells. Directions are level unit vectors, never headings, so poles are not special.
class BuildingSite {
 public:
  using Joint = Toolbox::Memory::Joint;

  /// The terrain and the toolbox must outlive it.
  BuildingSite(TerrainReader& terrain, const Ray& gaze, const Toolbox& toolbox, double reach);

  /// What the piece stands on.
  const Vec3& start() const { return start_; }
  const Vec3& up() const { return up_; }
  /// Whether that is the top of an earlier piece.
  bool is_on_top() const { return is_on_top_; }
  /// What the gaze is on now.
  const std::optional<RayHit>& aimed() const { return hit_; }

  /// So far above the start, over or under a point.
  Vec3 at_height(const Vec3& point, double height) const { return up_at(point) * (glm::length(start_) + height); }
  /// Where cells have faces, the middle of the floor of the one that holds a point.
  Vec3 on_cells(const Vec3& point) const;
  bool is_steep(const Vec3& normal) const { return std::abs(glm::dot(normal, up_)) < 0.7; }
  double whole_cells(double length) const { return std::round(length / cell_) * cell_; }

  /// Square to the site, and as nearly as may be away from the player.
  Vec3 ahead() const;
  /// Square to the wall on which the drag began.
  Vec3 into_wall() const;
  /// What is aimed at, at the level of the start.
  Vec3 level_aim() const;
  /// Null if the gaze is near none.
  const Joint* aimed_joint() const;
  /// Of a line from the start towards a point at its level.
  Vec3 end_of_line(const Vec3& towards, double longest) const;
  /// How far under the start a piece must reach to stand on the ground all the way to an end.
  double footing_under(const Vec3& end) const;

 private:
  const Joint* joint_near(const Vec3& point) const;
  const Joint* joint_seen_at(const Vec3& point, const Vec3& normal) const;
  Vec3 level(const Vec3& vector) const;
  /// That of the last piece, if that is near.
  std::optional<Vec3> last_direction() const;
  /// Turned to a whole number of steps, in degrees, from another, unless that is over so many degrees away.
  Vec3 snapped(const Vec3& direction, const Vec3& from, double step, double furthest = 180) const;
  /// Of the steps from one cell to another, the one that is nearest to a direction. A zigzag passes between two.
  Vec3 step_on_cells(const Vec3& direction, bool with_zigzags) const;

  TerrainReader& terrain_;
  const Lattice& lattice_;
  Ray gaze_;
  const Toolbox& toolbox_;
  const Vec3& origin_;
  double reach_;
  double cell_;
  Vec3 up_;
  std::optional<RayHit> hit_;
  Vec3 start_;
  bool is_on_top_ = false;
};

}  // namespace terrella
