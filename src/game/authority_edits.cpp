#include "game/authority.hpp"
#include "game/edit_checks.hpp"
#include "game/mining.hpp"
#include "world/cells/piece_cells.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {

Game::Veto Authority::hindrance_in(const Sphere& sphere) const {
  if (!pause_reason.empty()) return pause_reason;
  if (!state_.world_state().holds(sphere)) return "This land is still on its way from another server";
  return std::nullopt;
}

Game::Veto Authority::command_edit(Occupant& occupant, const BrushRequest& request, bool was_aimed_here) {
  if (request.starts_stroke) occupant.history.end_stroke();
  if (!state_.avatar(occupant.player).abilities().edit) return "You cannot dig or build now";
  if (is_for_liquids(request.brush.tool) &&
      !(state_.avatar(occupant.player).abilities().pour && state_.world().rules().flow))
    return "You cannot pour or drain here";
  if (occupant.edits && !occupant.edits->take(now())) return "You are editing too fast";
  if (Game::Veto fault = was_aimed_here ? std::nullopt : fault_in_brush(state_, occupant.player, request.brush))
    return fault;
  // What was aimed here has been held back here, too.
  const auto* toolbox = registry_.try_get<Toolbox>(occupant.player);
  if (was_aimed_here && toolbox != nullptr && toolbox->piece == Toolbox::Piece::none) occupant.ticks_at_work = INT_MAX;
  return edit(request, occupant.player, &occupant).refusal;
}

Authority::Outcome Authority::edit(const BrushRequest& request, entt::entity author, Occupant* commander) {
  const Rules& rules = state_.rules();
  const Brush brush = rules.completed(request.brush);
  validate(brush, state_.terrain());
  const std::shared_ptr<Occupant> occupant = occupant_of(author);
  const Sphere reach = reach_of(brush, state_.terrain().lattice());
  Game::Veto refusal = occupant ? occupant->seat->protection_of(reach) : hindrance_in(reach);
  if (!refusal) refusal = first_veto(rules.veto_edit, state_.simulation(), author, brush);
  if (refusal) return {refusal, {}};
  if (is_for_liquids(brush.tool)) {
    const auto no_cells = std::make_unique<const Tally>();
    refusal = first_veto(rules.veto_effect, state_.simulation(), author, brush, *no_cells);
    if (refusal) return {refusal, {}};
    state_.world_state().liquids().apply(brush);
    for (const auto& handler : rules.on_edit) handler(state_.simulation(), author, brush, *no_cells);
    return {};
  }

  const bool is_by_tool = request.is_by_tool && registry_.valid(author);
  Bite bite = is_by_tool ? bite_of(state_.terrain(), rules, brush, state_.avatar(author).abilities())
                         : Bite{resolve(state_.terrain(), brush)};
  if (commander != nullptr && bite.ticks > 0 && std::exchange(commander->ticks_at_work, 0) < bite.ticks * 9LL / 10)
    return {"That takes longer to dig", {}};
  return carry_out(std::move(bite.edit), {brush, request.starts_stroke}, bite.is_whole, author, commander);
}

Authority::Outcome Authority::carry_out(Edit edit, const BrushRequest& request, bool as_brush, entt::entity author,
                                        Occupant* commander) {
  const Rules& rules = state_.rules();
  const bool needs_tally = !rules.veto_effect.empty() || !rules.on_edit.empty();
  const std::unique_ptr<const Tally> tally = needs_tally ? std::make_unique<const Tally>(edit.tally()) : nullptr;
  if (Game::Veto refusal =
          tally ? first_veto(rules.veto_effect, state_.simulation(), author, request.brush, *tally) : std::nullopt)
    return {refusal, {}};

  EditSource source = {.brush = as_brush ? &request.brush : nullptr};
  if (registry_.valid(author))
    source.starts_stroke = registry_.get_or_emplace<StrokeSoFar>(author).add(edit, request.starts_stroke);
  if (edit.empty()) return {};
  saved_.cells().settle();
  if (commander != nullptr) {
    if (commander->seat != nullptr) source.predictor = commander->seat->predictor();
    commander->history.apply(edit, source);
  } else {
    const std::shared_ptr<Occupant> occupant = occupant_of(author);
    if (occupant && !occupant->terms.owns_world) source.author = occupant->terms.record_name;
    state_.world_state().ground().apply(edit, source);
  }
  saved_.cells().settle(author);
  for (const auto& handler : rules.on_edit) handler(state_.simulation(), author, request.brush, *tally);
  return {std::nullopt, std::move(edit)};
}

void Authority::undo(entt::entity player, bool redo) {
  const std::shared_ptr<Occupant> occupant = occupants_.at(player);
  Seat& seat = *occupant->seat;
  const Abilities may = state_.avatar(player).abilities();
  if (!may.undo || !may.edit) return seat.notify("You cannot undo here");
  if (!occupant->take_undo(now())) return seat.notify("You are undoing too fast");
  seat.notify(occupant->history.undo(
      redo, [&](Edit& edit) { return spare_protected(state_.terrain().lattice(), seat, edit); }));
  saved_.cells().settle(player);
}

Game::Veto Authority::paste(Occupant& occupant, const Brush& at, double heading) {
  if (!occupant.clipboard) return "Nothing has been copied";
  const std::shared_ptr<const PieceCells> piece = occupant.clipboard;
  const Brush brush = {Tool::build, Shape::box, at.centre, piece->half.x * state_.terrain().lattice().cell_size(),
                       at.material};
  if (Game::Veto refusal = first_veto(state_.rules().veto_edit, state_.simulation(), occupant.player, brush))
    return refusal;
  if (!is_playing(occupant)) return std::nullopt;
  Edit edit = piece->pasted(state_.terrain(), at.centre, heading, true);
  if (Game::Veto protection = spare_protected(state_.terrain().lattice(), *occupant.seat, edit)) return protection;
  occupant.history.end_stroke();
  const Game::Veto refusal = carry_out(std::move(edit), {brush}, false, occupant.player, &occupant).refusal;
  occupant.history.end_stroke();
  return refusal;
}

// A piece turns with the player, so it is pasted as they saw it when they copied it.
void Authority::use_clipboard(entt::entity player, const ClipboardUse& use) {
  const std::shared_ptr<Occupant> occupant = occupants_.at(player);
  const Abilities may = state_.avatar(player).abilities();
  const Brush at = state_.rules().completed(use.at.brush);
  Game::Veto refusal = fault_in_brush(state_, player, at);
  if (!may.paste || !may.edit) refusal = "You cannot copy or paste here";
  if (!refusal && !occupant->take_undo(now())) refusal = "You are copying and pasting too fast";
  if (!refusal) {
    const double heading = heading_of(at.centre, state_.avatar(player).motion().pose.forward);
    const Vec3 half(std::max(at.radius / state_.terrain().lattice().cell_size(), 0.5));
    if (use.pastes) refusal = paste(*occupant, at, heading);
    if (!use.pastes)
      occupant->clipboard = std::make_shared<const PieceCells>(state_.terrain(), at.centre, half, heading);
  }
  if (is_playing(*occupant)) occupant->seat->notify(refusal.value_or(use.pastes ? "Pasted" : "Copied"));
}

}  // namespace terrella
