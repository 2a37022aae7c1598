#pragma once

#include <deque>

#include "net/interest/entity_snapshot.hpp"

namespace terrella {

/// Decides what one client is told of the entities. It only reads the snapshot, which must outlive it.
class EntityFeed {
 public:
  explicit EntityFeed(const EntitySnapshot& snapshot) : snapshot_(snapshot) {}

  /// Queues what has changed among all players, entities that have no place, and those within range of the eye.
  void look_from(const Vec3& eye);
  std::optional<EntityUpdate> take_update();
  /// An update that is full leaves the rest of the queue to the next. So once `progress` has reached what `full_round`
  /// gives now, the client has each entity as it is now, or as it was later.
  std::uint64_t progress() const { return progress_; }
  std::uint64_t full_round() const { return progress_ + queue_.size(); }
  /// Where the other entities that are in range and not at rest are. In a crowd, the nearest always go, and the rest
  /// take turns.
  std::vector<EntityPose> poses(entt::entity own, const Vec3& eye);

 private:
  struct Known {
    entt::entity entity = entt::null;
    bool is_queued = false;
    std::uint64_t version = 0;
  };

  bool matters(std::uint32_t index) const;
  void consider(std::uint32_t index);

  const EntitySnapshot& snapshot_;
  std::vector<Known> known_;  ///< Indexed as the snapshot is.
  std::deque<std::uint32_t> queue_;
  Vec3 eye_{HUGE_VAL};  ///< When it last looked through them all.
  std::uint64_t listed_ = 0;
  std::uint64_t progress_ = 0;
  std::uint32_t turn_ = 0;
};

}  // namespace terrella
