#include "sim/building/drag.hpp"

#include "sim/building/pieces.hpp"

namespace terrella {
namespace {

constexpr std::size_t most_joints = 64;

// Notes where a drag begins. A flying walker can begin one in the open air, but not by aiming at ground that is too
// far.
bool begin_drag(TerrainReader& terrain, const Ray& gaze, bool is_flying, const Abilities& may,
                Toolbox::Memory& memory) {
  const double reach = reach_of(may, terrain.lattice());
  const std::optional<RayHit> hit = cast_ray(terrain, gaze, reach);
  memory.origin = hit ? hit->position : gaze.at(std::min(10 * terrain.lattice().cell_size(), reach));
  memory.normal = hit ? hit->normal : up_at(memory.origin);
  return hit || (is_flying && !memory.digs && !cast_ray(terrain, gaze, 2 * reach));
}

}  // namespace

std::optional<BrushRequest> drag_piece(TerrainReader& terrain, const Pose& pose, const Walker& walker, Toolbox& toolbox,
                                       const Input& input, const Abilities& may) {
  Toolbox::Memory& memory = toolbox.memory;
  if (const std::optional<Brush> rest = std::exchange(memory.next, std::nullopt)) return BrushRequest{*rest, false};
  const Ray gaze = gaze_of(pose, walker);
  if (input.dig || input.use) {
    if (!toolbox.stroking) {
      memory.digs = input.dig;
      memory.is_cancelled = false;
      toolbox.stroking = begin_drag(terrain, gaze, walker.flying, may, memory);
    }
    memory.is_cancelled = memory.is_cancelled || (memory.digs ? input.use : input.dig);
    return std::nullopt;
  }
  if (!std::exchange(toolbox.stroking, false) || memory.is_cancelled) return std::nullopt;

  const PlacedPiece piece = lay_out_piece(terrain, gaze, toolbox, may);
  if (glm::distance(piece.brush.centre, gaze.origin) > reach_of(may, terrain.lattice()) + piece.brush.radius)
    return std::nullopt;
  memory.joints.insert(memory.joints.end(), piece.joints.begin(), piece.joints.end());
  memory.joints.erase(memory.joints.begin(),
                      memory.joints.end() - std::ptrdiff_t(std::min(memory.joints.size(), most_joints)));
  // Building fills only what is open, and a floor lies partly in the ground.
  if (!memory.digs && toolbox.piece == Toolbox::Piece::floor) memory.next.emplace(piece.brush).tool = Tool::paint;
  return BrushRequest{piece.brush};
}

std::optional<Brush> piece_in_hand(TerrainReader& terrain, const Pose& pose, const Walker& walker,
                                   const Toolbox& toolbox, const Abilities& may) {
  const Ray gaze = gaze_of(pose, walker);
  Toolbox clicked = toolbox;
  if (!toolbox.stroking) {
    clicked.memory.digs = clicked.memory.is_cancelled = false;
    if (!begin_drag(terrain, gaze, walker.flying, may, clicked.memory)) return std::nullopt;
  }
  if (clicked.memory.is_cancelled) return std::nullopt;
  return lay_out_piece(terrain, gaze, clicked, may).brush;
}

}  // namespace terrella
