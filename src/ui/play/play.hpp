#pragma once

#include "ui/play/controls.hpp"
#include "ui/play/ghost.hpp"
#include "ui/play/particles.hpp"
#include "ui/play/soundscape.hpp"
#include "ui/play/surroundings.hpp"
#include "ui/play/visible_entities.hpp"
#include "ui/view_request.hpp"

namespace terrella {

/// One player in one game: runs their session, and turns it into a scene and its sounds.
class Play {
 public:
  /// What the HUD shows.
  struct Status {
    Vec3 position{};
    double heading = 0;  ///< Degrees clockwise from north.
    double hour = 0;
    const char* mode = "";
    bool dwelling = false;
    Toolbox toolbox;
    Abilities may;
  };

  /// What it plays with. All must outlive it.
  struct Devices {
    const Settings& settings;
    const Gamepads& pads;
    Speaker& speaker;
    JobPool& jobs;
    MeshDevice& meshes;
  };

  Play(const App& app, Session& session, const Devices& devices);

  Session& session() { return session_; }
  WorldState& world() { return session_.state().world_state(); }
  MeshScheduler& meshes() { return meshes_; }
  Controls& controls() { return controls_; }
  /// Of the last scene.
  const std::vector<WorldText>& labels() const { return labels_; }
  Status status() const;

  /// Acts on those controls that are for the view.
  void act(Control control);
  /// Turns the player as a view asks, by way of their input.
  void look_towards(const ViewRequest& view);
  void advance(double seconds);
  /// `with_ghosts` is whether it shows what the tool would do.
  Scene scene(double seconds, bool with_ghosts = false);
  /// Call once a frame, with the camera that it is drawn from. `budget` is in seconds.
  void update_liquids(const Camera& camera, double budget) {
    surroundings_.update_liquids(camera.position, time_, budget);
  }
  /// Of the piece whose ghost was in the last scene.
  const std::optional<Brush>& piece() const { return piece_; }
  /// Call once a frame, with that frame's scene.
  void play_sounds(const Scene& scene, double seconds) {
    soundscape_.update(scene, seconds, std::exchange(unheard_edits_, {}), settings_.volumes);
  }

  /// Whether one of the game's screens is open.
  bool has_screen() const { return !screen_.empty(); }
  void draw_screen();
  void close_screen() { screen_.clear(); }

  /// Whether the map is wanted whole, and not only for the compass.
  bool shows_map = false;

  /// Something to tell the player, once.
  std::string take_notice() { return notice_.empty() ? session_.take_notice() : std::exchange(notice_, {}); }

 private:
  template <typename Component>
  Component& own() const {
    return session_.registry().get<Component>(session_.player());
  }
  bool walks() const { return session_.registry().all_of<Walker>(session_.player()); }

  void take_cues();
  /// As they are shown.
  std::pair<Pose, Walker> shown_walker();
  void show_ghosts(Scene& scene);
  void show_dweller(Scene& scene, double seconds);

  const App& app_;
  Session& session_;
  const Settings& settings_;
  Speaker& speaker_;
  MeshScheduler meshes_;
  Surroundings surroundings_{world(), meshes_};
  Particles particles_;
  std::vector<SeenEdit> unheard_edits_;
  Controls controls_;
  Soundscape soundscape_;
  Ghost ghost_;
  Ghost digging_ghost_;
  std::optional<Brush> piece_;
  std::vector<WorldText> labels_;
  std::string screen_;
  entt::entity subject_ = entt::null;  ///< Of that screen.
  double time_ = 0;
  double next_map_query_ = 0;
  double shown_at_ = 0;  ///< The time of the last scene.
  bool lamp_ = true;
  std::string notice_;
  Vec3 chase_forward_{};  ///< Of the camera behind a dweller.
};

}  // namespace terrella
