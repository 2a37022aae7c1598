#pragma once

#include <functional>
#include <optional>

#include "base/job_pool.hpp"
#include "exchange/meshes/mesh_welder.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// A block cut from a planet: `extent` metres square around a point, from half that below it to well above.
struct Cutout {
  Vec3 centre;
  LocalFrame frame;
  double extent = 0;

  /// From a point to its walls, floor and lid, in metres; negative inside. Outside, it may be too small.
  double distance_to(const Vec3& point) const;
};

struct ExportPlan {
  /// Triangles, by estimate. Above the first an export is refused; the second decides a level that is left open.
  static constexpr double max_triangles = 40e6;
  static constexpr double default_triangles = 8e6;

  std::optional<Cutout> cutout;  ///< The whole planet if empty.
  int level = 0;
  bool z_up = false;

  /// The planet's own, or the cutout's with x east, y up and z south; then turned about x if `z_up`.
  FileFrame frame() const;
};

/// Checks the level, or picks the finest that is comfortable. Throws a UsageError, at once, that names a level that
/// would fit.
ExportPlan plan_export(const PlanetParts& parts, const std::optional<Cutout>& cutout, std::optional<int> level);

/// The solid ground as one closed mesh. `progress` hears the share done.
SolidMesh build_export(Terrain& terrain, const ExportPlan& plan, JobPool& jobs,
                       const std::function<void(double)>& progress = {});

}  // namespace terrella
