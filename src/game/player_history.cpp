#include "game/player_history.hpp"

namespace terrella {
namespace {

constexpr std::size_t most_steps = 32;
// A server holds these for every player.
constexpr std::int64_t longest_guest_step = 100'000;

}  // namespace

PlayerHistory::PlayerHistory(GroundLayer& ground, std::string author, bool owns_world)
    : ground_(ground),
      author_(std::move(author)),
      owns_world_(owns_world),
      longest_step_(owns_world ? History::longest_stroke : longest_guest_step),
      moves_(ground.history().moves()) {}

// Once the game has used the world's own undo or redo, only the saved history knows which of the owner's strokes stand.
void PlayerHistory::forget_if_overtaken() {
  if (!owns_world_ || std::exchange(moves_, ground_.history().moves()) == ground_.history().moves()) return;
  done_.clear();
  undone_.clear();
  end_stroke();
}

void PlayerHistory::apply(const Edit& edit, EditSource source) {
  forget_if_overtaken();
  source.starts_stroke = !stroke_is_open_ || done_.back().edit.cell_count() >= longest_step_;
  source.author = author_;
  source.by_player = true;
  const std::int64_t stroke = ground_.apply(edit, source);
  stroke_is_open_ = true;
  undone_.clear();
  if (source.starts_stroke) done_.push_back({{}, stroke});
  done_.back().edit.append(edit);
  trim(done_);
}

void PlayerHistory::trim(std::deque<Step>& steps) const {
  // The owner can undo as far as the saved history goes, and can redo all of that.
  const bool is_whole_history = owns_world_ && &steps == &undone_;
  const auto most = is_whole_history ? std::size_t{history_strokes} : most_steps;
  const std::int64_t most_cells = is_whole_history ? history_cells : 2 * longest_step_;
  std::int64_t cells = 0;
  for (const Step& step : steps) cells += step.edit.cell_count();
  for (; steps.size() > most || (cells > most_cells && steps.size() > 1); steps.pop_front())
    cells -= steps.front().edit.cell_count();
}

std::optional<PlayerHistory::Step> PlayerHistory::saved_step(bool redo) {
  if (!owns_world_) return std::nullopt;
  const std::shared_ptr<const Stroke> stroke = redo ? ground_.history().next() : ground_.history().last_of_players();
  return stroke && !stroke->skips_to ? std::optional(Step{stroke->edit, stroke->number}) : std::nullopt;
}

// If the step is the very one that the world's own undo or redo would take, the owner moves through that history. So
// the command line can redo what they have undone, and their next session can too.
bool PlayerHistory::step_through_saved(const Step& step, bool redo) {
  if (!owns_world_) return false;
  const std::shared_ptr<const Stroke> stroke = redo ? ground_.history().next() : ground_.history().last();
  return stroke && !stroke->skips_to && stroke->edit == step.edit && (redo ? ground_.redo() : ground_.undo());
}

std::string PlayerHistory::undo(bool redo, const Protection& protection) {
  forget_if_overtaken();
  end_stroke();
  std::deque<Step>& from = redo ? undone_ : done_;
  if (std::optional<Step> saved = from.empty() ? saved_step(redo) : std::nullopt) from.push_back(std::move(*saved));
  if (from.empty()) return redo ? "Nothing to redo" : "Nothing to undo";

  Step& step = from.back();
  Game::Veto refusal;
  if (!step_through_saved(step, redo)) {
    // Other strokes lie on top, so it becomes a new one.
    Edit change = ground_.terrain().reversal_of(redo ? step.edit.inverse() : step.edit);
    refusal = protection(change);
    if (refusal && change.empty()) {
      // It is passed over, so that the steps before it can be reached.
      from.pop_back();
      return *refusal;
    }
    EditSource source = {.author = author_, .by_player = true};
    source.direction = redo ? EditSource::Direction::redoing : EditSource::Direction::undoing;
    if (owns_world_ && !redo) source.takes_back = step.first_stroke;
    if (!change.empty() || source.takes_back) step.first_stroke = ground_.apply(change, source);
    step.edit = redo ? change : change.inverse();
  }
  moves_ = ground_.history().moves();
  std::deque<Step>& to = redo ? done_ : undone_;
  to.push_back(std::move(step));
  from.pop_back();
  trim(to);
  return (redo ? "Redone" : "Undone") + (refusal ? " in part: " + *refusal : "");
}

}  // namespace terrella
