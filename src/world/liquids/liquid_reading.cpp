#include "voxel/terrain/ray_cast.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {

double Liquids::radius_at(Head head) const {
  return lattice_.radius() + double(head) / double(head_of(1)) * lattice_.cell_size();
}

bool Liquids::is_plain(const ChunkKey& key) {
  return !lattice_.contains(key) ||
         (!store_.has(key) && (!world_.nature().rules().flow || world_.terrain().edits().find(key) == nullptr));
}

Liquids::Column Liquids::natural_column(const Vec3& point, const Cell& cell, const FlowChunk* chunk) {
  if (chunk != nullptr) {
    if (!chunk->sea.has(cell.index())) return {};
    const auto [head, slot, is_inland] = chunk->source(cell.index());
    return {store_.kind_in(slot), radius_at(head), cell, is_inland};
  }
  if (const NaturalLiquid liquid = world_.generator().liquid_over(point); liquid.kind != LiquidKind::none)
    return {liquid.kind, lattice_.radius() + liquid.level, cell, true};
  return world_.generator().is_sea(point) ? Column{LiquidKind::water, lattice_.radius(), cell} : Column();
}

Liquids::Column Liquids::column_from(const Vec3& point) {
  constexpr int most_cells = 64;
  const Vec3 up = up_at(point);
  const double cell_size = lattice_.cell_size();
  Column column;
  double radius = glm::length(point);
  for (int step = 0; step < most_cells; ++step) {
    const Cell cell = lattice_.cell_at(up * radius);
    const int index = cell.index();
    const FlowChunk* chunk = is_plain(cell.chunk()) ? nullptr : &chunks_[cell.chunk()];
    if (const Column natural = natural_column(up * radius, cell, chunk); natural.kind != LiquidKind::none)
      return column.kind == LiquidKind::none || column.kind == natural.kind ? natural : column;
    // A point on smooth ground may be in a cell that is solid.
    if (lattice_.has_partial_cells() && step < 4 && column.kind == LiquidKind::none && !store_.empty() &&
        lattice_.contains(cell.chunk()) && is_solid(world_.terrain().voxel(cell).density)) {
      radius += 0.3 * cell_size;
      continue;
    }
    if (chunk == nullptr || chunk->solid.has(index)) break;
    const LiquidKind kind = store_.kind_in((*chunk)[index].slot);
    if (kind == LiquidKind::none || (column.kind != LiquidKind::none && kind != column.kind)) break;
    column = {kind, radius_at(chunk->head(index)), cell};
    if ((*chunk)[index].fill < full_cell) break;
    radius = std::max(radius, column.surface) + 0.01 * cell_size;
  }
  return column;
}

// It runs down the slope of the surface around the cell, as fast as the root of that slope (Chézy's formula).
Vec3 Liquids::current_in(const Cell& cell) {
  constexpr int reach = 3;
  constexpr double still_slope = 0.006;
  constexpr double fastest = 4;
  if (!world_.nature().rules().flow || !store_.has(cell.chunk()) || !chunks_[cell.chunk()].open.has(cell.index()))
    return {};
  const FlowChunk& first = chunks_[cell.chunk()];
  const Head level = first.head(cell.index());
  const Vec3 centre = lattice_.centre(cell);
  absl::InlinedVector<std::pair<const FlowChunk*, int>, 64> found = {{&first, cell.index()}};
  Vec3 tilt(0);
  double spread = 0;
  for (std::size_t ring = 0, next = 0; ring < reach && (ring == 0 || tilt != Vec3(0)); ++ring) {
    for (const std::size_t end = found.size(); next < end; ++next) {
      const auto [chunk, from] = found[next];
      chunk->graph.for_each_neighbour(from, [&, own = chunk](int link, int index) {
        const FlowChunk& other = link == 0 ? *own : chunks_[own->graph.chunks()[std::size_t(link)]];
        const int fill = other[index].fill;
        const double drop = double(level - other.head(index)) / double(head_of(1));
        // A bank that is only a little too low to hold it is no slope, nor is the air above it.
        if (!other.open.has(index) || fill == full_cell || (fill == 0 && (drop < 0.1 || ring > 0)) ||
            std::ranges::count(found, std::pair(&other, index)) != 0)
          return;
        if (fill != 0) found.emplace_back(&other, index);
        const Vec3 offset =
            flatten(lattice_.centre(cell_in(other.key(), index)) - centre, up_at(centre)) / lattice_.cell_size();
        if (std::abs(drop) > still_slope) tilt += offset * std::clamp(drop, -1.0, 1.0);
        spread += glm::dot(offset, offset) / 2;
      });
    }
  }
  const double slope = glm::length(tilt) / std::max(spread, 4.0);
  if (slope <= still_slope) return {};
  const double speed = std::min(18 * std::sqrt(slope - still_slope), fastest);
  return glm::normalize(tilt) * (speed / world_.nature()[store_.kind_in(first[cell.index()].slot)].viscosity);
}

