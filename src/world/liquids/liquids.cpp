#include "world/liquids/liquids.hpp"

#include "world/world_state.hpp"

namespace terrella {

Liquids::Liquids(WorldState& world, const Backing& backing)
    : world_(world),
      backing_(backing),
      lattice_(world.lattice()),
      store_(world.add_layer(LiquidStore::layer_type()), world.records()),
      marks_(backing, lattice_, "liquids/awake/"),
      chunks_(world.terrain(), store_, marks_, world.nature(), world.notes()),
      flow_(world, store_, chunks_, marks_),
      listening_(world.ground().listen([this](const Edit& edit, const EditSource&) { note_edit(edit); })) {}

bool Liquids::is_awake() {
  return world_.nature().rules().flow && backing_.mode == Backing::Mode::writable && !marks_.all().empty();
}

void Liquids::tick(bool is_paced) {
  constexpr int surveys_per_tick = 4;
  if (!is_awake()) return;
  chunks_.tidy();
  chunks_.surveys_left = is_paced ? surveys_per_tick : INT_MAX;
  flow_.tick();
}

bool Liquids::may_meet_sea(const Sphere& sphere) const {
  const Generator& generator = world_.generator();
  const Sphere near = {sphere.centre, sphere.radius + 2 * lattice_.cell_size()};
  if (generator.has_sea() && glm::length(near.centre) - near.radius < lattice_.radius()) return true;
  // A large sphere would be slow to search.
  return generator.traits().has_liquids &&
         (near.radius > 64 * lattice_.cell_size() || generator.may_have_liquids(near, 0, Generator::LiquidPart::any));
}

bool Liquids::is_near_liquid(const ChunkKey& key) {
  return !store_.empty() && (store_.has(key) || std::ranges::any_of(lattice_.neighbours(key), [this](const auto& next) {
                               return store_.has(next.key);
                             }));
}

void Liquids::note_edit(const Edit& edit) {
  if (!world_.nature().rules().flow) return;
  for (const auto& [key, writes] : edit.chunks) {
    CellMask cells;
    CellBox box;
    for (const CellWrite& write : writes) {
      if (write.before.density == write.after.density) continue;
      cells.add(write.index);
      box.include(cell_local(write.index));
    }
    if (!box.empty() && (may_meet_sea(lattice_.bounds(key, box)) || is_near_liquid(key)))
      marks_.add(marks_.rank_of(key), flow_mark::awake, cells);
  }
}

void Liquids::wake_within(const Sphere& sphere) {
  for (const auto& [area, changes] : store_.areas()) {
    if (!lattice_.bounds(area).touches(sphere) || !backing_.holds(area)) continue;
    for (const auto& [key, piece] : store_.pieces_in(area)) {
      LiquidCells cells;
      store_.read(key, cells);
      CellMask wet;
      for (int index = 0; index < chunk_cells; ++index) {
        if (cells.data()[index].fill != 0) wet.add(index);
      }
      marks_.add(marks_.rank_of(key), flow_mark::awake, wet);
    }
  }
  for (std::vector<ChunkKey> open = world_.terrain().edits().roots(); !open.empty();) {
    const ChunkKey key = open.back();
    open.pop_back();
    const Sphere bounds = lattice_.bounds(key);
    const bool is_own = key.level > region_level || backing_.holds(key);
    const EditRecord* record =
        is_own && bounds.touches(sphere) && may_meet_sea(bounds) ? world_.terrain().edits().find(key) : nullptr;
    for (int octant = 0; octant < 8 && record != nullptr; ++octant) {
      if (has_octant(record->children, octant)) open.push_back(key.child(octant));
    }
    if (record == nullptr || key.level > 0 || !record->overlay) continue;
    CellMask dug;
    for (int index = 0; index < chunk_cells; ++index) {
      if (record->overlay->density[std::size_t(index)] < 0) dug.add(index);
    }
    marks_.add(marks_.rank_of(key), flow_mark::awake, dug);
    world_.trim_memory();
  }
}

LiquidAmounts Liquids::apply(const Brush& brush) {
  backing_.require_writable();
  validate(brush, world_.terrain());
  const bool pours = brush.tool == Tool::pour;
  if (pours && !world_.nature().has(brush.liquid)) throw UsageError("a brush needs a liquid that the world has");
  chunks_.tidy();
  marks_.all();
  const BrushShape shape(brush);
  const Sphere reach = reach_of(brush, lattice_);
  const Cell middle = lattice_.cell_at(brush.centre);
  // All is read before anything is changed.
  std::vector<std::pair<FlowChunk*, CellMask>> reached;
  for (const ChunkKey& key : lattice_.chunks_within(reach)) {
    if (!backing_.holds(key) || (!pours && !store_.has(key))) continue;
    CellMask cells = cells_within(lattice_, key, reach,
                                  [&](const Vec3& centre) { return shape.distance(shape.to_own(centre)) <= 0; });
    if (key == middle.chunk() && !shape.is_outlined()) cells.add(middle.index());
    if (!cells.empty()) reached.emplace_back(&chunks_[key], cells);
  }

  const std::uint8_t slot = pours ? store_.slot_of(brush.liquid) : 0;
  std::map<std::uint8_t, std::int64_t> units;
  for (auto& [chunk, cells] : reached) {
    if (pours) cells -= chunk->solid;
    if (pours) cells -= chunk->sea;
    cells.for_each([&, &into = *chunk](int index) {
      const LiquidCell was = into[index];
      if (pours ? was.fill == full_cell || (was.fill != 0 && was.slot != slot) : was.fill == 0) return;
      units[pours ? slot : was.slot] += pours ? full_cell - was.fill : was.fill;
      chunks_.set(into, index, pours ? full_cell : 0, slot);
    });
  }
  chunks_.commit();
  LiquidAmounts amounts;
  for (const auto& [number, count] : units) amounts[store_.kind_in(number)] = double(count) / full_cell;
  return amounts;
}

bool Liquids::receive(const ChunkKey& key, Bytes piece) {
  if (!store_.receive(key, std::move(piece))) return false;
  chunks_.reread(key);
  return true;
}

}  // namespace terrella
