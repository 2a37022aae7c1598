#include "game/saving/cell_data.hpp"

#include "world/cells/box_cells.hpp"

namespace terrella {

CellData::CellData(SimulationState& state, EntityKeeper* keeper)
    : state_(state),
      registry_(state.registry()),
      keeper_(keeper),
      listening_(state.world_state().ground().listen(
          [this](const Edit& edit, const EditSource& source) { note_edit(edit, source); })),
      on_anchored_(registry_.on_construct<CellAnchor>().connect<&CellData::note_anchor>(*this)) {
  if (keeper == nullptr || state.world_state().mode() != Backing::Mode::writable) return;
  remains_ = &state.world_state().add_layer(
      {"lost-cells", 1, [](auto bytes) { return from_bytes<std::vector<Remains>>(bytes).has_value(); },
       std::size_t{512} << 20});
}

void CellData::note_anchor(entt::registry& /*registry*/, entt::entity entity) { to_check_.push_back(entity); }

void CellData::note_edit(const Edit& edit, const EditSource& source) {
  if (keeper_ == nullptr && registry_.view<CellAnchor>().empty()) return;
  for (const ChunkWrites& writes : edit.chunks) {
    Change change = {{writes.key, {}}, source.direction};
    std::ranges::copy_if(writes.cells, std::back_inserter(change.writes.cells),
                         [](const CellWrite& write) { return write.before.material != write.after.material; });
    if (!change.writes.cells.empty()) changes_.push_back(std::move(change));
  }
}

entt::entity CellData::make(const CellAddress& address) {
  const Cell cell = checked_cell(state_.terrain().lattice(), address);
  if (!state_.world_state().holds(cell.chunk()))
    throw Error("a server of a fleet can keep data only in the land around its own players");
  if (keeper_ != nullptr) keeper_->wake_chunk(cell.chunk());
  settle();
  if (const entt::entity known = state_.anchors().find(address); known != entt::null) return known;
  const Material material = state_.terrain().voxel(cell).material;
  if (material == Material::air) throw UsageError("a cell of air cannot hold data");
  const entt::entity entity = registry_.create();
  registry_.emplace<Pose>(entity, Pose::at(state_.terrain().lattice().centre(cell)));
  registry_.emplace<CellAnchor>(entity, address, material);
  registry_.emplace<Replicated>(entity);
  return entity;
}

// A handler may come back here, so each change is taken off its list before it is acted on.
void CellData::settle(entt::entity author) {
  while (!changes_.empty()) {
    const Change change = std::move(changes_.front());
    changes_.pop_front();
    const ChunkKey& key = change.writes.key;
    if (keeper_ != nullptr) keeper_->wake_chunk(key);
    std::vector<entt::entity> lost;
    for (const CellWrite& write : change.writes.cells) {
      const entt::entity entity =
          state_.anchors().find(address_of({key.patch, key.index() * chunk_size + cell_local(write.index)}));
      if (entity != entt::null && registry_.get<CellAnchor>(entity).material == write.before.material)
        lost.push_back(entity);
    }
    // If a handler throws, the rest are found by the next call.
    to_check_.insert(to_check_.end(), lost.begin(), lost.end());
    for (const entt::entity entity : lost) lose(entity, author, change.direction == EditSource::Direction::undoing);
    if (change.direction != EditSource::Direction::fresh) bring_back(change);
  }
  while (!to_check_.empty()) {
    const entt::entity entity = to_check_.back();
    to_check_.pop_back();
    const auto* anchor = registry_.valid(entity) ? registry_.try_get<CellAnchor>(entity) : nullptr;
    if (anchor != nullptr && state_.terrain().voxel(cell_of(anchor->cell)).material != anchor->material)
      lose(entity, entt::null, false);
  }
}

std::vector<CellData::Remains> CellData::remains_in(const ChunkKey& key) {
  return from_bytes<std::vector<Remains>>(remains_->get(key)).value_or(std::vector<Remains>());
}

void CellData::put_remains(const ChunkKey& key, const std::vector<Remains>& remains) {
  remains_->put(key, remains.empty() ? Bytes() : to_bytes(remains));
}

void CellData::lose(entt::entity entity, entt::entity author, bool is_undone) {
  constexpr std::ptrdiff_t most_for_a_cell = 8;
  if (!registry_.valid(entity) || !registry_.all_of<CellAnchor>(entity)) return;
  const CellAnchor anchor = registry_.get<CellAnchor>(entity);
  const Cell cell = cell_of(anchor.cell);
  registry_.remove<CellAnchor>(entity);
  std::exception_ptr failure;
  try {
    for (const auto& hand_over : state_.rules().on_cell_lost) {
      if (registry_.valid(entity))
        hand_over(state_.simulation(), registry_.valid(author) ? author : entt::null, entity,
                  state_.terrain().lattice().centre(cell));
    }
  } catch (...) {
    failure = std::current_exception();
  }
  if (registry_.valid(entity) && remains_ != nullptr && keeper_->codec().is_worth_saving(entity)) {
    std::vector<Remains> remains = remains_in(cell.chunk());
    const auto index = std::uint16_t(cell.index());
    if (std::ranges::count(remains, index, &Remains::index) >= most_for_a_cell)
      remains.erase(std::ranges::find(remains, index, &Remains::index));
    remains.push_back(
        {index, state_.terrain().palette()[anchor.material].name, is_undone, keeper_->codec().encode(entity, false)});
    put_remains(cell.chunk(), remains);
  }
  if (registry_.valid(entity)) registry_.destroy(entity);
  if (failure) std::rethrow_exception(failure);
}

void CellData::bring_back(const Change& change) {
  const ChunkKey& key = change.writes.key;
  if (remains_ == nullptr || remains_->get(key).empty()) return;
  std::vector<Remains> remains = remains_in(key);
  std::vector<entt::entity> woken;
  for (const CellWrite& write : change.writes.cells) {
    const auto found = std::ranges::find_if(remains.rbegin(), remains.rend(), [&](const Remains& held) {
      return held.index == write.index && held.material == state_.terrain().palette()[write.after.material].name &&
             held.was_undone == (change.direction == EditSource::Direction::redoing);
    });
    if (found == remains.rend()) continue;
    const entt::entity entity = registry_.create();
    try {
      keeper_->codec().decode(entity, found->components);
    } catch (...) {
      registry_.destroy(entity);
      throw;
    }
    registry_.emplace<CellAnchor>(entity, address_of({key.patch, key.index() * chunk_size + cell_local(write.index)}),
                                  write.after.material);
    woken.push_back(entity);
    remains.erase(std::next(found).base());
    put_remains(key, remains);
  }
  for (const entt::entity entity : woken) {
    for (const auto& handler : state_.rules().on_wake) {
      if (registry_.valid(entity)) handler(state_.simulation(), entity);
    }
  }
}

}  // namespace terrella