LiquidSample Liquids::at(const Vec3& point) {
  const double radius = glm::length(point);
  const Generator& generator = world_.generator();
  if (store_.empty() && !generator.traits().has_liquids && (radius >= lattice_.radius() || !generator.has_sea()))
    return {};
  chunks_.tidy();
  const Column column = column_from(point);
  if (column.kind == LiquidKind::none || column.surface <= radius) return {};
  return {column.kind, column.surface - radius,
          column.is_inland ? generator.current_at(point) : current_in(column.top)};
}

std::optional<Vec3> Liquids::surface_at(const Vec3& point) {
  const Vec3 up = up_at(point);
  const double cell_size = lattice_.cell_size();
  const auto is_open = [&](double radius) { return !is_inside(world_.terrain(), up * (radius - 0.004 * cell_size)); };
  const auto is_crossed = [&up](const Sphere& bounds) {
    return glm::distance(bounds.centre, up * std::max(glm::dot(bounds.centre, up), 0.0)) <= bounds.radius;
  };
  std::vector<Sphere> crossed;
  for (const auto& [area, changes] : store_.areas()) {
    if (!is_crossed(lattice_.bounds(area))) continue;
    for (const auto& [key, piece] : store_.pieces_in(area)) {
      if (is_crossed(lattice_.bounds(key))) crossed.push_back(lattice_.bounds(key));
    }
  }
  chunks_.tidy();
  const bool is_sea = world_.generator().is_sea(up * (lattice_.radius() - 0.01 * cell_size));
  double highest = is_sea && is_open(lattice_.radius()) ? lattice_.radius() : 0;
  const NaturalLiquid inland =
      world_.generator().liquid_over(up * (lattice_.radius() + world_.generator().height_at(up)));
  if (inland.kind != LiquidKind::none && is_open(lattice_.radius() + inland.level))
    highest = lattice_.radius() + inland.level;
  for (const Sphere& bounds : crossed) {
    const double middle = glm::dot(bounds.centre, up);
    const auto steps = int(4 * bounds.radius / cell_size);
    for (int step = steps; step >= -steps; --step) {
      const double radius = middle + step * cell_size / 4;
      if (radius < highest - 2 * cell_size || radius < 0) break;
      if (const Column column = column_from(up * radius); column.surface > highest && is_open(column.surface))
        highest = column.surface;
    }
  }
  return highest > 0 ? std::optional(up * highest) : std::nullopt;
}

LiquidAmounts Liquids::count(const Sphere& sphere) {
  std::map<std::uint8_t, std::int64_t> units;
  for (const ChunkKey& key : lattice_.chunks_within(sphere)) {
    if (!store_.has(key) && !may_meet_sea(lattice_.bounds(key))) continue;
    chunks_.tidy();
    world_.trim_memory();
    const FlowChunk& chunk = chunks_[key];
    cells_within(lattice_, key, sphere).for_each([&](int index) {
      if (const FlowChunk::Source source = chunk.source(index); chunk.sea.has(index))
        units[source.slot] += std::min<Head>((source.head - chunk.head(index, 0)) / chunk.span(index), full_cell);
      if (chunk[index].fill != 0) units[chunk[index].slot] += chunk[index].fill;
    });
  }
  LiquidAmounts amounts;
  for (const auto& [slot, count] : units) amounts[store_.kind_in(slot)] = double(count) / full_cell;
  return amounts;
}

}  // namespace terrella
