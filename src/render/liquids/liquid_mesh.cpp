#include "render/liquids/liquid_mesh.hpp"

#include "mesh/surface/contour.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

constexpr std::array<int, 6> face_offsets = {
    1, -1, Block::row_stride, -Block::row_stride, Block::slice_stride, -Block::slice_stride};
// So that the neighbours of any sample have offsets.
constexpr int guard = Block::offset(1, 1, 1);
constexpr double outside = -0.5;

double cells_in(Head head) { return double(head) / double(head_of(1)); }

}  // namespace

LiquidMesher::LiquidMesher(WorldState& world)
    : world_(world),
      lattice_(world.lattice()),
      block_(std::make_unique<Block>()),
      samples_(Block::capacity + 2 * guard) {}

bool LiquidMesher::gather_liquid(const ChunkKey& key) {
  lattice_.lay_out(lattice_.mesh_region(key), *block_);
  const Vec3 up = up_at(lattice_.bounds(key).centre);
  const Vec3 steepness = glm::abs(up);
  const int axis = lattice_.has_plumb_rows() || steepness.x >= std::max(steepness.y, steepness.z) ? 0
                   : steepness.y >= steepness.z                                                   ? 1
                                                                                                  : 2;
  upward_ = face_offsets[2 * std::size_t(axis) + std::size_t(!lattice_.has_plumb_rows() && up[axis] < 0)];

  std::ranges::fill(samples_, Sample());
  LiquidStore& store = world_.liquids().store();
  absl::flat_hash_map<ChunkKey, std::unique_ptr<LiquidCells>> read;
  bool has_any = false;
  for_each_run(*block_, [&](const ChunkKey& owner, int index, int offset, int count) {
    const auto [entry, is_new] = read.try_emplace(owner);
    if (is_new && store.has(owner)) store.read(owner, *(entry->second = std::make_unique<LiquidCells>()));
    for (int i = 0; i < count && entry->second; ++i) {
      Sample& sample = at(guard + offset + i);
      sample.liquid = entry->second->data()[index + i];
      if (sample.liquid.fill != 0) sample.state = State::wet;
      has_any = has_any || sample.liquid.fill != 0;
    }
  });
  return has_any;
}

void LiquidMesher::gather_ground() {
  wet_.clear();
  const FlowChunk* chunk = nullptr;
  for_each_run(*block_, [&](const ChunkKey& owner, int first, int offset, int count) {
    if (!lattice_.contains(owner)) return;
    if (chunk == nullptr || chunk->key() != owner) chunk = &world_.liquids().chunks()[owner];
    for (int i = 0, index = first; i < count; ++i, ++index) {
      Sample& sample = at(guard + offset + i);
      if (chunk->solid.has(index)) {
        sample.state = State::solid;
        continue;
      }
      if (chunk->sea.has(index)) sample = {State::sea, {full_cell, chunk->source(index).slot}};
      sample.floor = cells_in(chunk->head(index, 0));
      sample.head = cells_in(sample.state == State::sea ? chunk->source(index).head : chunk->head(index));
      if (sample.holds_liquid()) wet_.push_back(guard + offset + i);
    }
  });
}

void LiquidMesher::level_liquid() {
  for (const int offset : wet_) {
    Sample& own = at(offset);
    if (own.state != State::wet || own.liquid.fill >= 0.8 * full_cell) continue;
    // Among cubes that are not upright, a fall may go by any face.
    for (const int step : face_offsets) {
      const Sample& next = at(offset + step);
      const bool has_room = next.state == State::sea
                                ? step == -upward_ && own.floor > 0.3
                                : next.state != State::solid && next.is_known() && next.liquid.fill < 0.8 * full_cell;
      own.is_falling = own.is_falling || (has_room && own.floor - next.floor > 0.3 && own.head - next.head > 0.6);
      own.is_running = own.is_running || (has_room && own.head - next.head > 0.15);
    }
    if (!lattice_.has_plumb_rows()) continue;
    // A fall begins at the level of its lip, and reaches the ground.
    const Sample& above = at(offset + upward_);
    own.is_falling = above.is_known()
                         ? above.state == State::wet && (own.is_falling || above.liquid.fill < 0.8 * full_cell)
                         : own.is_falling;
  }
  for (const int offset : wet_) {
    Sample& own = at(offset);
    own.level = own.head;
    for (const int step : face_offsets) {
      const Sample& next = at(offset + step);
      const bool is_pressed = own.liquid.fill == full_cell || (step == upward_ && own.liquid.fill > full_cell / 2);
      if (own.state == State::wet && is_pressed && next.holds_liquid() && !next.is_falling &&
          next.floor < own.head + 0.6)
        own.level = std::max(own.level, next.head);
    }
    own.level -= world_.generator().sinking_at(own.level);
    if (own.state == State::wet && own.level < own.floor + 0.02 && at(offset - upward_).state == State::solid)
      own.level = own.floor + 0.02;
    // A film that is on the move would hardly show.
    if (own.is_running) own.level = std::max(own.level, own.floor + 0.22);
    own.has_level = !own.is_falling;
  }
}

