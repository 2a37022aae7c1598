#pragma once

#include <entt/entity/registry.hpp>
#include <map>

#include "physics/physics_scene.hpp"

namespace terrella {

class NoteLayer;

/// What rigid bodies meet that Bullet does not move: walkers, solid EntityShapes and protected regions. Walkers push
/// the bodies that they walk into, and are carried by those that they stand on.
class Bystanders {
 public:
  /// All must outlive it.
  Bystanders(PhysicsScene& scene, entt::registry& registry, NoteLayer& notes)
      : scene_(scene), registry_(registry), notes_(notes) {}

  void before_step();
  void after_step();

 private:
  /// In the scene for as long as it lasts.
  class Fixture {
   public:
    Fixture(PhysicsScene& scene, std::unique_ptr<btCollisionShape> shape, const EntityAxes& axes, int group);
    Fixture(const Fixture&) = delete;
    Fixture& operator=(const Fixture&) = delete;
    ~Fixture();

    void move_to(const EntityAxes& axes);

    btCollisionObject object;
    EntityShape made_from;
    bool is_wanted = true;

   private:
    void wake_neighbours();

    PhysicsScene& scene_;
    std::unique_ptr<btCollisionShape> shape_;
  };
  struct Rider {
    entt::entity entity;
    const btCollisionObject* body;
    btVector3 foothold;  ///< In the body's own axes.
  };

  void place(entt::entity entity, const EntityShape& shape, int group);
  void place_barriers();
  void ride_and_push(entt::entity entity, const Pose& pose, const Walker& walker);

  PhysicsScene& scene_;
  entt::registry& registry_;
  NoteLayer& notes_;
  std::map<entt::entity, std::unique_ptr<Fixture>> fixtures_;
  std::vector<std::unique_ptr<Fixture>> barriers_;
  std::optional<std::uint64_t> regions_revision_;
  std::vector<Rider> riders_;
};

}  // namespace terrella
