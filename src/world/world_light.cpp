#include "world/world_light.hpp"

#include "voxel/light/open_sky.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {

namespace {

LightLevel shine_of(const LiquidInfo& info) {
  constexpr float brightest_glow = 2.5F;
  return level_of(info.colour, info.glow / brightest_glow);
}

// Only its surface shines.
std::vector<Shine> natural_shine(WorldState& world, const ChunkKey& key) {
  const Lattice& lattice = world.lattice();
  const std::vector<NaturalLiquid> liquids = natural_liquids_in(world.generator(), lattice, key);
  std::vector<Shine> shining;
  for (int index = 0; index < std::ssize(liquids); ++index) {
    const auto [kind, level, edge] = liquids[std::size_t(index)];
    if (kind != LiquidKind::lava || edge > 0) continue;
    const double depth = lattice.radius() + level - glm::length(lattice.centre(cell_in(key, index)));
    if (std::abs(depth) < lattice.cell_size()) shining.push_back({index, shine_of(world.nature()[kind])});
  }
  return shining;
}

}  // namespace

std::vector<Shine> liquid_shine(WorldState& world, const ChunkKey& key) {
  std::vector<Shine> shining = natural_shine(world, key);
  LiquidStore& store = world.liquids().store();
  if (!store.has(key)) return shining;
  LiquidCells cells;
  store.read(key, cells);
  std::uint8_t slot = 0;
  LightLevel level{};
  for (int index = 0; index < chunk_cells; ++index) {
    const LiquidCell cell = cells.data()[index];
    if (cell.fill == 0) continue;
    if (std::exchange(slot, cell.slot) != cell.slot) level = shine_of(world.nature()[store.kind_in(slot)]);
    if (level != LightLevel(0)) shining.push_back({index, level});
  }
  return shining;
}

WorldLight::WorldLight(WorldState& world) : world_(world) { world_.terrain().add_observer(*this); }
WorldLight::~WorldLight() { world_.terrain().remove_observer(*this); }

void WorldLight::cells_changed(const ChunkKey& key, const CellBox& /*cells*/) {
  if (read_.erase(key) != 0 || (field_ && field_->holds(key))) edited_.insert(key);
}

void WorldLight::start_afresh() {
  field_ = std::make_unique<LightField>(world_.terrain());
  field_->other_shine = [this](const ChunkKey& key) { return liquid_shine(world_, key); };
  read_.clear();
  edited_.clear();
  materials_ = world_.materials().revision();
}

LightReading WorldLight::at(const Vec3& point) {
  constexpr std::size_t most_lit = 4096;
  constexpr std::size_t most_read = 1 << 16;
  if (!field_ || field_->size() > most_lit || read_.size() > most_read || materials_ != world_.materials().revision())
    start_afresh();
  const auto bring_up_to_date = [this](const ChunkKey& key) {
    const std::uint64_t liquid = world_.liquids().store().hash_of(key);
    const auto [entry, is_new] = read_.try_emplace(key, liquid);
    if (is_new || std::exchange(entry->second, liquid) != liquid) field_->update(key);
  };
  for (const ChunkKey& key : std::exchange(edited_, {})) bring_up_to_date(key);
  const Lattice& lattice = world_.lattice();
  if (const ChunkKey own = lattice.cell_at(point).chunk(); lattice.contains(own)) {
    bring_up_to_date(own);
    for (const Neighbour& next : lattice.neighbours(own)) {
      if (lattice.contains(next.key)) bring_up_to_date(next.key);
    }
  }
  field_->take_changed();
  const glm::vec3 level = field_->level_at(point);
  return {level * level * level, sky_seen_from(world_.terrain(), point)};
}

}  // namespace terrella
