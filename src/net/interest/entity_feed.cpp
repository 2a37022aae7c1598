#include "net/interest/entity_feed.hpp"

#include <algorithm>

namespace terrella {

bool EntityFeed::matters(std::uint32_t index) const {
  const auto& [entity, is_player, moves, version, position] = snapshot_.summaries()[index];
  if (entity == entt::null || is_player || !position) return entity != entt::null;
  // The eye and the entity may each have moved unnoticed.
  const double range = snapshot_.range() * (known_[index].entity == entity ? 1.1 : 1 + 3 * EntitySnapshot::slack);
  return glm::dot(*position - eye_, *position - eye_) < range * range;
}

void EntityFeed::consider(std::uint32_t index) {
  Known& known = known_[index];
  if (known.is_queued || known.version == (matters(index) ? snapshot_.summaries()[index].version : 0)) return;
  known.is_queued = true;
  queue_.push_back(index);
}

void EntityFeed::look_from(const Vec3& eye) {
  known_.resize(snapshot_.entries().size());
  const std::optional listed = snapshot_.listed_since(std::exchange(listed_, snapshot_.listed()));
  if (listed && glm::distance(eye, eye_) < EntitySnapshot::slack * snapshot_.range()) {
    for (const std::uint32_t index : *listed) consider(index);
  } else {
    eye_ = eye;
    for (std::uint32_t index = 0; index < known_.size(); ++index) consider(index);
  }
}

std::optional<EntityUpdate> EntityFeed::take_update() {
  constexpr std::size_t most_bytes = 32 << 10;
  EntityUpdate update = {.tick = snapshot_.tick()};
  for (std::size_t bytes = 0; !queue_.empty() && bytes <= most_bytes; queue_.pop_front(), ++progress_) {
    const std::uint32_t index = queue_.front();
    const auto& [entity, is_player, moves, version, position] = snapshot_.summaries()[index];
    const Known was = std::exchange(known_[index], matters(index) ? Known{entity, false, version} : Known());
    if (was.entity != entt::null && was.entity != known_[index].entity) update.gone.push_back(was.entity);
    if (known_[index].entity == entt::null || was.version == version) continue;
    const EntitySnapshot::Entry& entry = snapshot_.entries()[index];
    update.changed.push_back({entity, entry.components, is_player ? std::nullopt : entry.placement, !entry.is_lively});
    bytes += 60 + size_of(entry.components);
  }
  if (update.gone.empty() && update.changed.empty()) return std::nullopt;
  return update;
}

std::vector<EntityPose> EntityFeed::poses(entt::entity own, const Vec3& eye) {
  constexpr std::size_t datagram_room = 1100;
  struct Candidate {
    float squared;
    std::uint32_t index;
  };
  const std::span movers = snapshot_.movers_near(eye);
  std::vector<Candidate> near;
  near.reserve(movers.size());
  std::size_t bytes = 0;
  for (const auto& [position, index] : movers) {
    const double squared = glm::dot(position - eye, position - eye);
    if (squared >= snapshot_.range() * snapshot_.range() || index == entt::to_entity(own)) continue;
    near.push_back({float(squared), index});
    bytes += snapshot_.entries()[index].pose.usual_size();
  }
  if (bytes > datagram_room) {
    const std::size_t most = near.size() * datagram_room / bytes;
    const auto rest = near.begin() + std::ptrdiff_t(most * 3 / 5);
    std::ranges::nth_element(near, rest, {}, &Candidate::squared);
    // The rest are sent in rotation by entity index, which unlike distance is stable as they move.
    std::ranges::nth_element(rest, near.begin() + std::ptrdiff_t(most), near.end(), {},
                             [this](const Candidate& other) { return other.index - turn_; });
    turn_ = near[most].index;
    near.resize(most);
  }
  std::vector<EntityPose> seen(near.size());
  for (std::size_t i = 0; i < near.size(); ++i) {
    seen[i] = snapshot_.entries()[near[i].index].pose;
    seen[i].offset = snapshot_.summaries()[near[i].index].position.value_or(eye) - eye;
  }
  return seen;
}

}  // namespace terrella
