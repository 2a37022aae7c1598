#pragma once

#include "physics/ground_contacts.hpp"

namespace terrella {

/// Bullet's world, with the terrain in it. Whatever else is added must be taken out before it ends.
class PhysicsScene {
 public:
  /// The terrain must outlive it.
  explicit PhysicsScene(TerrainReader& terrain);
  PhysicsScene(const PhysicsScene&) = delete;
  PhysicsScene& operator=(const PhysicsScene&) = delete;
  ~PhysicsScene() { world.removeCollisionObject(&ground_); }

  void step();
  /// Call for each place that an edit has changed.
  void note_edit(const Sphere& changed);
  /// Wakes the bodies that may touch a box, and has them find their contacts afresh.
  void wake_within(const btVector3& low, const btVector3& high);
  bool is_ground(const btCollisionObject* object) const { return object == &ground_; }

  struct Hit {
    btCollisionObject* object;
    Vec3 point;
    Vec3 normal;
    double fraction;
  };
  /// The first thing of some groups that a segment meets.
  std::optional<Hit> cast_ray(const Vec3& from, const Vec3& to, int groups,
                              const btCollisionObject* ignored = nullptr) const;

 private:
  /// Bullet works out where each body is about to be, for sweeps and for drawing, which are not done here.
  struct DynamicsWorld : btDiscreteDynamicsWorld {
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;
    void predictUnconstraintMotion(btScalar seconds) override;
    void createPredictiveContacts(btScalar /*seconds*/) override {}
  };

  GroundShape shape_;
  btCollisionObject ground_;
  std::unique_ptr<btCollisionConfiguration> configuration_ = make_collision_configuration();
  btCollisionDispatcher dispatcher_{configuration_.get()};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;

 public:
  DynamicsWorld world{&dispatcher_, &broadphase_, &solver_, configuration_.get()};
  /// For hinges that are fixed to the planet.
  btRigidBody planet{0, nullptr, nullptr};
};

}  // namespace terrella
