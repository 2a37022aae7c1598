#include "world/layers/history.hpp"

namespace terrella {

std::int64_t History::record(const Edit& edit, bool starts_stroke, std::optional<std::int64_t> skips_to) {
  const auto open = stroke_is_open_ && !starts_stroke ? kept_.find(totals_.edits - 1) : kept_.end();
  std::shared_ptr<Stroke> stroke;
  if (open != kept_.end() && open->second.stroke->skips_to.has_value() == skips_to.has_value() &&
      totals_.cells - open->second.stroke->cells_before < longest_stroke) {
    stroke = open->second.batch == 0 ? open->second.stroke : std::make_shared<Stroke>(*open->second.stroke);
    stroke->edit.append(edit);
  } else {
    // A run of such strokes is passed over in one leap.
    const auto below = skips_to ? kept_.find(*skips_to - 1) : kept_.end();
    if (below != kept_.end() && below->second.stroke->skips_to) skips_to = below->second.stroke->skips_to;
    stroke = std::make_shared<Stroke>(Stroke{totals_.edits, totals_.cells, edit, skips_to});
  }
  kept_.erase(kept_.lower_bound(stroke->number), kept_.end());
  keep_unsaved(stroke);
  end_with(*stroke);
  totals_.redo_end = totals_.edits;
  stroke_is_open_ = true;
  while (store_ == nullptr && totals_.has_expired(kept_.begin()->first, kept_.begin()->second.stroke->cells_before))
    kept_.erase(kept_.begin());
  return stroke->number;
}

void History::keep_unsaved(const std::shared_ptr<Stroke>& stroke) {
  kept_[stroke->number] = {stroke, 0};
  first_unsaved_ = std::min(first_unsaved_, stroke->number);
}

std::shared_ptr<const Stroke> History::find(std::int64_t number) {
  if (const auto found = kept_.find(number); found != kept_.end()) return found->second.stroke;
  std::optional<Stroke> loaded = store_ != nullptr ? store_->load_stroke(number) : std::nullopt;
  return loaded ? std::make_shared<const Stroke>(std::move(*loaded)) : nullptr;
}

std::shared_ptr<const Stroke> History::last() { return totals_.edits > 0 ? find(totals_.edits - 1) : nullptr; }
std::shared_ptr<const Stroke> History::next() {
  return totals_.edits < totals_.redo_end ? find(totals_.edits) : nullptr;
}

std::shared_ptr<const Stroke> History::last_of_players() {
  std::shared_ptr<const Stroke> stroke = last();
  while (stroke && stroke->skips_to) {
    const std::int64_t end = std::min(stroke->skips_to.value_or(0), stroke->number);
    stroke = end > 0 ? find(end - 1) : nullptr;
  }
  return stroke;
}

void History::rewrite(const std::function<bool(Edit&)>& change) {
  for (std::int64_t number = totals_.redo_end - 1; number >= 0; --number) {
    const std::shared_ptr<const Stroke> stroke = find(number);
    if (!stroke) break;
    if (Stroke changed = *stroke; change(changed.edit)) keep_unsaved(std::make_shared<Stroke>(std::move(changed)));
  }
}

void History::step_back(const Stroke& stroke) {
  ++moves_;
  totals_.edits = stroke.number;
  totals_.cells = stroke.cells_before;
  stroke_is_open_ = false;
}

void History::step_forward(const Stroke& stroke) {
  ++moves_;
  end_with(stroke);
}

void History::end_with(const Stroke& stroke) {
  totals_.edits = stroke.number + 1;
  totals_.cells = stroke.cells_before + stroke.edit.cell_count();
}

void History::take_unsaved(std::uint64_t number, SaveBatch& batch, std::int64_t end) {
  for (auto next = kept_.lower_bound(std::exchange(first_unsaved_, INT64_MAX)); next != kept_.end(); ++next) {
    auto& [index, kept] = *next;
    if (kept.batch != 0) continue;
    kept.batch = number;
    if (index < end) batch.put("ground", index, [stroke = kept.stroke](StoreWriter& to) { to.put_stroke(*stroke); });
  }
}

void History::forget_saved(std::uint64_t number) {
  if (std::exchange(last_forgotten_, number) == number) return;
  std::erase_if(kept_, [&](const auto& entry) {
    const bool open = stroke_is_open_ && entry.first == totals_.edits - 1;
    return entry.second.batch != 0 && entry.second.batch <= number && !open;
  });
}

}  // namespace terrella
