#pragma once

#include "base/stopwatch.hpp"
#include "store/saver.hpp"
#include "world/layers/layer.hpp"

namespace terrella {

/// Hands what has changed in a world's layers to the saver, all in one batch, and tells them what is durable.
class Autosave {
 public:
  /// In seconds.
  static constexpr double default_interval = 0.5;

  /// The backing, the list and the layers in it must outlive it.
  Autosave(const Backing& backing, const std::vector<Layer*>& layers);
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  /// Tries once to save.
  ~Autosave();

  /// Call often. It saves every `interval` seconds, and never waits.
  void update(double interval = default_interval);
  /// Begins a save at once, and returns the number of the batch that has the last of what has changed.
  std::uint64_t save_soon() {
    submit(true);
    return batches_;
  }
  /// Waits until everything is durable. Throws an Error if that fails; the changes are kept, and tried again.
  void save();
  /// Lets the layers drop from memory what can be read again.
  void forget_saved();
  /// `gather` is called before each batch, to put into the layers what a game holds elsewhere. Its argument is true if
  /// somebody is waiting for the save. If it throws, or gives false, there is no batch.
  void gather_with(std::function<bool(bool)> gather) { gather_ = std::move(gather); }
  bool is_gathering() const { return bool(gather_); }
  /// Nothing more is saved, since it would be only a part of what has changed.
  void abandon() { is_abandoned_ = true; }
  Saver::Status status() const { return saver_ ? saver_->status() : Saver::Status(); }

 private:
  void submit(bool is_awaited);

  const Backing& backing_;
  const std::vector<Layer*>& layers_;
  std::function<bool(bool)> gather_;
  bool is_abandoned_ = false;
  std::uint64_t batches_ = 0;
  Stopwatch since_submit_;
  bool has_forgotten_ = false;  ///< Since the last update that submitted.
  std::optional<Saver> saver_;
};

}  // namespace terrella
