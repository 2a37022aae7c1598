#include "world/autosave.hpp"

namespace terrella {

Autosave::Autosave(const Backing& backing, const std::vector<Layer*>& layers) : backing_(backing), layers_(layers) {
  if (backing.store && backing.mode == Backing::Mode::writable) saver_.emplace(*backing.store);
}

Autosave::~Autosave() {
  submit(true);
  if (saver_) saver_->wait_for(batches_);
}

void Autosave::submit(bool is_awaited) {
  const Stopwatch since_last = std::exchange(since_submit_, {});
  if (!saver_ || is_abandoned_) return;
  if (gather_ && !gather_(is_awaited)) {
    since_submit_ = since_last;
    return;
  }
  SaveBatch batch;
  for (Layer* layer : layers_) layer->take_unsaved(batches_ + 1, batch);
  if (!batch.empty()) saver_->submit(++batches_, std::move(batch));
}

void Autosave::forget_saved() {
  if (!backing_.store) return;
  const std::uint64_t durable = status().saved_batch;
  for (Layer* layer : layers_) layer->forget_saved(durable);
}

void Autosave::update(double interval) {
  // Under heavy editing each of these takes a millisecond, so they fall in different frames.
  const double waited = since_submit_.seconds();
  if (waited >= interval / 2 && !std::exchange(has_forgotten_, true)) forget_saved();
  if (waited < interval) return;
  has_forgotten_ = false;
  submit(false);
}

void Autosave::save() {
  if (!saver_) return;
  if (is_abandoned_)
    throw Error("the game's latest changes could not be saved, so neither can the terrain's; open the world again");
  submit(true);
  if (const Saver::Status after = saver_->wait_for(batches_); after.saved_batch < batches_) throw Error(after.problem);
  forget_saved();
}

}  // namespace terrella
