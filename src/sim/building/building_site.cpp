#include "sim/building/building_site.hpp"

#include <algorithm>

#include "base/geometry.hpp"

namespace terrella {
namespace {

// In cells: how near a joint one must aim, which on smooth terrain is within a thick wall, how far away one still sets
// the direction, and how far down a piece reaches for ground that falls away under it.
constexpr double snapping_distance = 1.6;
constexpr double smooth_snapping_distance = 2.4;
constexpr double site_size = 40;
constexpr double deepest_footing = 6;

}  // namespace

BuildingSite::BuildingSite(TerrainReader& terrain, const Ray& gaze, const Toolbox& toolbox, double reach)
    : terrain_(terrain),
      lattice_(terrain.lattice()),
      gaze_(gaze),
      toolbox_(toolbox),
      origin_(toolbox.memory.origin),
      reach_(reach),
      cell_(lattice_.cell_size()),
      up_(up_at(origin_)),
      hit_(cast_ray(terrain, gaze, reach)),
      start_(on_cells(origin_ + toolbox.memory.normal * (lattice_.has_cell_faces() ? 0.1 * cell_ : 0))) {
  if (toolbox.memory.digs) return;
  const Vec3& normal = toolbox.memory.normal;
  const Joint* joint = joint_seen_at(origin_, normal);
  if (joint == nullptr) {
    // A wall that begins on the side of another stands on the ground beside that.
    const Ray down = {origin_ + normal * (cell_ / 2), -up_};
    if (const auto ground = toolbox.piece == Toolbox::Piece::wall && is_steep(normal)
                                ? cast_ray(terrain, down, deepest_footing * cell_)
                                : std::nullopt)
      start_ = on_cells(origin_ + normal * (0.1 * cell_) - up_ * ground->distance);
    return;
  }
  // A roof goes on top of a wall if its upper half is aimed at, and anything else only if its top is.
  const double top_from = toolbox.piece == Toolbox::Piece::floor ? joint->height / 2 : joint->height - 0.6 * cell_;
  is_on_top_ = joint->height > 0 && glm::dot(origin_ - joint->foot, up_) > top_from;
  start_ = joint->foot + up_at(joint->foot) * (is_on_top_ ? joint->height : 0);
}

Vec3 BuildingSite::on_cells(const Vec3& point) const {
  if (!lattice_.has_cell_faces()) return point;
  const Vec3 centre = lattice_.centre(lattice_.cell_at(point + up_at(point) * (0.01 * cell_)));
  return centre - up_at(centre) * (cell_ / 2);
}

// Of two that are as near, the later wins.
const BuildingSite::Joint* BuildingSite::joint_near(const Vec3& point) const {
  const Joint* nearest = nullptr;
  double least = (lattice_.has_cell_faces() ? snapping_distance : smooth_snapping_distance) * cell_;
  for (const Joint& joint : toolbox_.memory.joints) {
    const double above = std::clamp(glm::dot(point - joint.foot, up_), 0.0, joint.height);
    const double distance = glm::distance(point, joint.foot + up_ * above);
    if (distance > least + 0.01 * cell_) continue;
    nearest = &joint;
    least = distance;
  }
  return nearest;
}

// From the side, a wall's end is some way behind the face that is aimed at.
const BuildingSite::Joint* BuildingSite::joint_seen_at(const Vec3& point, const Vec3& normal) const {
  const Joint* joint = joint_near(point);
  return joint == nullptr && is_steep(normal) ? joint_near(point + level(point - gaze_.origin) * (2 * cell_)) : joint;
}

const BuildingSite::Joint* BuildingSite::aimed_joint() const {
  const Joint* joint = hit_ ? joint_seen_at(hit_->position, hit_->normal) : nullptr;
  return joint != nullptr ? joint : joint_near(level_aim());
}

Vec3 BuildingSite::level(const Vec3& vector) const {
  const Vec3 flat = flatten(vector, up_);
  return glm::length(flat) > 1e-6 ? glm::normalize(flat) : LocalFrame::at(up_).north;
}

std::optional<Vec3> BuildingSite::last_direction() const {
  const std::vector<Joint>& joints = toolbox_.memory.joints;
  if (joints.empty() || glm::distance(joints.back().foot, origin_) > site_size * cell_) return std::nullopt;
  return level(joints.back().direction);
}

Vec3 BuildingSite::snapped(const Vec3& direction, const Vec3& from, double step, double furthest) const {
  const double angle = degrees(std::atan2(glm::dot(glm::cross(from, direction), up_), glm::dot(from, direction)));
  const double aside = std::remainder(angle, step);
  return std::abs(aside) <= furthest ? rotate(direction, up_, radians(-aside)) : direction;
}

Vec3 BuildingSite::step_on_cells(const Vec3& direction, bool with_zigzags) const {
  const Cell here = lattice_.cell_at(start_ + up_ * (cell_ / 2));
  std::vector<Vec3> steps;
  for (const Cell& next : lattice_.cells_beside(here)) steps.push_back(lattice_.centre(next) - lattice_.centre(here));
  const std::size_t sides = steps.size();
  for (std::size_t i = 0; i < sides && with_zigzags; ++i) steps.push_back(steps[i] + steps[(i + 1) % sides]);
  return std::ranges::max(steps, {}, [&](const Vec3& step) { return glm::dot(glm::normalize(step), direction); });
}

Vec3 BuildingSite::ahead() const {
  const Vec3 away = level(origin_ - gaze_.origin);
  if (const std::optional<Vec3> last = last_direction()) return snapped(away, *last, 90);
  return lattice_.has_cell_faces() ? level(step_on_cells(away, false)) : snapped(away, LocalFrame::at(up_).north, 15);
}

// One block's face does not say which way a wall of hexagons runs, so there it goes by the way that the player looks.
Vec3 BuildingSite::into_wall() const {
  const bool has_blocks = lattice_.has_cell_faces();
  const Vec3 inward = level(has_blocks ? origin_ - gaze_.origin : -toolbox_.memory.normal);
  if (const std::optional<Vec3> last = last_direction()) return snapped(inward, *last, 90, has_blocks ? 45 : 20);
  return has_blocks ? level(step_on_cells(inward, true)) : inward;
}

// A piece that is high up, or a floor that reaches out over a drop, is aimed at in the air.
Vec3 BuildingSite::level_aim() const {
  const double to_ground = hit_ ? hit_->distance : reach_;
  const double to_level = gaze_.distance_to_plane(origin_, up_).value_or(HUGE_VAL);
  const bool is_in_the_air = to_level < to_ground && (is_on_top_ || !hit_ || toolbox_.piece == Toolbox::Piece::floor);
  return at_height(gaze_.at(is_in_the_air ? to_level : to_ground), 0);
}

Vec3 BuildingSite::end_of_line(const Vec3& towards, double longest) const {
  const Joint* joint = aimed_joint();
  if (joint != nullptr && glm::distance(at_height(joint->foot, 0), start_) <= longest) return at_height(joint->foot, 0);

  const Vec3 free = level(towards - start_);
  const std::optional<Vec3> last = last_direction();
  const Vec3 step = lattice_.has_cell_faces() ? step_on_cells(free, true)
                    : last                    ? snapped(free, *last, 45, 15) * cell_
                                              : snapped(free, LocalFrame::at(up_).north, 15) * cell_;
  const double length = glm::length(step);
  const double steps =
      std::min(std::round(glm::dot(towards - start_, step) / (length * length)), std::floor(longest / length - 0.5));
  return on_cells(at_height(start_ + step * std::max(steps, 0.0), 0));
}

double BuildingSite::footing_under(const Vec3& end) const {
  double footing = 0;
  const int samples = std::min(int(glm::distance(start_, end) / cell_) + 1, 16);
  for (int i = 0; i <= samples && !is_on_top_; ++i) {
    const Vec3 above = at_height(glm::mix(start_, end, double(i) / samples), cell_ / 2);
    if (is_inside(terrain_, above)) continue;
    if (const auto ground = cast_ray(terrain_, {above, -up_}, deepest_footing * cell_))
      footing = std::max(footing, ground->distance - cell_ / 2);
  }
  return lattice_.has_cell_faces() ? whole_cells(footing) : footing + cell_;
}

}  // namespace terrella
