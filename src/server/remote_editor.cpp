#include "server/remote_editor.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {
namespace {

constexpr std::size_t most_strokes = 32;
constexpr std::int64_t most_stroke_cells = 200'000;

}  // namespace

RemoteEditor::RemoteEditor(SimulationState& simulation, entt::registry& registry, entt::entity player,
                           double edits_per_second)
    : simulation_(simulation),
      registry_(registry),
      player_(player),
      edits_(edits_per_second, std::max(edits_per_second, 1.0)) {}

Game::Veto RemoteEditor::judge(const Brush& brush, double now) {
  const Avatar avatar = simulation_.avatar(player_);
  const Abilities may = avatar.abilities();
  const Motion motion = avatar.motion();
  const double cell = simulation_.terrain().lattice().cell_size();
  if (!may.edit) return "You cannot dig or build now";
  if (!edits_.take(now)) return "You are editing too fast";
  const double largest = motion.walker ? may.max_brush * cell : 0;
  if (brush.radius > largest * 1.000001 && brush.radius > as_printed(largest))
    return fmt::format("The largest brush here is {} m", as_printed(largest));
  // A brush is centred on a block, and the client may have been a step from where the server has it.
  const double reach = (motion.walker ? Toolbox::reach * std::max(1.0, cell) + Walker::height : 0) + 4 * cell;
  if (!(glm::distance(brush.centre, motion.pose.position) <= reach)) return "That is out of reach";
  try {
    validate(simulation_.rules().completed(brush), simulation_.terrain());
  } catch (const UsageError& fault) {
    return fault.what();
  }
  return std::nullopt;
}

Game::Veto RemoteEditor::edit(const BrushRequest& request, double now) {
  stroke_is_open_ = stroke_is_open_ && !request.starts_stroke;
  if (Game::Veto refusal = judge(request.brush, now)) return refusal;
  const auto [refusal, made] = simulation_.apply(request, player_);
  if (!made.empty()) remember(made, !std::exchange(stroke_is_open_, true));
  return refusal;
}

void RemoteEditor::remember(const Edit& edit, bool starts_stroke) {
  undone_.clear();
  if (starts_stroke || done_.empty() || done_.back().cell_count() > most_stroke_cells / 2) done_.emplace_back();
  done_.back().append(edit);
  std::int64_t cells = 0;
  for (const Edit& stroke : done_) cells += stroke.cell_count();
  for (; done_.size() > most_strokes || (cells > most_stroke_cells && done_.size() > 1); done_.pop_front())
    cells -= done_.front().cell_count();
}

std::string RemoteEditor::undo(bool redo, double now) {
  const Abilities may = simulation_.avatar(player_).abilities();
  if (!may.undo || !may.edit) return "You cannot undo here";
  if (!undos_.take(now)) return "You are undoing too fast";
  std::deque<Edit>& from = redo ? undone_ : done_;
  if (from.empty()) return undo_notice(redo, false);
  Terrain& terrain = simulation_.terrain();
  Edit back = terrain.reversal_of(from.back());
  const Game::Veto refusal = simulation_.audience().spare_protected(player_, back);
  if (refusal && back.empty()) {
    // It is passed over, so that the strokes before it can be reached.
    from.pop_back();
    stroke_is_open_ = false;
    return *refusal;
  }
  if (!back.empty()) simulation_.world_state().apply(back, {.author = registry_.get<RemotePlayer>(player_).key});
  from.pop_back();
  (redo ? done_ : undone_).push_back(std::move(back));
  stroke_is_open_ = false;
  return undo_notice(redo, true) + (refusal ? " in part: " + *refusal : "");
}

}  // namespace terrella
