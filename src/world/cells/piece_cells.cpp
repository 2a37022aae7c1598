#include "world/cells/piece_cells.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

// On smooth terrain, so many cells around a box are kept too, for its faces to be interpolated.
constexpr double piece_margin = 2;

// The nearest point of a honeycomb, in two steps that are 60° apart.
Int3 nearest_column(const Vec3& point) {
  const Vec3 cube(point.x, point.y, -point.x - point.y);
  Vec3 whole = glm::round(cube);
  const Vec3 moved = glm::abs(whole - cube);
  whole[moved.x > moved.y && moved.x > moved.z ? 0 : moved.y > moved.z ? 1 : 2] -= whole.x + whole.y + whole.z;
  return {whole.x, whole.y, std::floor(point.z + 0.5)};
}

}  // namespace

void EditBuilder::set(const Cell& cell, Voxel voxel) {
  const bool is_ground = voxel.material != Material::air;
  if (is_ground && !terrain_.palette().has(voxel.material))
    throw UsageError(fmt::format("the world has no material with the number {}", int(voxel.material)));
  if (is_solid(voxel.density) != is_ground || !terrain_.lattice().has_partial_cells())
    voxel.density = is_ground ? 255 : 0;
  const auto [entry, is_new] = chunks_.try_emplace(cell.chunk());
  if (is_new) entry->second = terrain_.chunk(cell.chunk()).cells();
  if (voxel.material == Material::bedrock) voxel.material = Material::stone;
  const auto index = std::size_t(cell.index());
  if (entry->second[index].material != Material::bedrock) entry->second.set(index, voxel);
}

Edit EditBuilder::finish() const {
  Edit edit;
  for (const auto& [key, cells] : chunks_) {
    ChunkWrites writes = terrain_.difference(key, Chunk(cells));
    if (!writes.cells.empty()) edit.chunks.push_back(std::move(writes));
  }
  return edit;
}

PieceCells::PieceCells(Terrain& terrain, const Vec3& centre, const Vec3& half_sides, double heading)
    : half(half_sides), is_hexagonal(terrain.lattice().columns() != nullptr) {
  const BoxFrame frame(terrain.lattice(), centre, heading);
  skew = frame.skew();
  axes = frame.axes();
  origin = frame.origin();
  const Vec3 kept = half + (is_hexagonal ? 1 : piece_margin);
  const Vec3 reach = glm::abs(axes[0]) * kept.x + glm::abs(axes[1]) * kept.y + glm::abs(axes[2]) * kept.z + 1.0;
  if (glm::length(origin) > 1e9) origin = {};
  low = glm::floor(origin - reach);
  size = Int3(glm::ceil(origin + reach)) - low + 1;
  voxels.resize(std::size_t(size.x) * std::size_t(size.y) * std::size_t(size.z));
  frame.for_each_cell(kept, [&](const Cell& cell, const Int3& in_grid, const Vec3&) {
    const Material material = (voxels[index_of(in_grid)] = terrain.voxel(cell)).material;
    if (int(material) >= Palette::first_own) names.try_emplace(material, terrain.palette()[material].name);
  });
}

std::size_t PieceCells::index_of(const Int3& in_grid) const {
  const Int3 from_low = glm::clamp(in_grid - low, Int3(0), size - 1);
  return std::size_t(from_low.x) + std::size_t(size.x) * std::size_t(from_low.y + size.y * from_low.z);
}

Voxel PieceCells::at(const Vec3& in_box) const {
  const Vec3 point = origin + axes[0] * in_box.x + axes[1] * in_box.y + axes[2] * in_box.z;
  if (is_hexagonal) return voxels[index_of(nearest_column(point))];
  const Vec3 corner = glm::floor(point);
  double density = 0;
  std::pair weightiest = {0.0, Material::air};
  for_each_point(Int3(0), Int3(1), [&](const Int3& step) {
    const Vec3 share = glm::abs(corner + 1.0 - Vec3(step) - point);
    const Voxel voxel = voxels[index_of(Int3(corner) + step)];
    const double weight = share.x * share.y * share.z;
    density += weight * voxel.density;
    if (voxel.material != Material::air && weight > weightiest.first) weightiest = {weight, voxel.material};
  });
  const auto rounded = std::uint8_t(std::lround(density));
  return {rounded, is_solid(rounded) ? weightiest.second : Material::air};
}

Edit PieceCells::pasted(Terrain& terrain, const Vec3& centre, double heading, bool with_air) const {
  std::array<Material, Palette::size> here{};
  for (std::size_t i = 0; i < here.size(); ++i) here[i] = Material(i);
  for (const auto& [number, name] : names)
    here[std::size_t(number)] = terrain.palette().parse("the piece's material", name);

  // From honeycomb to honeycomb, the piece's first step goes on a step of the lattice.
  const bool snaps = is_hexagonal && terrain.lattice().columns() != nullptr;
  const double turn = snaps ? radians(skew) : 0;
  const BoxFrame frame(terrain.lattice(), centre, heading + degrees(turn), snaps);
  const double widest = std::hypot(half.x, half.y);
  EditBuilder builder(terrain);
  frame.for_each_cell(snaps ? Vec3(widest, widest, half.z) : half,
                      [&](const Cell& cell, const Int3&, const Vec3& seen) {
                        const Vec3 in_box(seen.x * std::cos(turn) + seen.y * std::sin(turn),
                                          seen.y * std::cos(turn) - seen.x * std::sin(turn), seen.z);
                        if (glm::any(glm::greaterThan(glm::abs(in_box), half + 1e-6))) return;
                        Voxel voxel = at(in_box);
                        voxel.material = here[std::size_t(voxel.material)];
                        if (const Voxel before = terrain.voxel(cell); !with_air)
                          voxel = {std::max(voxel.density, before.density),
                                   voxel.material != Material::air ? voxel.material : before.material};
                        builder.set(cell, voxel);
                      });
  return builder.finish();
}

VoxelModel PieceCells::to_model(const World& world) const {
  VoxelModel model = {.size = glm::max(Int3(glm::round(2.0 * half)), 1)};
  // On hex terrain the middle layer is the centre's own.
  const Vec3 first = -Vec3(model.size - 1) / 2.0 - Vec3(0, 0, is_hexagonal ? 0.25 : 0);
  for_each_point(Int3(0), model.size - 1, [&](const Int3& place) {
    const auto colour = std::uint8_t(at(first + Vec3(place)).material);
    if (colour != 0)
      model.voxels.push_back({std::uint16_t(place.x), std::uint16_t(place.y), std::uint16_t(place.z), colour});
  });
  for (std::size_t i = 1; i < model.palette.size(); ++i) {
    const MaterialInfo& info = world.material(Material(i));
    std::tie(model.palette[i], model.glow[i], model.clarity[i]) = std::tie(info.colour, info.glow, info.clarity);
  }
  return model;
}

}  // namespace terrella
