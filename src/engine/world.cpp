#include "engine/world.hpp"

#include <terrella/core/error.hpp>

#include "engine/kinds.hpp"
#include "storage/sqlite_store.hpp"

namespace terrella {

World::World(const Planet& planet) : World(nullptr, planet, {}, Access::write) {}

World::World(const std::filesystem::path& path, Access access) : World(open_sqlite_store(path, access), access) {}

// NOLINTNEXTLINE(bugprone-use-after-move): the store is passed by reference, and moved only inside.
World::World(std::unique_ptr<WorldStore> store, Access access)
    : World(std::move(store), store->planet(), store->load_state(), access) {}

World::World(std::unique_ptr<WorldStore>&& store, const Planet& planet, const WorldState& state, Access access)
    : store_(std::move(store)),
      terrain_(make_kind(planet), store_.get(), state.edit_hash),
      history_(store_.get(), state) {
  if (store_ && access == Access::write) saver_.emplace(*store_, state.edits);
}

World::~World() {
  if (!saver_) return;
  submit();
  saver_->wait_for(batches_);
}

void World::change_terrain(const Edit& edit) {
  if (store_ && !saver_) throw Error("this world was opened only to be read");
  terrain_.apply(edit);
  changed_ = true;
}

void World::apply(const Edit& edit, bool starts_stroke) {
  change_terrain(edit);
  history_.record(edit, starts_stroke);
}

Tally World::apply(const Brush& brush) {
  const Edit edit = resolve(terrain_, brush);
  apply(edit);
  Tally tally;
  edit.add_to(tally);
  return tally;
}

bool World::undo() {
  const std::shared_ptr<const Stroke> stroke = history_.last();
  if (!stroke) return false;
  change_terrain(stroke->edit.inverse());
  history_.step_back(*stroke);
  return true;
}

bool World::redo() {
  const std::shared_ptr<const Stroke> stroke = history_.next();
  if (!stroke) return false;
  change_terrain(stroke->edit);
  history_.step_forward(*stroke);
  return true;
}

std::optional<PlayerRecord> World::player(const std::string& name) {
  if (const auto found = players_.find(name); found != players_.end()) return found->second;
  return store_ ? store_->load_player(name) : std::nullopt;
}

void World::remember(const PlayerRecord& player) {
  if (std::exchange(players_[player.name], player) == player) return;
  unsaved_.players[player.name] = player;
  changed_ = true;
}

void World::submit() {
  since_submit_ = {};
  if (!saver_ || !std::exchange(changed_, false)) return;
  SaveBatch batch = std::exchange(unsaved_, {});
  batch.state = history_.state();
  batch.state.edit_hash = terrain_.edit_hash();
  batch.state.roots = std::int64_t(terrain_.edits().root_count());
  ++batches_;
  for (EditRecord& record : terrain_.edits().take_unsaved(batches_)) batch.records[record.key] = record;
  history_.take_unsaved(batches_, batch);
  saver_->submit(batches_, std::move(batch));
}

void World::forget_saved(std::uint64_t batch) {
  if (!store_) return;
  terrain_.edits().forget_saved(batch);
  history_.forget_saved(batch);
}

void World::update(double interval) {
  if (since_submit_.seconds() < interval) return;
  forget_saved(save_status().saved_batch);
  submit();
}

void World::save() {
  if (!saver_) return;
  submit();
  const Saver::Status status = saver_->wait_for(batches_);
  if (status.saved_batch < batches_) throw Error(status.problem);
  forget_saved(status.saved_batch);
}

std::vector<std::string> check_world(World& world, std::size_t& chunks_checked) {
  chunks_checked = 0;
  if (world.store() == nullptr) return {};
  std::uint64_t hash = 0;
  std::vector<std::string> faults = world.store()->verify([&](const EditRecord& record) {
    if (record.key.level != 0) return;
    ++chunks_checked;
    if (!record.overlay) return;
    const Chunk natural = world.kind().generate(record.key);
    const Chunk edited = apply_overlay(natural, *record.overlay);
    for (int i = 0; i < chunk_cells; ++i) {
      if (natural[i] != edited[i]) hash += hash_change(record.key, i, natural[i], edited[i]);
    }
  });
  if (faults.empty() && hash != world.store()->load_state().edit_hash)
    faults.emplace_back("its cells do not match its content hash");
  return faults;
}

}  // namespace terrella
