#include "session/session.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "sim/attachments.hpp"

namespace terrella {
namespace {

struct Eased {
  Pose pose;
  PoseRotation rotation;
};

struct PreviousPlacement {
  Eased eased;
  std::uint64_t tick;
};

Eased eased_placement(const entt::registry& registry, entt::entity entity) {
  const auto [pose, walker, rotation] = registry.try_get<Pose, Walker, PoseRotation>(entity);
  Eased eased = {*pose, rotation != nullptr ? *rotation : PoseRotation()};
  if (walker != nullptr) eased.pose.position -= pose->up() * walker->step_lag;
  return eased;
}

}  // namespace

void Session::remember_pose(entt::entity entity) {
  registry().emplace_or_replace<PreviousPlacement>(entity, eased_placement(registry(), entity), state().ticks());
}

EntityAxes Session::shown_axes(entt::entity entity) {
  return axes_of(registry(), entity, [this](entt::entity root) {
    Eased now = eased_placement(registry(), root);
    if (const auto* before = registry().try_get<PreviousPlacement>(root);
        before != nullptr && before->tick + 1 >= state().ticks()) {
      now.pose = pose_between(before->eased.pose, now.pose, clock_.fraction());
      now.rotation = rotation_between(before->eased.rotation, now.rotation, clock_.fraction());
    }
    now.pose.position += shown_offset(root);
    return EntityAxes::of(now.pose, now.rotation);
  });
}

Pose Session::shown_pose(entt::entity entity) { return level_pose_of(shown_axes(entity)); }

void Session::see_edit(const Edit& edit, bool is_own) {
  if (edit.empty() || (!keeps_edits && state().rules().on_seen_edit.empty())) return;
  // The middle of its first, middle and last cells in each chunk is near enough.
  Vec3 sum(0);
  for (const auto& [key, cells] : edit.chunks) {
    for (const std::size_t i : {std::size_t{0}, cells.size() / 2, cells.size() - 1})
      sum += state().terrain().lattice().centre({key.patch, key.index() * chunk_size + cell_local(cells[i].index)}) *
             double(cells.size());
  }
  untold_edits_.push_back({sum / (3.0 * double(edit.cell_count())), edit.tally(), is_own});
}

void Session::tell_edits() {
  for (const SeenEdit& edit : std::exchange(untold_edits_, {})) {
    if (keeps_edits && seen_edits_.size() < 64) seen_edits_.push_back(edit);
    for (const auto& handler : state().rules().on_seen_edit) handler(simulation(), edit);
  }
}

void Session::update_map(MapReport report) {
  map_.spawn = report.spawn;
  map_.players = std::move(report.players);
  if (report.markers) map_.markers = std::move(*report.markers);
  if (report.sites) map_.sites = std::move(*report.sites);
}

void Session::add_chat(const Chat& line) {
  for (const absl::string_view part : absl::StrSplit(std::string(clipped(line.text, largest_event)), '\n')) {
    // It is bounded, since the caller may never take the chat.
    if (chat_.size() >= 200) chat_.erase(chat_.begin());
    chat_.push_back({printable(clipped(line.from, 100)), printable(clipped(std::string(part), 2000))});
  }
}

void Session::notice_stroke() {
  const auto* stroke = registry().try_get<StrokeSoFar>(player());
  if (!tells_strokes || stroke == nullptr ||
      (stroke->tally.added == noticed_.added && stroke->tally.removed == noticed_.removed))
    return;
  noticed_ = stroke->tally;
  notice_.clear();
  for (std::size_t i = 0; i < noticed_.added.size(); ++i) {
    if (const std::int64_t change = noticed_.added[i] - noticed_.removed[i]; change != 0)
      notice_ +=
          fmt::format("{}{:+} {}", notice_.empty() ? "" : "  ", change, state().terrain().palette()[Material(i)].name);
  }
}

}  // namespace terrella
