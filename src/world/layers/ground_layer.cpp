#include "world/layers/ground_layer.hpp"

#include "generate/planet_record.hpp"
#include "kinds/make_parts.hpp"

namespace terrella {

GroundLayer::GroundLayer(const Backing& backing, const Planet& planet, Journal& journal)
    : GroundLayer(backing, planet, journal, backing.store ? backing.store->load_edit_totals() : EditTotals()) {}

GroundLayer::GroundLayer(const Backing& backing, const Planet& planet, Journal& journal, const EditTotals& totals)
    : backing_(backing),
      journal_(journal),
      terrain_(make_parts(planet), backing.store.get(), totals.edit_hash),
      history_(backing.store.get(), totals),
      edit_counts_{{0, totals.edits}},
      first_edits_(totals.edits),
      merged_(totals) {}

std::int64_t GroundLayer::edit_count_at(std::uint64_t batch) const {
  return std::prev(edit_counts_.upper_bound(batch))->second;
}

void GroundLayer::write(const Edit& edit, const EditSource& source) {
  backing_.require_writable();
  for (const ChunkWrites& writes : edit.chunks) {
    backing_.require_held(writes.key);
    if (checkpoint_) checkpoint_->try_emplace(writes.key, terrain_.chunk(writes.key));
  }
  terrain_.apply(edit);
  has_changed_ = true;
  for (const std::weak_ptr<const Listener>& entry : listeners_) {
    if (const std::shared_ptr<const Listener> listener = entry.lock()) (*listener)(edit, source);
  }
}

std::shared_ptr<const GroundLayer::Listener> GroundLayer::listen(Listener listener) {
  std::erase_if(listeners_, [](const auto& entry) { return entry.expired(); });
  auto made = std::make_shared<const Listener>(std::move(listener));
  listeners_.emplace_back(made);
  return made;
}

std::int64_t GroundLayer::apply(const Edit& edit, const EditSource& source) {
  write(edit, source);
  if (backing_.store && !source.author.empty()) journal_.record(source.author, edit);
  const bool follows_another = std::exchange(last_author_, source.author) != source.author;
  const bool is_games_own = games_ > 0 && !source.by_player;
  return history_.record(edit, source.starts_stroke || follows_another,
                         is_games_own ? edit_count() : source.takes_back);
}

Tally GroundLayer::apply(const Brush& brush) {
  const Edit edit = resolve(terrain_, brush);
  apply(edit, {.brush = &brush});
  return edit.tally();
}

bool GroundLayer::undo() {
  const std::shared_ptr<const Stroke> stroke = backing_.is_shared() ? nullptr : history_.last();
  if (!stroke) return false;
  write(terrain_.reversal_of(stroke->edit), {.direction = EditSource::Direction::undoing});
  history_.step_back(*stroke);
  return true;
}

bool GroundLayer::redo() {
  const std::shared_ptr<const Stroke> stroke = backing_.is_shared() ? nullptr : history_.next();
  if (!stroke) return false;
  write(terrain_.reversal_of(stroke->edit.inverse()), {.direction = EditSource::Direction::redoing});
  history_.step_forward(*stroke);
  return true;
}

void GroundLayer::restore_checkpoint() {
  if (!checkpoint_) throw UsageError("no checkpoint has been set");
  Edit back;
  for (const auto& [key, cells] : *checkpoint_) {
    if (ChunkWrites writes = terrain_.difference(key, cells); !writes.cells.empty())
      back.chunks.push_back(std::move(writes));
  }
  if (!back.empty()) apply(back, {.direction = EditSource::Direction::undoing});
  set_checkpoint();
}

void GroundLayer::take_unsaved(std::uint64_t number, SaveBatch& batch) {
  if (!std::exchange(has_changed_, false)) return;
  const bool is_shared = backing_.is_shared();
  history_.take_unsaved(number, batch, is_shared ? first_edits_ : INT64_MAX);
  const Lattice& lattice = terrain_.lattice();
  const int top_level = std::min(region_level, lattice.root_level());
  for (const EditRecord& record : terrain_.edits().take_unsaved(number)) {
    if (!is_shared || record.key.level < top_level) {
      batch.put("ground", record.key, [record](StoreWriter& to) { to.put_chunk(record); });
    } else if (record.key.level == top_level) {
      batch.add([record, &lattice](StoreMerger& to) { to.put_top(record, lattice); });
    }
  }
  EditTotals totals = history_.totals();
  totals.edit_hash = terrain_.edit_hash();
  totals.roots = std::ssize(terrain_.edits().roots());
  edit_counts_[number] = totals.edits;
  if (!is_shared) return batch.put("ground", "totals", [totals](StoreWriter& to) { to.put_edit_totals(totals); });
  const EditTotals added = {totals.edit_hash - merged_.edit_hash, totals.edits - merged_.edits,
                            totals.cells - merged_.cells};
  merged_ = totals;
  batch.add([added](StoreMerger& to) { to.add_edits(added); });
}

void GroundLayer::add_others_edits(std::uint64_t hash) {
  terrain_.correct_edit_hash(hash);
  merged_.edit_hash += hash;
}

void GroundLayer::forget_saved(std::uint64_t number) {
  terrain_.edits().forget_saved(number);
  history_.forget_saved(number);
  edit_counts_.erase(edit_counts_.begin(), std::prev(edit_counts_.upper_bound(number)));
}

// The hash is worked out again from the cells.
void GroundLayer::check(WorldStore& store, WorldCheck& found) const {
  const std::size_t faults_before = found.faults.size();
  const bool has_own_cells = !is_stand_in(terrain_.planet());
  std::uint64_t sum = 0;
  store.verify_chunks(found.faults, [&](const EditRecord& record) {
    if (record.key.level != 0) return;
    ++found.chunks;
    if (!record.overlay || !has_own_cells) return;
    const Chunk natural = terrain_.generator().generate_chunk(record.key);
    const Chunk edited = apply_overlay(natural, *record.overlay);
    for (int i = 0; i < chunk_cells; ++i) {
      if (natural[i] != edited[i]) sum += hash_change(record.key, i, natural[i], edited[i]);
    }
  });
  if (has_own_cells && found.faults.size() == faults_before && sum != store.load_edit_totals().edit_hash)
    found.faults.emplace_back("its cells do not match its content hash");
  store.verify_strokes(found.faults);
}

}  // namespace terrella
