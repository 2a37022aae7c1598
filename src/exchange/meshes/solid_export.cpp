#include "exchange/meshes/solid_export.hpp"

#include <fmt/format.h>

#include <terrella/core/error.hpp>

#include "mesh/chunk_job.hpp"

namespace terrella {
namespace {

double estimate_triangles(const PlanetParts& parts, const std::optional<Cutout>& cutout, int level) {
  const Generator& generator = parts.generator();
  const double globe = generator.has_ground() ? 4 * std::numbers::pi * std::pow(parts.planet().radius, 2) : 0;
  const double square = cutout ? std::pow(cutout->extent, 2) : HUGE_VAL;
  const double spacing = parts.lattice().spacing(level);
  const double caves_and_trees = generator.highest() > generator.lowest() && generator.shows_caves(level) ? 1.8 : 1;
  const double area = std::min(globe, square) * caves_and_trees + (cutout ? std::min(3 * square, globe) : 0);
  return area / (spacing * spacing) * (parts.mesher().is_faceted(level) ? 6.5 : 3.2);
}

int finest_level_within(const PlanetParts& parts, const std::optional<Cutout>& cutout, double triangles) {
  int level = 0;
  while (level < parts.lattice().root_level() && estimate_triangles(parts, cutout, level) > triangles) ++level;
  return level;
}

// Columns narrow to nothing at the planet's centre, so no surface may pass within this distance of it.
double hollow_radius(const PlanetParts& parts) { return parts.planet().radius / 16; }

bool may_have_surface(Terrain& terrain, const ExportPlan& plan, const ChunkKey& key) {
  const PlanetParts& parts = terrain.parts();
  const Sphere bounds = parts.lattice().bounds(key);
  const double margin = bounds.radius + 2 * parts.lattice().spacing(plan.level);
  const double distance = plan.cutout ? plan.cutout->distance_to(bounds.centre) : -HUGE_VAL;
  if (distance > margin) return false;
  if (!parts.lattice().contains(key)) {
    // The core is all bedrock, or all air under whatever stands on the floor of a void.
    return distance > -margin || is_near_edits(terrain, key) ||
           (plan.cutout && glm::length(bounds.centre) < margin + hollow_radius(parts));
  }
  const Filling filling = parts.generator().classify(key);
  if (filling == Filling::mixed || is_near_edits(terrain, key)) return true;
  if (filling == Filling::buried && parts.generator().shows_caves(plan.level)) return true;
  return filling != Filling::air && distance > -margin;
}

void cut(const Cutout& cutout, Block& block) {
  for_each_row(block.region.size, [&](int y, int z) {
    for (int x = 0; x < block.region.size; ++x) {
      const double depth = -cutout.distance_to(block.position(block.row(y, z), x)) / block.spacing;
      std::uint8_t& density = block.density[Block::offset(x, y, z)];
      density = std::min(density, encode_density(float(depth)));
    }
  });
}

// Makes the samples that are within a radius of the centre, or past it, all solid or all air.
void replace_centre(double radius, bool solid, Block& block) {
  for_each_row(block.region.size, [&](int y, int z) {
    const Row& row = block.row(y, z);
    for (int x = 0; x < block.region.size && glm::dot(block.position(row, x), row.axis) < radius; ++x)
      block.density[Block::offset(x, y, z)] = solid ? 255 : 0;
  });
}

}  // namespace

double Cutout::distance_to(const Vec3& point) const {
  const Vec3 offset = point - centre;
  const double half = extent / 2;
  const double up = glm::dot(offset, frame.up);
  return std::max({std::abs(glm::dot(offset, frame.east)) - half, std::abs(glm::dot(offset, frame.north)) - half,
                   -up - half, up - 2 * extent - Generator::prop_height});
}

FileFrame ExportPlan::frame() const {
  FileFrame made;
  if (cutout) made = {cutout->centre, {cutout->frame.east, cutout->frame.up, -cutout->frame.north}};
  if (z_up) made.axes = {made.axes[0], -made.axes[2], made.axes[1]};
  return made;
}

ExportPlan plan_export(const PlanetParts& parts, const std::optional<Cutout>& cutout, std::optional<int> level) {
  if (!level) return {cutout, finest_level_within(parts, cutout, ExportPlan::default_triangles)};
  if (*level < 0 || *level > parts.lattice().root_level()) {
    throw UsageError(
        fmt::format("--level must be from 0 to {} on this planet, not {}", parts.lattice().root_level(), *level));
  }
  const int fits = finest_level_within(parts, cutout, ExportPlan::max_triangles);
  if (*level < fits) {
    throw UsageError(fmt::format(
        "--level {} would make about {:.0f} million triangles, and the limit is {:.0f} million; use --level {}, or a "
        "smaller region with --at and --extent",
        *level, estimate_triangles(parts, cutout, *level) / 1e6, ExportPlan::max_triangles / 1e6, fits));
  }
  return {cutout, *level};
}

SolidMesh build_export(Terrain& terrain, const ExportPlan& plan, JobPool& jobs,
                       const std::function<void(double)>& progress) {
  const PlanetParts& parts = terrain.parts();
  std::vector<ChunkKey> keys;
  std::vector<ChunkKey> open = parts.lattice().roots();
  std::ranges::copy(parts.lattice().core_roots(), std::inserter(open, open.begin()));
  while (!open.empty()) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!may_have_surface(terrain, plan, key)) continue;
    if (key.level == plan.level) {
      keys.push_back(key);
    } else {
      for (const ChunkKey& child : parts.lattice().children(key)) open.push_back(child);
    }
  }

  const bool centre_is_solid =
      plan.cutout && parts.generator().has_ground() &&
      plan.cutout->distance_to(Vec3(0)) < -hollow_radius(parts) - parts.lattice().spacing(plan.level);
  MeshWelder welder(plan.frame(), parts.mesher().is_faceted(plan.level));
  constexpr std::size_t batch_size = 256;
  for (std::size_t first = 0; first < keys.size(); first += batch_size) {
    const std::span batch = std::span(keys).subspan(first, std::min(batch_size, keys.size() - first));
    std::vector<ChunkJob> sources;
    for (const ChunkKey& key : batch) sources.emplace_back(terrain, key);
    std::vector<ProtoMesh> meshes(batch.size());
    jobs.for_each_index(batch.size(), [&](std::size_t i) {
      Block block;
      sources[i].gather(parts.lattice().mesh_region(batch[i]), block);
      if (plan.cutout) cut(*plan.cutout, block);
      if (plan.cutout && !parts.lattice().contains(batch[i]))
        replace_centre(hollow_radius(parts), centre_is_solid, block);
      meshes[i] = parts.mesher().mesh(batch[i], block, nullptr);
    });
    for (const ProtoMesh& mesh : meshes) welder.add(mesh);
    if (progress) progress(double(first + batch.size()) / double(keys.size()));
  }
  return std::move(welder).finish();
}

}  // namespace terrella
