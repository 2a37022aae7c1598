#pragma once

#include <entt/entity/fwd.hpp>

#include "client/controls.hpp"
#include "client/view_request.hpp"
#include "render/renderer.hpp"
#include "sim/components.hpp"
#include "world/open_world.hpp"

namespace terrella {

class Simulation;

/// The materials on keys 1 to 9.
inline constexpr std::array hotbar = {Material::stone, Material::dirt,  Material::grass,
                                      Material::sand,  Material::snow,  Material::planks,
                                      Material::brick, Material::slate, Material::gold};

/// One player on one world: turns their input into the simulation's, and its state into a scene.
class Game {
 public:
  /// What the HUD shows.
  struct Status {
    Vec3 position{};
    double heading = 0;  ///< Degrees clockwise from north.
    double hour = 0;
    const char* mode = "";
    bool dwelling = false;
    Toolbox toolbox;
  };

  /// The player is where they left off, unless the view names a place.
  Game(std::unique_ptr<OpenWorld> world, const ViewRequest& view, const Settings& settings, JobPool& jobs,
       MeshDevice& device);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  OpenWorld& world() { return *world_; }
  MeshScheduler& meshes() { return meshes_; }
  Status status() const;

  /// Returns the action whose key went down, for those that are not the game's own.
  std::optional<Action> handle(const SDL_Event& event);
  /// Call when input stops coming here, so that no key stays down.
  void release_controls() { controls_ = {}; }
  void advance(double seconds);
  /// Notes where the player is, and lets the world save.
  void autosave();
  Scene scene(double seconds);

  /// Something to tell the player, once.
  std::string take_notice() { return std::exchange(notice_, {}); }

 private:
  void act(Action action);
  void press(const SDL_Keysym& key);
  void turn(double right, double up);
  void feed_tick();
  Toolbox& toolbox() const;
  void show_walker(Scene& scene);
  void show_dweller(Scene& scene, double seconds);

  std::unique_ptr<OpenWorld> world_;
  const Settings& settings_;
  std::unique_ptr<Simulation> simulation_;
  MeshScheduler meshes_;
  entt::entity player_;
  Controls controls_;
  double sun_longitude_ = 0;
  double time_ = 0;
  double open_sky_ = 1;
  bool lamp_ = true;
  std::string notice_;
  // The camera behind a dweller.
  Vec3 chase_forward_{};
  double chase_swing_ = 0;
  double chase_pitch_ = radians(-28);
  double stride_ = 0;
};

}  // namespace terrella
