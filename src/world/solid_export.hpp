#pragma once

#include <functional>
#include <optional>

#include "core/job_pool.hpp"
#include "formats/welded_mesh.hpp"
#include "terrain/terrain.hpp"

namespace terrella {

/// A block cut from a planet: `extent` metres square around a point, from half that below it to well above.
struct Cutout {
  Vec3 centre;
  LocalFrame frame;
  double extent = 0;
};

struct ExportPlan {
  /// Triangles, by estimate. Above the first an export is refused; the second decides a level that is left open.
  static constexpr double max_triangles = 40e6;
  static constexpr double default_triangles = 8e6;

  std::optional<Cutout> cutout;  ///< The whole planet if empty.
  int level = 0;
};

/// Checks the level, or picks the finest that is comfortable. Throws a UsageError, at once, that names a level that
/// would fit.
ExportPlan plan_export(const TerrainKind& kind, const std::optional<Cutout>& cutout, std::optional<int> level);

/// The solid ground as one closed mesh: the planet about its centre, or a cutout about its own, with y up.
/// `progress` hears the share done.
WeldedMesh build_export(Terrain& terrain, const ExportPlan& plan, JobPool& jobs,
                        const std::function<void(double)>& progress = {});

}  // namespace terrella
