#include "physics/physics_scene.hpp"

namespace terrella {

void PhysicsScene::DynamicsWorld::predictUnconstraintMotion(btScalar seconds) {
  for (int i = 0; i < m_nonStaticRigidBodies.size(); ++i) {
    if (m_nonStaticRigidBodies[i]->isActive()) m_nonStaticRigidBodies[i]->applyDamping(seconds);
  }
}

PhysicsScene::PhysicsScene(TerrainReader& terrain) : shape_(terrain) {
  world.setGravity({0, 0, 0});
  world.setForceUpdateAllAabbs(false);
  world.getDispatchInfo().m_useContinuous = false;
  ground_.setCollisionShape(&shape_);
  ground_.setFriction(1);
  ground_.setRestitution(1);
  ground_.forceActivationState(ISLAND_SLEEPING);
  world.addCollisionObject(&ground_, collides::ground, collides::body | collides::piece);
}

void PhysicsScene::step() {
  world.stepSimulation(tick_seconds, 0);
  shape_.tidy();
}

void PhysicsScene::note_edit(const Sphere& changed) {
  shape_.forget(changed);
  wake_within(to_bullet(changed.centre - changed.radius), to_bullet(changed.centre + changed.radius));
}

void PhysicsScene::wake_within(const btVector3& low, const btVector3& high) {
  struct Finder : btBroadphaseAabbCallback {
    bool process(const btBroadphaseProxy* proxy) override {
      if (auto* body = btRigidBody::upcast(static_cast<btCollisionObject*>(proxy->m_clientObject)))
        found.push_back(body);
      return true;
    }
    std::vector<btRigidBody*> found;
  } finder;
  broadphase_.aabbTest(low, high, finder);
  for (btRigidBody* body : finder.found) {
    body->activate();
    btBroadphasePair* pair =
        broadphase_.getOverlappingPairCache()->findPair(body->getBroadphaseHandle(), ground_.getBroadphaseHandle());
    if (pair != nullptr) broadphase_.getOverlappingPairCache()->cleanOverlappingPair(*pair, &dispatcher_);
  }
}

std::optional<PhysicsScene::Hit> PhysicsScene::cast_ray(const Vec3& from, const Vec3& to, int groups,
                                                        const btCollisionObject* ignored) const {
  struct Nearest : btCollisionWorld::ClosestRayResultCallback {
    using ClosestRayResultCallback::ClosestRayResultCallback;
    bool needsCollision(btBroadphaseProxy* proxy) const override {
      return (proxy->m_collisionFilterGroup & m_collisionFilterMask) != 0 && proxy->m_clientObject != skipped;
    }
    const btCollisionObject* skipped = nullptr;
  } nearest(to_bullet(from), to_bullet(to));
  nearest.m_collisionFilterMask = groups;
  nearest.skipped = ignored;
  world.rayTest(to_bullet(from), to_bullet(to), nearest);
  if (!nearest.hasHit()) return std::nullopt;
  return Hit{const_cast<btCollisionObject*>(nearest.m_collisionObject), from_bullet(nearest.m_hitPointWorld),
             up_at(from_bullet(nearest.m_hitNormalWorld)), nearest.m_closestHitFraction};
}

}  // namespace terrella