// The level runs on into the ground, and tapers to the floor of a dry cell that it has yet to reach.
void LiquidMesher::level_surroundings() {
  std::vector<int> around;
  for (const int offset : wet_) {
    const Sample& own = at(offset);
    if (std::ranges::all_of(face_offsets, [&](int step) { return at(offset + step).holds_liquid(); }) &&
        own.liquid.fill == full_cell)
      continue;
    for_each_point(Int3(-1), Int3(1), [&](const Int3& step) {
      Sample& next = at(offset + Block::offset(step));
      next.is_by_fall = next.is_by_fall || own.is_falling;
      if (next.holds_liquid()) return;
      if (!std::exchange(next.is_by_liquid, true)) around.push_back(offset + Block::offset(step));
      if (own.is_falling) return;
      next.level = next.has_level ? std::max(next.level, own.level) : own.level;
      next.has_level = true;
    });
  }
  for (const int offset : around) {
    if (Sample& own = at(offset); own.state == State::dry) own.level = std::min(own.level, own.floor - 0.03);
  }
  for (const int offset : around) {
    Sample& own = at(offset);
    if (own.state != State::solid || offset < guard || offset >= guard + Block::capacity) continue;
    double highest = -HUGE_VAL;
    for (const int step : face_offsets) {
      if (const Sample& next = at(offset + step); next.state != State::solid && next.has_level)
        highest = std::max(highest, next.level);
    }
    if (highest > -HUGE_VAL) own.level = highest;
  }
  for_each_point(Int3(1), Int3(chunk_size + 1), [&](const Int3& place) {
    Sample& own = at(guard + Block::offset(place));
    own.depth = own.is_falling ? own.thickness() : outside;
    if (own.has_level) {
      own.altitude = (glm::length(position_of(place)) - lattice_.radius()) / lattice_.cell_size();
      own.depth = std::clamp(own.level - own.altitude, -2.0, 2.0);
    }
    if (!own.is_by_fall || own.is_falling || own.state == State::solid || lattice_.has_plumb_rows()) return;
    // A fall that slants across the cubes leaves those at its steps dry.
    double beside = 0;
    std::uint8_t slot = 0;
    for_each_point(Int3(-1), Int3(1), [&](const Int3& step) {
      const Sample& next = at(guard + Block::offset(place + step));
      if (next.is_falling) beside += 0.3 / glm::dot(Vec3(step), Vec3(step));
      if (next.is_falling) slot = next.liquid.slot;
    });
    own.depth = std::max(own.depth, std::min(beside - 0.75, 0.3));
    if (own.depth <= 0 || own.state != State::dry) return;
    own.liquid.slot = slot;
    for (int corner = 0; corner < 8; ++corner) at(guard + Block::offset(place - corner_of(corner))).is_by_liquid = true;
  });
}

