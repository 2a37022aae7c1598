#pragma once

#include <map>

#include "render/scene.hpp"
#include "session/session.hpp"

namespace terrella {

struct NameTag {
  Vec3 position;
  std::string name;
};

/// Draws the entities that can be seen: players, and whatever has an Appearance.
class VisibleEntities {
 public:
  /// Adds them to a scene whose camera is set, `seconds` after the last. A walker does not see themselves.
  void add_to(Scene& scene, Session& session, double seconds);
  /// Of the other players who were near, and in plain sight, in the last scene.
  const std::vector<NameTag>& tags() const { return tags_; }

 private:
  struct Gait {
    Vec3 position{};
    double stride = 0;
  };

  std::map<entt::entity, Gait> gaits_;
  std::vector<NameTag> tags_;
};

}  // namespace terrella
