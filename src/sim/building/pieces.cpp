#include "sim/building/pieces.hpp"

#include <algorithm>

#include "base/geometry.hpp"
#include "sim/building/building_site.hpp"

namespace terrella {
namespace {

// In cells. Smooth terrain keeps a density for each corner of a cell, so the faces of anything thinner would ripple. On
// hex, this is the least that leaves no gap in a wall at any angle, and it takes only one row.
constexpr double smooth_thickness = 2;
constexpr double block_thickness = 1.3;

class PieceLayout {
 public:
  PieceLayout(TerrainReader& terrain, const Ray& gaze, const Toolbox& toolbox, const Abilities& may)
      : terrain_(terrain),
        gaze_(gaze),
        toolbox_(toolbox),
        cell_(terrain.lattice().cell_size()),
        has_blocks_(terrain.lattice().has_cell_faces()),
        thickness_((has_blocks_ ? block_thickness : smooth_thickness) * cell_),
        longest_(std::max(2 * may.max_brush * cell_, 1e-3)),
        reach_(reach_of(may, terrain.lattice())),
        wall_height_(wall_height_of(toolbox, may, terrain.lattice())),
        site_(terrain, gaze, toolbox, reach_) {}

  PlacedPiece wall() const {
    const Vec3 end = site_.end_of_line(site_.level_aim(), longest_ - thickness_);
    const Vec3 along = direction_to(end);
    // It runs on to the far side of any wall that it meets at a corner.
    const Vec3 sides = {thickness_, glm::distance(start_, end) + thickness_, wall_height_ + site_.footing_under(end)};
    return {solid(Shape::box, (start_ + end) / 2.0, wall_height_, sides, along),
            {{start_, wall_height_, along}, {end, wall_height_, along}}};
  }

  PlacedPiece floor() const {
    const Vec3 ahead = site_.ahead();
    const Vec3 aimed = site_.level_aim();
    const BuildingSite::Joint* joint = site_.aimed_joint();
    const Vec3 to_end = (joint != nullptr ? joint->foot : site_.on_cells(aimed)) - start_;
    // A roof has eaves.
    const double margin = thickness_ + (site_.is_on_top() ? (has_blocks_ ? 1.8 : 1.2) * cell_ : 0);
    const auto side = [&](const Vec3& axis) {
      const double length = glm::dot(to_end, axis);
      const double most = std::max(longest_ - margin, 0.0);
      return axis * std::clamp(has_blocks_ || joint != nullptr ? length : site_.whole_cells(length), -most, most);
    };
    const Vec3 across = side(glm::cross(ahead, up_));
    const Vec3 along = side(ahead);
    // On smooth ground it is sunk, so that one can step on to it.
    const double top = cell_ * (has_blocks_ || site_.is_on_top() ? 1 : 0.4);
    const Vec3 sides = {glm::length(across) + margin, glm::length(along) + margin, has_blocks_ ? cell_ : thickness_};
    PlacedPiece piece = {solid(Shape::box, start_ + (across + along) / 2.0, top, sides, ahead)};
    for (const Vec3& corner : {start_, start_ + across, start_ + along, start_ + across + along})
      piece.joints.push_back({site_.on_cells(site_.at_height(corner, top)), 0, ahead});
    return piece;
  }

  // It joins the start to any ground that is aimed at, if that is higher or lower, and otherwise rises at one in two.
  PlacedPiece ramp() const {
    const std::optional<RayHit>& hit = site_.aimed();
    const Vec3 ground = hit ? site_.on_cells(hit->position + hit->normal * (has_blocks_ ? 0.1 * cell_ : 0)) : start_;
    const double climb = glm::length(ground) - glm::length(start_);
    const bool joins = std::abs(climb) > 0.9 * cell_;
    Vec3 end = site_.end_of_line(joins ? site_.at_height(ground, 0) : site_.level_aim(), longest_ - cell_);
    if (glm::distance(start_, end) < 1.5 * cell_) end = start_ + site_.ahead() * (2 * cell_);
    const double run = glm::distance(start_, end);
    const double rise = joins ? climb : std::max(site_.whole_cells(run / 2), cell_);
    const Vec3 uphill = direction_to(end) * std::copysign(1.0, rise);
    // The slope goes on into the ground, where a thin edge would be lost.
    const double further = std::min(cell_, cell_ * run / std::abs(rise));
    const Vec3 sides = {3 * cell_, run + further, std::abs(rise) * (run + further) / run};
    return {solid(Shape::ramp, (start_ + end - uphill * further) / 2.0, std::max(rise, 0.0), sides, uphill),
            {{site_.at_height(end, rise), 0, uphill}}};
  }

  // It is as tall as a wall, until the gaze is raised to say otherwise.
  PlacedPiece pillar() const {
    const std::optional<double> distance = gaze_.distance_to_plane(start_, flatten(gaze_.origin - start_, up_));
    const double raised = distance ? glm::dot(gaze_.at(*distance) - start_, up_) : 0;
    const bool is_dragged = raised > cell_ + std::max(glm::dot(toolbox_.memory.origin - start_, up_), 0.0);
    const double footing = site_.footing_under(start_);
    const double tallest = std::max(std::floor((longest_ - footing) / cell_), 1.0) * cell_;
    const double height = is_dragged ? std::min(site_.whole_cells(raised), tallest) : wall_height_;
    const double width = (has_blocks_ ? 1 : 2) * cell_;
    return {solid(Shape::cylinder, start_, height, {width, width, height + footing}, site_.ahead()),
            {{start_, height, site_.ahead()}}};
  }

