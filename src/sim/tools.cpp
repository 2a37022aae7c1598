#include "sim/tools.hpp"

#include <algorithm>

#include "sim/walker.hpp"

namespace terrella {
namespace {

// Ticks before a held tool repeats. The first wait is longer, so that a slow click takes one block.
constexpr int first_block_ticks = 22;
constexpr int block_ticks = 11;
constexpr int smooth_ticks = 2;
// In cells. The first is a single block, which smooth terrain does not have.
constexpr std::array radii = {0.0, 1.2, 1.8, 2.5, 3.5, 5.0, 7.0, 10.0, 13.0, Toolbox::max_radius};

// A single block is never placed in its builder. A larger brush may bury them, and they are lifted out.
bool is_in_the_way(const Lattice& lattice, const Pose& pose, const Brush& brush) {
  if (brush.tool != Tool::build || brush.radius > 0) return false;
  const Capsule body = walker_capsule(pose.position);
  const Cell cell = lattice.cell_at(brush.centre);
  for (int i = 0; i <= 4; ++i) {
    const Vec3 spine = body.base + body.axis * (i / 4.0);
    const Vec3 toward = lattice.centre(cell) - spine;
    if (lattice.cell_at(spine + toward * std::min(1.0, 0.8 * body.radius / glm::length(toward))) == cell) return true;
  }
  return false;
}

}  // namespace

std::optional<Brush> aim(TerrainReader& terrain, const Pose& pose, const Walker& walker, const Toolbox& toolbox,
                         Tool tool) {
  const Lattice& lattice = terrain.lattice();
  const Ray ray = {walker.eye(pose), pose.gaze(walker.pitch)};
  Brush brush = {tool, toolbox.shape, {}, toolbox.radius, toolbox.material};
  const std::optional<RayHit> hit = cast_ray(terrain, ray, Toolbox::reach * std::max(1.0, lattice.cell_size()));
  if (hit) {
    brush.centre = hit->position;
    if (lattice.has_partial_cells()) brush.strength = 0.12;
    if (lattice.has_cell_faces()) {
      const Vec3 block = lattice.centre(hit->cell);
      // The block beyond a face is the mirror image of the one behind it.
      const Vec3 beyond = block + hit->normal * (2 * glm::dot(hit->position - block, hit->normal));
      brush.centre = tool == Tool::build ? beyond : block;
    }
  } else if (tool == Tool::build && walker.flying) {
    brush.centre = ray.at(4 * lattice.cell_size() + 2 * toolbox.radius);
  } else {
    return std::nullopt;
  }
  if (!lattice.has_partial_cells()) brush.centre = lattice.centre(lattice.cell_at(brush.centre));
  return brush;
}

std::optional<BrushRequest> use_toolbox(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                        Toolbox& toolbox, const Input& input) {
  if (!input.dig && !input.use) {
    toolbox.cooldown = 0;
    toolbox.stroking = false;
    return std::nullopt;
  }
  if (--toolbox.cooldown > 0) return std::nullopt;
  const Lattice& lattice = terrain.lattice();
  std::optional<Brush> brush = aim(terrain, pose, walker, toolbox, input.dig ? Tool::dig : toolbox.tool);
  if (!brush || is_in_the_way(lattice, pose, *brush)) return std::nullopt;

  const bool starts = !std::exchange(toolbox.stroking, true);
  toolbox.cooldown = lattice.has_partial_cells() ? smooth_ticks : starts ? first_block_ticks : block_ticks;
  if (starts) {
    toolbox.level = glm::length(brush->centre) + (lattice.has_cell_faces() ? lattice.cell_size() / 2 : 0);
    // A click should leave a mark.
    brush->strength = std::max(brush->strength, 0.6);
  }
  if (brush->tool == Tool::flatten) brush->centre = up_at(brush->centre) * toolbox.level;
  return BrushRequest{*brush, starts};
}

double resize_brush(const Lattice& lattice, double radius, int notches) {
  const auto nearest =
      std::ranges::min_element(radii, {}, [&](double cells) { return std::abs(cells * lattice.cell_size() - radius); });
  const auto index = std::clamp<std::ptrdiff_t>(nearest - radii.begin() + notches, lattice.has_partial_cells() ? 1 : 0,
                                                radii.size() - 1);
  return radii[std::size_t(index)] * lattice.cell_size();
}

}  // namespace terrella
