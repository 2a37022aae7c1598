#pragma once

#include <deque>
#include <terrella/game/game.hpp>

#include "world/layers/ground_layer.hpp"

namespace terrella {

/// One player's strokes, which they can undo and redo whatever others have done since.
///
/// The latest are kept here. The one who owns the world also reaches on into its saved history, where they find every
/// stroke that is not a game's own.
class PlayerHistory {
 public:
  /// Takes out of an edit the cells that the player may not change, and gives the reason if there were any.
  using Protection = std::function<Game::Veto(Edit&)>;

  /// The ground must outlive it. `author` is as EditSource's.
  PlayerHistory(GroundLayer& ground, std::string author, bool owns_world);

  /// The next edit will be a new step of undo.
  void end_stroke() { stroke_is_open_ = false; }
  /// Makes an edit, as part of the open stroke if there is one.
  void apply(const Edit& edit, EditSource source);
  /// Cells that are protected, or that have been changed since, stay as they are. Returns a notice for the player.
  std::string undo(bool redo, const Protection& protection);

 private:
  struct Step {
    Edit edit;                  ///< As it was made, whether or not it is undone now.
    std::int64_t first_stroke;  ///< Where it begins in the world's history.
  };

  std::optional<Step> saved_step(bool redo);
  bool step_through_saved(const Step& step, bool redo);
  void forget_if_overtaken();
  void trim(std::deque<Step>& steps) const;

  GroundLayer& ground_;
  std::string author_;
  bool owns_world_;
  std::int64_t longest_step_;  ///< In cells.
  std::uint64_t moves_;        ///< The saved history's, when it was last looked at.
  std::deque<Step> done_;
  std::deque<Step> undone_;
  bool stroke_is_open_ = false;
};

}  // namespace terrella