  // A rectangle on the face where the drag began, cut right through if there is open air a little way behind.
  PlacedPiece opening() const {
    const Vec3& origin = toolbox_.memory.origin;
    const double facing_up = glm::dot(toolbox_.memory.normal, up_);
    const bool is_in_wall = site_.is_steep(toolbox_.memory.normal);
    const Vec3 ahead = is_in_wall ? site_.into_wall() : site_.ahead();
    const Vec3 inward = is_in_wall ? ahead : up_ * -std::copysign(1.0, facing_up);
    const Vec3 right = glm::cross(ahead, up_);
    const Vec3 upward = is_in_wall ? up_ : ahead;
    const Vec3 dragged = gaze_.at(std::min(gaze_.distance_to_plane(origin, inward).value_or(reach_), reach_)) - origin;
    const auto [left, width] = span(glm::dot(dragged, right));
    auto [bottom, height] = span(glm::dot(dragged, upward));
    const Vec3 middle = origin + right * (left + width / 2);
    // A doorway ends at the floor in front of it, even if the drag went a little short of that or beyond.
    const Ray down = {middle + up_ * (bottom + height) - inward * cell_, -up_};
    if (const auto ground = is_in_wall ? cast_ray(terrain_, down, height + 0.6 * cell_) : std::nullopt;
        ground && ground->distance > thickness_)
      bottom += std::exchange(height, ground->distance) - ground->distance;

    const Vec3 on_face = middle + upward * (bottom + height / 2);
    const double in_front = has_blocks_ && !is_in_wall ? 0 : 0.9 * cell_;
    const double depth = in_front + depth_behind(on_face, inward);
    return {brush(Tool::dig, Shape::box, on_face + inward * (depth / 2 - in_front),
                  is_in_wall ? Vec3(width, depth, height) : Vec3(width, height, depth), ahead)};
  }

 private:
  Vec3 direction_to(const Vec3& end) const {
    return glm::distance(start_, end) > cell_ / 2 ? glm::normalize(end - start_) : site_.ahead();
  }

  double depth_behind(const Vec3& face, const Vec3& inward) const {
    for (int quarters = 5; quarters < 16; ++quarters) {
      const double depth = quarters * cell_ / 4;
      if (!is_inside(terrain_, face + inward * depth)) return depth + 0.6 * cell_;
    }
    return has_blocks_ ? cell_ : thickness_;
  }

  // Where a dragged length begins, and how long it is. It takes in the whole of the block at each end.
  std::pair<double, double> span(double dragged) const {
    const double margin = has_blocks_ ? 0.48 * cell_ : std::max(thickness_ - std::abs(dragged), 0.0) / 2;
    const double length = std::min(std::abs(dragged) + 2 * margin, longest_);
    return {dragged < 0 ? margin - length : -margin, length};
  }

  Brush brush(Tool tool, Shape shape, const Vec3& centre, const Vec3& sides, const Vec3& ahead) const {
    Brush made = {tool, shape, centre, 0, material_of(toolbox_)};
    made.turn = heading_of(centre, ahead);
    return with_sides(made, glm::clamp(sides, 1e-3, longest_));
  }

  // Its top is so far above the start.
  Brush solid(Shape shape, const Vec3& middle, double top, const Vec3& sides, const Vec3& ahead) const {
    // Blocks lie in layers round the planet, so a long piece aims between the layer at its middle and that at its ends.
    const double sag = has_blocks_ ? (sides.x * sides.x + sides.y * sides.y) / (16 * glm::length(start_)) : 0;
    return brush(Tool::build, shape, site_.at_height(middle, top - std::min(sides.z, longest_) / 2 - sag), sides,
                 ahead);
  }

  TerrainReader& terrain_;
  const Ray& gaze_;
  const Toolbox& toolbox_;
  double cell_;
  bool has_blocks_;
  double thickness_;
  double longest_;
  double reach_;
  double wall_height_;
  BuildingSite site_;
  const Vec3& start_ = site_.start();
  const Vec3& up_ = site_.up();
};

}  // namespace

double wall_height_of(const Toolbox& toolbox, const Abilities& may, const Lattice& lattice) {
  const double usual = std::max(4 / lattice.cell_size(), lattice.has_cell_faces() ? 3.0 : 5.0);
  const double cells = toolbox.wall_height > 0 ? toolbox.wall_height / lattice.cell_size() : usual;
  return std::max(std::min(std::round(cells), std::floor(2 * may.max_brush) - 1), 1.0) * lattice.cell_size();
}

PlacedPiece lay_out_piece(TerrainReader& terrain, const Ray& gaze, const Toolbox& toolbox, const Abilities& may) {
  const PieceLayout layout(terrain, gaze, toolbox, may);
  if (toolbox.memory.digs) return layout.opening();
  switch (toolbox.piece) {
    case Toolbox::Piece::floor:
      return layout.floor();
    case Toolbox::Piece::ramp:
      return layout.ramp();
    case Toolbox::Piece::pillar:
      return layout.pillar();
    default:
      return layout.wall();
  }
}

}  // namespace terrella
