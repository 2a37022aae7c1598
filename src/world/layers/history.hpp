#pragma once

#include "store/world_store.hpp"

namespace terrella {

/// The strokes that can be undone and redone. It keeps those that the store does not hold yet, and reads the rest from
/// there. It never touches the terrain.
class History {
 public:
  /// A button held down for very long starts a new stroke, since an open one is written out again at every save.
  static constexpr std::int64_t longest_stroke = 1'000'000;

  /// With no store, the whole history stays in memory.
  History(WorldStore* store, const EditTotals& totals) : store_(store), totals_(totals) {}

  /// All but `edit_hash` and `roots`, which are the terrain's.
  const EditTotals& totals() const { return totals_; }

  /// Forgets whatever could have been redone, and returns the stroke's number. An edit that does not start a stroke
  /// joins the last, if that is still open and is of the same sort. `skips_to` is as Stroke's.
  std::int64_t record(const Edit& edit, bool starts_stroke, std::optional<std::int64_t> skips_to);

  /// The stroke to undo or to redo, or null. Call `step_back` or `step_forward` once it has been applied.
  std::shared_ptr<const Stroke> last();
  std::shared_ptr<const Stroke> next();
  /// The latest that is for a player's undo to take back, or null.
  std::shared_ptr<const Stroke> last_of_players();
  void step_back(const Stroke& stroke);
  void step_forward(const Stroke& stroke);
  /// Lets `change` alter each stroke's writes in place. It returns whether it did.
  void rewrite(const std::function<bool(Edit&)>& change);
  /// How often it has stepped, either way.
  std::uint64_t moves() const { return moves_; }

  /// Moves the changed strokes into a batch, but for those from `end` on, which are never saved. They are kept until
  /// `forget_saved` names it or a later one.
  void take_unsaved(std::uint64_t number, SaveBatch& batch, std::int64_t end);
  void forget_saved(std::uint64_t number);

 private:
  struct Kept {
    std::shared_ptr<Stroke> stroke;
    std::uint64_t batch = 0;  ///< 0 until it is in one; from then on the saver shares the stroke.
  };

  void keep_unsaved(const std::shared_ptr<Stroke>& stroke);
  void end_with(const Stroke& stroke);
  std::shared_ptr<const Stroke> find(std::int64_t number);

  WorldStore* store_;
  EditTotals totals_;
  std::map<std::int64_t, Kept> kept_;
  // These two spare it from going through all that waits for a slow disk.
  std::int64_t first_unsaved_ = INT64_MAX;
  std::uint64_t last_forgotten_ = 0;
  std::uint64_t moves_ = 0;
  bool stroke_is_open_ = false;
};

}  // namespace terrella
