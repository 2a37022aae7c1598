#pragma once

#include "audio/speaker.hpp"
#include "render/scene.hpp"
#include "session/session.hpp"

namespace terrella {

/// Turns what happens around a player into sound: steps, digging, wind, waves, and the entities' own.
class Soundscape {
 public:
  /// All three must outlive it. `sounds_like` is as App's.
  Soundscape(Session& session, Speaker& speaker, const std::map<Material, Material>& sounds_like)
      : session_(session), speaker_(speaker), sounds_like_(sounds_like) {
    session.keeps_edits = true;
  }

  /// Call once a frame, with a scene whose camera and sky are set.
  void update(const Scene& scene, double seconds, std::span<const SeenEdit> edits, const Volumes& volumes);

 private:
  void play_material(const char* kind, Material material, const Vec3& place, double volume, double pitch);
  void play_steps(const Vec3& ear);
  void play_edits(std::span<const SeenEdit> edits, double seconds);
  void play_weather(const Scene& scene, double seconds);

  Session& session_;
  Speaker& speaker_;
  const std::map<Material, Material>& sounds_like_;
  std::uint64_t played_ = 0;  ///< Varies the pitch.
  double since_edit_ = 1;
  double since_shore_ = 1;
  bool is_by_sea_ = false;
  Vec3 sea_{};
  Vec3 shore_{};     ///< It drifts towards that.
  double surf_ = 0;  ///< It fades in and out.
};

}  // namespace terrella
