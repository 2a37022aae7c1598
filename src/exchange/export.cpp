#include <fmt/format.h>

#include <terrella/world/export.hpp>

#include "base/text.hpp"
#include "exchange/map_picture.hpp"
#include "exchange/meshes/mesh_file.hpp"
#include "exchange/meshes/sea_mesh.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

static_assert(MapExport::max_size <= Picture::max_size);

// The caller's thread works too.
int export_workers(int threads) {
  require_range("the number of threads", threads, 0, 256);
  return (threads == 0 ? JobPool::hardware_threads() : threads) - 1;
}

void validate_map_export(const std::filesystem::path& path, const MapExport& options) {
  require_png(path);
  require_range("a map's width", options.width, 1, MapExport::max_size);
  require_range("a map's height", options.height, 1, MapExport::max_size);
}

}  // namespace

ExportedMesh export_mesh(World& world, const std::filesystem::path& path, const MeshExport& options) {
  const MeshFormat format = mesh_format_of(path);
  require_range("the share of triangles to keep", options.simplify, 0.001, 1);
  JobPool jobs(export_workers(options.threads));
  Terrain& terrain = WorldState::of(world).terrain();
  std::optional<Cutout> cutout;
  if (const auto& region = options.region) {
    require_range("a region's distance from the centre", glm::length(region->centre), 0, 1e9);
    require_range("a region's extent", region->extent, 1, 4 * Planet::max_radius);
    cutout = Cutout{region->centre, LocalFrame::at(region->centre), region->extent};
  }
  ExportPlan plan = plan_export(terrain.parts(), cutout, options.level);
  plan.z_up = options.z_up;
  OutputFile file(path);

  SolidMesh ground = build_export(terrain, plan, jobs, options.progress);
  simplify(ground, options.simplify);
  separate_shared_edges(ground);
  const SolidMesh sea = format == MeshFormat::glb ? build_sea(terrain.parts(), plan, jobs) : SolidMesh();
  write_mesh(ground, sea, terrain.palette(), format, file);
  return {ground.triangles.size(), ground.points.size(), plan.level, terrain.lattice().spacing(plan.level)};
}

void export_map(World& world, const std::filesystem::path& path, const MapExport& options) {
  validate_map_export(path, options);
  JobPool jobs(export_workers(options.threads));
  OutputFile file(path);
  write_png(draw_map(WorldState::of(world), options.width, options.height, jobs), file);
}

ExportedHeights export_heights(World& world, const std::filesystem::path& path, const MapExport& options) {
  validate_map_export(path, options);
  JobPool jobs(export_workers(options.threads));
  OutputFile file(path);
  const HeightGrid grid = measure_heights(WorldState::of(world), options.width, options.height, jobs);
  write_png(grid, fmt::format("Terrella heights: --height-scale {} --height-offset {}", grid.step, grid.base), file);
  return {grid.step, grid.base};
}

}  // namespace terrella
