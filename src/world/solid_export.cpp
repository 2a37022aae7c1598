#include "world/solid_export.hpp"

#include <fmt/core.h>

#include <terrella/core/error.hpp>

#include "meshing/chunk_job.hpp"

namespace terrella {
namespace {

// From a point to the cutout's walls and floor, in metres; negative inside. Outside, it may be too small.
double distance_to(const Cutout& cutout, const Vec3& point) {
  const Vec3 offset = point - cutout.centre;
  const double half = cutout.extent / 2;
  const double up = glm::dot(offset, cutout.frame.up);
  return std::max({std::abs(glm::dot(offset, cutout.frame.east)) - half,
                   std::abs(glm::dot(offset, cutout.frame.north)) - half, -up - half,
                   up - 2 * cutout.extent - Landscape::prop_height});
}

double estimate_triangles(const TerrainKind& kind, const std::optional<Cutout>& cutout, int level) {
  const Landscape& landscape = kind.landscape();
  const double globe = landscape.has_ground() ? 4 * std::numbers::pi * std::pow(kind.planet().radius, 2) : 0;
  const double square = cutout ? std::pow(cutout->extent, 2) : HUGE_VAL;
  const double spacing = kind.spacing(level);
  const double caves_and_trees = landscape.highest() > 0 && spacing <= Landscape::max_cave_spacing ? 1.8 : 1;
  const double area = std::min(globe, square) * caves_and_trees + (cutout ? std::min(3 * square, globe) : 0);
  return area / (spacing * spacing) * (kind.has_blocks() && level == 0 ? 6.5 : 3.2);
}

int finest_level_within(const TerrainKind& kind, const std::optional<Cutout>& cutout, double triangles) {
  int level = 0;
  while (level < kind.root_level() && estimate_triangles(kind, cutout, level) > triangles) ++level;
  return level;
}

bool may_have_surface(Terrain& terrain, const ExportPlan& plan, const ChunkKey& key) {
  const TerrainKind& kind = terrain.kind();
  const Sphere bounds = kind.bounds(key);
  const double margin = bounds.radius + 2 * kind.spacing(plan.level);
  const double distance = plan.cutout ? distance_to(*plan.cutout, bounds.centre) : -HUGE_VAL;
  if (distance > margin) return false;
  const Filling filling = kind.classify(key);
  if (filling == Filling::mixed || is_near_edits(terrain, key)) return true;
  if (filling == Filling::buried && kind.spacing(plan.level) <= Landscape::max_cave_spacing) return true;
  return filling != Filling::air && distance > -margin;
}

void cut(const Cutout& cutout, Block& block) {
  for_each_row(block.region.size, [&](int y, int z) {
    for (int x = 0; x < block.region.size; ++x) {
      const double depth = -distance_to(cutout, block.position(block.row(y, z), x)) / block.spacing;
      std::uint8_t& density = block.density[Block::offset(x, y, z)];
      density = std::min(density, encode_density(float(depth)));
    }
  });
}

}  // namespace

ExportPlan plan_export(const TerrainKind& kind, const std::optional<Cutout>& cutout, std::optional<int> level) {
  if (!level) return {cutout, finest_level_within(kind, cutout, ExportPlan::default_triangles)};
  if (*level < 0 || *level > kind.root_level()) {
    throw UsageError(fmt::format("--level must be from 0 to {} on this planet, not {}", kind.root_level(), *level));
  }
  const int fits = finest_level_within(kind, cutout, ExportPlan::max_triangles);
  if (*level < fits) {
    throw UsageError(fmt::format(
        "--level {} would make about {:.0f} million triangles, and the limit is {:.0f} million; use --level {}, or a "
        "smaller region with --at and --extent",
        *level, estimate_triangles(kind, cutout, *level) / 1e6, ExportPlan::max_triangles / 1e6, fits));
  }
  return {cutout, *level};
}

WeldedMesh build_export(Terrain& terrain, const ExportPlan& plan, JobPool& jobs,
                        const std::function<void(double)>& progress) {
  const TerrainKind& kind = terrain.kind();
  std::vector<ChunkKey> keys;
  for (std::vector<ChunkKey> open = kind.roots(); !open.empty();) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!may_have_surface(terrain, plan, key)) continue;
    if (key.level == plan.level) {
      keys.push_back(key);
    } else {
      for (const ChunkKey& child : kind.children(key)) open.push_back(child);
    }
  }

  WeldedMesh welded = plan.cutout ? WeldedMesh(plan.cutout->centre, plan.cutout->frame) : WeldedMesh();
  constexpr std::size_t batch_size = 256;
  for (std::size_t first = 0; first < keys.size(); first += batch_size) {
    const std::span batch = std::span(keys).subspan(first, std::min(batch_size, keys.size() - first));
    std::vector<ChunkJob> sources;
    for (const ChunkKey& key : batch) sources.emplace_back(terrain, key);
    std::vector<ProtoMesh> meshes(batch.size());
    jobs.for_each_index(batch.size(), [&](std::size_t i) {
      Block block;
      sources[i].gather(kind.mesh_region(batch[i]), block);
      if (plan.cutout) cut(*plan.cutout, block);
      meshes[i] = kind.mesh(batch[i], block, nullptr);
    });
    for (const ProtoMesh& mesh : meshes) welded.add(mesh);
    if (progress) progress(double(first + batch.size()) / double(keys.size()));
  }
  return welded;
}

}  // namespace terrella
