#include "world/history.hpp"

namespace terrella {
namespace {

// A button held down for very long starts a new stroke, since an open one is written out again at every save.
constexpr std::int64_t longest_stroke = 1'000'000;

}  // namespace

void History::record(const Edit& edit, bool starts_stroke) {
  const auto open = stroke_is_open_ && !starts_stroke ? kept_.find(state_.edits - 1) : kept_.end();
  std::shared_ptr<Stroke> stroke;
  if (open != kept_.end() && state_.cells - open->second.stroke->cells_before < longest_stroke) {
    stroke = open->second.batch == 0 ? open->second.stroke : std::make_shared<Stroke>(*open->second.stroke);
    stroke->edit.append(edit);
  } else {
    stroke = std::make_shared<Stroke>(Stroke{state_.edits, state_.cells, edit});
  }
  kept_.erase(kept_.lower_bound(stroke->number), kept_.end());
  kept_[stroke->number] = {stroke, 0};
  step_forward(*stroke);
  state_.redo_end = state_.edits;
  stroke_is_open_ = true;
  if (store_ != nullptr) return;
  while (state_.has_expired(kept_.begin()->first, kept_.begin()->second.stroke->cells_before))
    kept_.erase(kept_.begin());
}

std::shared_ptr<const Stroke> History::find(std::int64_t number) {
  if (const auto found = kept_.find(number); found != kept_.end()) return found->second.stroke;
  std::optional<Stroke> loaded = store_ != nullptr ? store_->load_stroke(number) : std::nullopt;
  return loaded ? std::make_shared<const Stroke>(std::move(*loaded)) : nullptr;
}

std::shared_ptr<const Stroke> History::last() { return state_.edits > 0 ? find(state_.edits - 1) : nullptr; }
std::shared_ptr<const Stroke> History::next() { return state_.edits < state_.redo_end ? find(state_.edits) : nullptr; }

void History::step_back(const Stroke& stroke) {
  state_.edits = stroke.number;
  state_.cells = stroke.cells_before;
  stroke_is_open_ = false;
}

void History::step_forward(const Stroke& stroke) {
  state_.edits = stroke.number + 1;
  state_.cells = stroke.cells_before + stroke.edit.cell_count();
}

void History::take_unsaved(std::uint64_t number, SaveBatch& batch) {
  for (auto& [index, kept] : kept_) {
    if (kept.batch != 0) continue;
    kept.batch = number;
    batch.strokes[index] = kept.stroke;
  }
}

void History::forget_saved(std::uint64_t number) {
  std::erase_if(kept_, [&](const auto& entry) {
    const bool open = stroke_is_open_ && entry.first == state_.edits - 1;
    return entry.second.batch != 0 && entry.second.batch <= number && !open;
  });
}

}  // namespace terrella
