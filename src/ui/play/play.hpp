#pragma once

#include <terrella/client/app.hpp>

#include "ui/play/visible_entities.hpp"
#include "ui/view_request.hpp"
#include "ui/window/held_keys.hpp"

namespace terrella {

/// One player in one game: turns their keys into an Input, and the simulation into a scene.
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

  /// All of these must outlive it.
  Play(const App& app, Session& session, const Settings& settings, JobPool& jobs, MeshDevice& device);

  Session& session() { return session_; }
  WorldState& world() { return session_.state().world_state(); }
  MeshScheduler& meshes() { return meshes_; }
  const std::vector<Material>& hotbar() const { return hotbar_; }
  const std::vector<NameTag>& tags() const { return entities_.tags(); }
  bool holds(Control control) const { return keys_.holds(control); }
  Status status() const;

  /// Returns the control whose key went down, for those that are not the game's own.
  std::optional<Control> handle(const SDL_Event& event);
  /// Call when input stops coming here, so that no key stays down.
  void release_keys() { keys_ = {}; }
  /// Turns the player as a view asks, by way of their input.
  void look_towards(const ViewRequest& view);
  void advance(double seconds);
  Scene scene(double seconds);

  /// Something to tell the player, once.
  std::string take_notice() { return notice_.empty() ? session_.take_notice() : std::exchange(notice_, {}); }

 private:
  template <typename Component>
  Component& own() const {
    return session_.registry().get<Component>(session_.player());
  }
  bool walks() const { return session_.registry().all_of<Walker>(session_.player()); }

  void act(Control control);
  void press(const SDL_Keysym& key);
  void turn(double right, double up);
  void feed_tick();
  void show_walker(Scene& scene);
  void show_dweller(Scene& scene, double seconds);

  const App& app_;
  Session& session_;
  const Settings& settings_;
  std::vector<Material> hotbar_;
  MeshScheduler meshes_;
  HeldKeys keys_;
  VisibleEntities entities_;
  double time_ = 0;
  double open_sky_ = 1;
  bool lamp_ = true;
  std::string notice_;
  // The camera behind a dweller.
  Vec3 chase_forward_{};
  double chase_swing_ = 0;
  double chase_pitch_ = radians(-28);
};

}  // namespace terrella