LiquidMesh LiquidMesher::march() {
  constexpr std::uint16_t none = UINT16_MAX;
  point_on_edge_.assign(std::size_t{3} * Block::capacity, none);
  LiquidMesh mesh;
  const auto& cases = cube_cases();
  for_each_point(Int3(1), Int3(chunk_size), [&](const Int3& cube) {
    const auto corner = [&](int number) -> const Sample& {
      return at(guard + Block::offset(cube + corner_of(number)));
    };
    if (!corner(0).holds_liquid() && !corner(0).is_by_liquid) return;
    std::size_t number = 0;
    std::uint8_t slot = 0;
    for (int i = 0; i < 8; ++i) {
      number |= std::size_t(corner(i).depth > 0) << i;
      slot = std::max(slot, corner(i).liquid.slot);
    }
    // A cube with no liquid may be on the far side of a thin wall.
    for (std::size_t i = 0; i < cases[number].index_count && slot != 0; ++i) {
      const auto [from, to] = cases[number].edges[i];
      std::uint16_t& point = point_on_edge_.data()[3 * Block::offset(cube + corner_of(from)) + (from ^ to) / 2];
      if (point == none) {
        point = std::uint16_t(mesh.points.size());
        const double share = corner(from).depth / (corner(from).depth - corner(to).depth);
        mesh.points.push_back({glm::mix(position_of(cube + corner_of(from)), position_of(cube + corner_of(to)), share),
                               glm::vec3(0), world_.liquids().store().kind_in(slot)});
      }
      mesh.indices.push_back(point);
    }
  });
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto position = [&](std::size_t corner) { return mesh.points[mesh.indices[i + corner]].position; };
    const glm::vec3 face(glm::cross(position(1) - position(0), position(2) - position(0)));
    for (std::size_t corner = 0; corner < 3; ++corner) mesh.points[mesh.indices[i + corner]].normal += face;
  }
  for (LiquidMesh::Point& point : mesh.points) point.normal = up_at(Vec3(point.normal));
  return mesh;
}

LiquidMesh LiquidMesher::near(const ChunkKey& key) {
  const Sphere bounds = lattice_.bounds(key);
  const bool may_have_sea =
      world_.generator().has_sea() && std::abs(glm::length(bounds.centre) - lattice_.radius()) < bounds.radius;
  if (!gather_liquid(key) && !may_have_sea &&
      !world_.generator().may_have_liquids(bounds, 0, Generator::LiquidPart::surface))
    return {};
  gather_ground();
  level_liquid();
  level_surroundings();
  return march();
}

LiquidMesh LiquidMesher::far(const ChunkKey& key) {
  constexpr int group_cells = 4;
  constexpr int sides = 6;
  LiquidMesh mesh;
  if (!gather_liquid(key)) return mesh;
  const double cell = lattice_.cell_size();
  for_each_point(Int3(0), Int3(chunk_size / group_cells - 1), [&](const Int3& group) {
    Vec3 sum(0);
    int count = 0;
    std::uint8_t slot = 0;
    for_each_point(group * group_cells + 1, group * group_cells + group_cells, [&](const Int3& place) {
      const int offset = guard + Block::offset(place);
      const LiquidCell liquid = at(offset).liquid;
      const bool is_film = liquid.fill < full_cell / 4 && at(offset - upward_).liquid.fill == 0;
      if (liquid.fill == 0 || at(offset + upward_).liquid.fill != 0 || is_film) return;
      const Vec3 centre = position_of(place);
      const double rise = (double(liquid.fill) / full_cell - 0.5) * extent_of_cell(lattice_, up_at(centre));
      const double level = (glm::length(centre) - lattice_.radius()) / cell + rise;
      sum += centre + up_at(centre) * ((rise - world_.generator().sinking_at(level)) * cell);
      slot = liquid.slot;
      ++count;
    });
    if (count == 0) return;
    const LocalFrame frame = LocalFrame::at(sum / double(count));
    const auto first = std::uint16_t(mesh.points.size());
    for (int side = 0; side < sides; ++side) {
      mesh.points.push_back(
          {sum / double(count) + frame.bearing(360.0 * side / sides) * ((0.8 + std::sqrt(count)) * cell),
           glm::vec3(frame.up), world_.liquids().store().kind_in(slot)});
      if (side >= 2)
        mesh.indices.insert(mesh.indices.end(), {first, std::uint16_t(first + side - 1), std::uint16_t(first + side)});
    }
  });
  return mesh;
}

}  // namespace terrella
