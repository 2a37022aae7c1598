#include "sim/tools.hpp"

#include <algorithm>

#include "sim/building/drag.hpp"
#include "sim/walker.hpp"

namespace terrella {
namespace {

// Ticks before a held tool repeats. The first wait is longer, so that a slow click takes one block.
constexpr int first_block_ticks = 22;
constexpr int block_ticks = 11;
constexpr int smooth_ticks = 2;
constexpr int liquid_ticks = 6;
// In cells. The first is a single block, which smooth terrain does not have.
constexpr std::array radii = {0.0, 1.2, 1.8, 2.5, 3.5, 5.0, 7.0, 10.0, 13.0, Toolbox::max_radius};

// A single block is never placed in its builder. A click of a larger brush may bury them, and they are lifted out; a
// held one stops short of them.
bool is_in_the_way(const Lattice& lattice, const Pose& pose, const Walker& walker, const Brush& brush, bool is_held) {
  if (brush.tool != Tool::build || (brush.radius > 0 && !is_held)) return false;
  const Capsule body = walker_capsule(pose.position, size_of(walker));
  const BrushShape shape(brush);
  const Cell cell = lattice.cell_at(brush.centre);
  for (int i = 0; i <= 4; ++i) {
    const Vec3 spine = body.base + body.axis * (i / 4.0);
    const Vec3 toward = lattice.centre(cell) - spine;
    if (brush.radius > 0
            ? shape.distance(shape.to_own(spine)) < body.radius
            : lattice.cell_at(spine + toward * std::min(1.0, 0.8 * body.radius / glm::length(toward))) == cell)
      return true;
  }
  return false;
}

// Where a brush works.
struct Contact {
  Vec3 position{};
  Vec3 normal{};
  Vec3 block{};  // The centre of the cell behind it.
  bool is_on_ground = true;
};

// A held brush that met what it had just built would grow towards the eye. So where the gaze meets that, the brush goes
// on along the plane on which the stroke began.
std::optional<Contact> contact_on_plane(const Lattice& lattice, const Ray& gaze, const std::optional<RayHit>& hit,
                                        const Toolbox& toolbox, double reach) {
  const auto& [origin, normal] = std::tie(toolbox.memory.origin, toolbox.memory.normal);
  const double cell = lattice.cell_size();
  const double to_plane = gaze.distance_to_plane(origin, normal).value_or(HUGE_VAL);
  const Vec3 on_plane = to_plane <= reach ? gaze.at(to_plane) : origin;
  const double width = glm::length(toolbox.sides != Vec3(0) ? toolbox.sides : Vec3(2 * toolbox.radius));
  if (!hit || glm::dot(hit->position - origin, normal) < 0.05 * cell ||
      (hit->material != toolbox.material && glm::distance(hit->position, on_plane) > width + 2 * cell))
    return std::nullopt;
  return Contact{on_plane, normal, on_plane - normal * (cell / 2)};
}

std::optional<Contact> contact_of(TerrainReader& terrain, const Ray& gaze, bool is_flying, const Toolbox& toolbox,
                                  Tool tool, double reach) {
  const Lattice& lattice = terrain.lattice();
  const std::optional<RayHit> hit = cast_ray(terrain, gaze, reach);
  if (tool == Tool::build && toolbox.stroking && !toolbox.memory.digs) {
    if (std::optional<Contact> contact = contact_on_plane(lattice, gaze, hit, toolbox, reach)) return contact;
  }
  if (hit) return Contact{hit->position, hit->normal, lattice.centre(hit->cell)};
  if ((tool != Tool::build && tool != Tool::pour) || !is_flying) return std::nullopt;
  const double half = std::max({toolbox.radius, toolbox.sides.x / 2, toolbox.sides.y / 2, toolbox.sides.z / 2});
  const Vec3 in_the_air = gaze.at(std::min(4 * lattice.cell_size() + 2 * half, reach));
  return Contact{in_the_air, -gaze.direction, in_the_air, false};
}

Brush brush_at(const Contact& contact, const Lattice& lattice, const Toolbox& toolbox, Tool tool,
               const Abilities& may) {
  Brush brush = {tool, toolbox.shape, contact.position, radius_allowed(toolbox.radius, may, lattice),
                 material_of(toolbox)};
  brush.turn = toolbox.turn;
  brush.liquid = toolbox.liquid;
  if (toolbox.sides != Vec3(0)) brush = with_sides(brush, sides_allowed(toolbox, may, lattice));
  if (contact.is_on_ground && lattice.has_partial_cells())
    brush.strength = std::clamp(0.12 * may.tool_speed, 0.001, 1.0);
  if (lattice.has_cell_faces()) {
    // The block beyond a face is the mirror image of the one behind it.
    const Vec3 beyond =
        contact.block + contact.normal * (2 * glm::dot(contact.position - contact.block, contact.normal));
    brush.centre = tool == Tool::build || is_for_liquids(tool) ? beyond : contact.block;
  }
  if (!lattice.has_partial_cells()) brush.centre = lattice.centre(lattice.cell_at(brush.centre));

  // What has a flat base stands on level ground, a little into it so that there is no gap.
  const Vec3 up = up_at(brush.centre);
  if (tool == Tool::build && brush.shape != Shape::sphere && brush.shape <= Shape::ramp && contact.is_on_ground &&
      glm::dot(contact.normal, up) > 0.5)
    brush.centre += up * std::max(half_sides(brush).z - lattice.cell_size() * 0.45, 0.0);
  return brush;
}

}  // namespace

double reach_of(const Abilities& may, const Lattice& lattice) {
  return std::clamp(may.reach, 0.0, Toolbox::reach) * std::max(1.0, lattice.cell_size());
}

double radius_allowed(double radius, const Abilities& may, const Lattice& lattice) {
  return std::min(std::max(radius, may.min_brush * lattice.cell_size()), may.max_brush * lattice.cell_size());
}

Vec3 sides_allowed(const Toolbox& toolbox, const Abilities& may, const Lattice& lattice) {
  const auto allowed = [&](double side) {
    return toolbox.sides == Vec3(0) ? 2 * radius_allowed(toolbox.radius, may, lattice)
                                    : std::max(2 * radius_allowed(side / 2, may, lattice), 1e-3);
  };
  return {allowed(toolbox.sides.x), allowed(toolbox.sides.y), allowed(toolbox.sides.z)};
}

std::optional<Brush> aim(TerrainReader& terrain, const Pose& pose, const Walker& walker, const Toolbox& toolbox,
                         Tool tool, const Abilities& may) {
  const Lattice& lattice = terrain.lattice();
  const std::optional<Contact> contact =
      contact_of(terrain, gaze_of(pose, walker), walker.flying, toolbox, tool, reach_of(may, lattice));
  return contact ? std::optional(brush_at(*contact, lattice, toolbox, tool, may)) : std::nullopt;
}

std::optional<BrushRequest> use_toolbox(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                        Toolbox& toolbox, const Input& input, const Abilities& may) {
  if (toolbox.piece != Toolbox::Piece::none) return drag_piece(terrain, pose, walker, toolbox, input, may);
  if (!input.dig && !input.use) {
    toolbox.cooldown = 0;
    toolbox.stroking = false;
    return std::nullopt;
  }
  if (--toolbox.cooldown > 0) return std::nullopt;
  const Lattice& lattice = terrain.lattice();
  const Tool tool = input.dig ? Tool::dig : toolbox.tool;
  const std::optional<Contact> contact =
      contact_of(terrain, gaze_of(pose, walker), walker.flying, toolbox, tool, reach_of(may, lattice));
  if (!contact) return std::nullopt;
  Brush brush = brush_at(*contact, lattice, toolbox, tool, may);
  if (is_in_the_way(lattice, pose, walker, brush, toolbox.stroking)) return std::nullopt;
  toolbox.memory.origin = contact->position;
  toolbox.memory.normal = contact->normal;
  toolbox.memory.digs = input.dig;

  const bool starts = !std::exchange(toolbox.stroking, true);
  const double wait = (starts ? first_block_ticks : block_ticks) / std::max(may.tool_speed, 0.001);
  toolbox.cooldown = is_for_liquids(tool)          ? liquid_ticks
                     : lattice.has_partial_cells() ? smooth_ticks
                                                   : std::max(int(wait), smooth_ticks);
  if (starts) {
    toolbox.level = glm::length(brush.centre) + (lattice.has_cell_faces() ? lattice.cell_size() / 2 : 0);
    // A click should leave a mark, and all that its ghost showed if that has edges.
    brush.strength = std::max(brush.strength, brush.shape == Shape::sphere ? 0.6 : 1);
  }
  if (brush.tool == Tool::flatten) brush.centre = up_at(brush.centre) * toolbox.level;
  return BrushRequest{brush, starts};
}

double resize_brush(const Lattice& lattice, double radius, int notches) {
  const auto nearest =
      std::ranges::min_element(radii, {}, [&](double cells) { return std::abs(cells * lattice.cell_size() - radius); });
  const auto index = std::clamp<std::ptrdiff_t>(nearest - radii.begin() + notches, lattice.has_partial_cells() ? 1 : 0,
                                                radii.size() - 1);
  return radii[std::size_t(index)] * lattice.cell_size();
}

}  // namespace terrella
