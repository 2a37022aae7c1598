#include "world/world_state.hpp"

#include <ctime>
#include <terrella/core/error.hpp>

#include "kinds/make_parts.hpp"
#include "store/sqlite/sqlite_store.hpp"

namespace terrella {

WorldState::WorldState(const Planet& planet) : WorldState(nullptr, planet, {}, Access::write) {}

WorldState::WorldState(const std::filesystem::path& path, Access access, const GeneratorCatalogue& generators)
    : WorldState(open_sqlite_store(path, access, generators), access) {}

// NOLINTNEXTLINE(bugprone-use-after-move): the store is passed by reference, and moved only inside.
WorldState::WorldState(std::unique_ptr<WorldStore> store, Access access)
    : WorldState(std::move(store), store->planet(), store->load_state(), access) {}

WorldState::WorldState(std::unique_ptr<WorldStore>&& store, const Planet& planet, const EditTotals& state,
                       Access access)
    : store_(std::move(store)),
      terrain_(make_parts(planet), store_.get(), state.edit_hash),
      history_(store_.get(), state) {
  if (store_) terrain_.palette() = store_->load_palette();
  if (store_ && access == Access::write) saver_.emplace(*store_, state.edits);
}

WorldState::~WorldState() {
  if (!saver_) return;
  submit();
  saver_->wait_for(batches_);
}

void WorldState::change_terrain(const Edit& edit, const Brush* brush) {
  if (store_ && !saver_) throw Error("this world was opened only to be read");
  if (is_copy_) throw UsageError("a client cannot change the server's world; send a request to the server");
  for (const ChunkWrites& writes : edit.chunks) {
    if (checkpoint_) checkpoint_->try_emplace(writes.key, terrain_.chunk(writes.key));
  }
  terrain_.apply(edit);
  changed_ = true;
  if (listener_) listener_(edit, brush);
}

void WorldState::apply(const Edit& edit, const EditSource& source) {
  change_terrain(edit, source.brush);
  history_.record(edit, std::exchange(last_author_, source.author) != source.author || source.starts_stroke);
  if (store_ && !source.author.empty()) journal_.record(source.author, edit);
}

Tally WorldState::apply(const Brush& brush) {
  const Edit edit = resolve(terrain_, brush);
  apply(edit, {.brush = &brush});
  Tally tally;
  edit.add_to(tally);
  return tally;
}

bool WorldState::undo() {
  const std::shared_ptr<const Stroke> stroke = history_.last();
  if (!stroke) return false;
  change_terrain(stroke->edit.inverse());
  history_.step_back(*stroke);
  return true;
}

bool WorldState::redo() {
  const std::shared_ptr<const Stroke> stroke = history_.next();
  if (!stroke) return false;
  change_terrain(stroke->edit);
  history_.step_forward(*stroke);
  return true;
}

void WorldState::rewrite_journal(std::vector<JournalEntry> entries) {
  std::ranges::move(entries, std::back_inserter(unsaved_.journal));
  changed_ = true;
}

void WorldState::restore_checkpoint() {
  if (!checkpoint_) throw UsageError("no checkpoint has been set");
  Edit back;
  for (const auto& [key, cells] : *checkpoint_) {
    if (ChunkWrites writes = terrain_.difference(key, cells); !writes.cells.empty())
      back.chunks.push_back(std::move(writes));
  }
  if (!back.empty()) apply(back);
  set_checkpoint();
}

void WorldState::define_material(Material material, const MaterialInfo& info) {
  if (terrain_.palette().own().contains(material) && terrain_.palette()[material] == info) return;
  terrain_.palette().define(material, info);
  ++palette_revision_;
  unsaved_.materials[material] = info;
  changed_ = true;
}

void WorldState::note(const std::string& name, std::string text) {
  unsaved_.notes[name] = std::move(text);
  changed_ = true;
}

std::optional<PlayerRecord> WorldState::player(const std::string& name) {
  if (const auto found = players_.find(name); found != players_.end()) return found->second;
  return store_ ? store_->load_player(name) : std::nullopt;
}

void WorldState::remember(const PlayerRecord& player) {
  if (std::exchange(players_[player.name], player) == player) return;
  unsaved_.players[player.name] = player;
  changed_ = true;
}

void WorldState::submit() {
  since_submit_ = {};
  if (!saver_ || !std::exchange(changed_, false)) return;
  SaveBatch batch = std::exchange(unsaved_, {});
  batch.state = history_.state();
  batch.state.edit_hash = terrain_.edit_hash();
  batch.state.roots = std::ssize(terrain_.edits().roots());
  ++batches_;
  for (EditRecord& record : terrain_.edits().take_unsaved(batches_)) batch.records[record.key] = record;
  history_.take_unsaved(batches_, batch);
  journal_.take_unsaved(std::time(nullptr), batch);
  saver_->submit(batches_, std::move(batch));
}

void WorldState::forget_saved(std::uint64_t batch) {
  if (!store_) return;
  terrain_.edits().forget_saved(batch);
  history_.forget_saved(batch);
}

void WorldState::update(double interval) {
  // Under heavy editing each of these takes a millisecond, so they fall in different frames.
  const double waited = since_submit_.seconds();
  if (waited >= interval / 2 && !std::exchange(has_forgotten_, true)) forget_saved(save_status().saved_batch);
  if (waited < interval) return;
  has_forgotten_ = false;
  submit();
}

void WorldState::trim_memory() {
  constexpr std::size_t most_chunks = 4096;
  constexpr std::size_t most_records = 4096;
  if (terrain_.loaded().size() > most_chunks) terrain_.unload_if([](const ChunkKey&) { return true; });
  if (terrain_.edits().records_in_memory() <= records_after_trimming_ + most_records) return;
  forget_saved(save_status().saved_batch);
  records_after_trimming_ = terrain_.edits().records_in_memory();
}

void WorldState::save() {
  if (!saver_) return;
  submit();
  const Saver::Status status = saver_->wait_for(batches_);
  if (status.saved_batch < batches_) throw Error(status.problem);
  forget_saved(status.saved_batch);
}

std::vector<std::string> check_world(WorldState& world, std::size_t& chunks_checked) {
  chunks_checked = 0;
  if (world.store() == nullptr) return {};
  std::uint64_t hash = 0;
  std::vector<std::string> faults = world.store()->verify([&](const EditRecord& record) {
    if (record.key.level != 0) return;
    ++chunks_checked;
    if (!record.overlay) return;
    const Chunk natural = world.generator().generate_chunk(record.key);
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
