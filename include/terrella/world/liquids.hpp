#pragma once

#include <map>
#include <terrella/world/world.hpp>

namespace terrella {

/// The liquid at a point.
struct LiquidSample {
  LiquidKind kind = LiquidKind::none;
  double depth = 0;  ///< How far the point is under the surface, in metres. Beyond 64 cells it may be too small.
  Vec3 current{};    ///< In metres a second.
};

/// In full cells' worth.
using LiquidAmounts = std::map<LiquidKind, double>;

/// The liquids of a world, which must outlive this, the sea among them. Cheap to make. They move only while a
/// Simulation ticks, or in `settle`, and only if the world's rules say so.
class WorldLiquids {
 public:
  explicit WorldLiquids(World& world) : world_(&world) {}

  /// Adds a liquid, which is saved with the world, or updates the one of that name. There is room for 30.
  LiquidKind add(const LiquidInfo& info) const;
  /// A number that names no liquid gives water's.
  LiquidInfo info(LiquidKind kind) const;
  /// By its name in any letter case. Throws a UsageError that starts with `what`.
  LiquidKind parse(std::string_view what, std::string_view name) const;

  LiquidSample at(const Vec3& point) const;
  /// The surface of the topmost liquid above or below a point.
  std::optional<Vec3> surface_at(const Vec3& point) const;
  /// Of the cells whose centres are within a distance, of up to 512 cells.
  LiquidAmounts count(const Vec3& centre, double radius) const;

  /// Fills the open cells of a brush with its liquid, but for those that hold another, and gives what it added. The
  /// brush's tool is ignored. It is no step of undo. Throws a UsageError for a brush that is out of range.
  LiquidAmounts pour(const Brush& brush) const;
  /// Empties them of any liquid but the sea itself, and gives what it removed.
  LiquidAmounts drain(const Brush& brush) const;

 private:
  World* world_;
};

}  // namespace terrella
