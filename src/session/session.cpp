#include "session/session.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

struct PreviousPose {
  Pose pose;
};

Pose eased_pose(const entt::registry& registry, entt::entity entity) {
  Pose pose = registry.get<Pose>(entity);
  if (const auto* walker = registry.try_get<Walker>(entity)) pose.position -= pose.up() * walker->step_lag;
  return pose;
}

}  // namespace

void Session::remember_pose(entt::entity entity) {
  registry().emplace_or_replace<PreviousPose>(entity, eased_pose(registry(), entity));
}

Pose Session::shown_pose(entt::entity entity) {
  const Pose now = eased_pose(registry(), entity);
  const auto* before = registry().try_get<PreviousPose>(entity);
  return before != nullptr ? pose_between(before->pose, now, clock_.fraction()) : now;
}

void Session::add_chat(Chat line) {
  // It is bounded, since the caller may never take the chat.
  if (chat_.size() >= 200) chat_.erase(chat_.begin());
  chat_.push_back(std::move(line));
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
