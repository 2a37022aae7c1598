#include "physics/bystanders.hpp"

#include <terrella/sim/falling.hpp>

#include "sim/attachments.hpp"
#include "sim/placed_shape.hpp"
#include "sim/walker.hpp"
#include "world/layers/small_layers.hpp"

namespace terrella {
namespace {

std::unique_ptr<btCollisionShape> bullet_shape_of(const PlacedShape& shape) {
  if (shape.form == Shape::cylinder) return std::make_unique<btCylinderShapeZ>(to_bullet(shape.size));
  if (shape.form != Shape::sphere) return std::make_unique<btBoxShape>(to_bullet(shape.size));
  const btVector3 centre(0, 0, 0);
  const double radius = 1;
  auto ball = std::make_unique<btMultiSphereShape>(&centre, &radius, 1);
  ball->setLocalScaling(to_bullet(shape.size));
  return ball;
}

}  // namespace

Bystanders::Fixture::Fixture(PhysicsScene& scene, std::unique_ptr<btCollisionShape> shape, const EntityAxes& axes,
                             int group)
    : scene_(scene), shape_(std::move(shape)) {
  object.setCollisionShape(shape_.get());
  object.setWorldTransform(to_bullet(axes));
  object.setFriction(group == collides::shape ? 1 : 0);
  object.forceActivationState(ISLAND_SLEEPING);
  scene_.world.addCollisionObject(&object, group, group == collides::barrier ? collides::piece : collides::body);
}

Bystanders::Fixture::~Fixture() {
  wake_neighbours();
  scene_.world.removeCollisionObject(&object);
}

void Bystanders::Fixture::wake_neighbours() {
  const btBroadphaseProxy& proxy = *object.getBroadphaseHandle();
  scene_.wake_within(proxy.m_aabbMin, proxy.m_aabbMax);
}

void Bystanders::Fixture::move_to(const EntityAxes& axes) {
  if (to_bullet(axes) == object.getWorldTransform()) return;
  wake_neighbours();
  object.setWorldTransform(to_bullet(axes));
  scene_.world.updateSingleAabb(&object);
}

void Bystanders::place(entt::entity entity, const EntityShape& shape, int group) {
  const PlacedShape placed(shape, axes_of(registry_, entity));
  if (!(glm::length(placed.axes.origin + placed.axes.forward + placed.size) < 1e9)) return;
  std::unique_ptr<Fixture>& fixture = fixtures_[entity];
  if (!fixture || fixture->made_from != shape) {
    fixture = std::make_unique<Fixture>(scene_, bullet_shape_of(placed), placed.axes, group);
    fixture->made_from = shape;
    set_owner(fixture->object, entity);
  }
  fixture->move_to(placed.axes);
  fixture->is_wanted = true;
}

void Bystanders::place_barriers() {
  if (registry_.view<FallingPiece>().empty() || regions_revision_ == notes_.regions_revision()) return;
  barriers_.clear();
  for (const auto& [name, region] : notes_.regions()) {
    barriers_.push_back(std::make_unique<Fixture>(scene_, std::make_unique<btSphereShape>(region.radius),
                                                  EntityAxes{region.centre}, collides::barrier));
  }
  regions_revision_ = notes_.regions_revision();
}

void Bystanders::ride_and_push(entt::entity entity, const Pose& pose, const Walker& walker) {
  // In newtons, and metres a second.
  constexpr double strength = 1500;
  constexpr double fastest_push = 2;
  constexpr int movable = collides::body | collides::piece;
  const double radius = Walker::radius * size_of(walker);
  const Vec3 knee = pose.position + pose.up() * radius;
  const btCollisionObject* floor = nullptr;
  // Only the edge of a foot may be on it.
  for (const Vec3& aside : {Vec3(0), pose.forward, -pose.forward, pose.right(), -pose.right()}) {
    if (!walker.grounded || floor != nullptr) break;
    const Vec3 from = knee + aside * (0.7 * radius);
    if (const auto hit = scene_.cast_ray(from, from - pose.up() * (radius + 0.15), movable)) floor = hit->object;
  }
  if (floor != nullptr)
    riders_.push_back({entity, floor, floor->getWorldTransform().invXform(to_bullet(pose.position))});

  const auto* input = registry_.try_get<Input>(entity);
  const Vec3 wish = input != nullptr ? pose.forward * input->forward + pose.right() * input->right : Vec3(0);
  if (!(glm::length(wish) > 0.1)) return;
  const Vec3 ahead = glm::normalize(wish);
  const auto hit = scene_.cast_ray(knee, knee + ahead * (radius + 0.25), movable, floor);
  btRigidBody* body = hit ? btRigidBody::upcast(hit->object) : nullptr;
  const double lag = body != nullptr ? fastest_push - body->getLinearVelocity().dot(to_bullet(ahead)) : 0;
  if (lag <= 0) return;
  body->activate();
  body->applyCentralImpulse(to_bullet(ahead * std::min(strength * tick_seconds, lag * body->getMass())));
}

void Bystanders::before_step() {
  place_barriers();
  riders_.clear();
  for (const auto [entity, pose, walker] : registry_.view<Pose, Walker>(entt::exclude<AttachedTo, RigidBody>).each()) {
    // It stops short of the feet, or it would hold down what it stands on.
    const double size = size_of(walker);
    const Vec3 half = Vec3(0.9 * Walker::radius, 0.9 * Walker::radius, 0.4 * Walker::height) * size;
    place(entity, {Shape::cylinder, {0, 0, Walker::height * size - half.z}, half}, collides::walker);
    ride_and_push(entity, pose, walker);
  }
  for (const auto [entity, pose, shape] : registry_.view<Pose, EntityShape>(entt::exclude<Walker>).each()) {
    if (shape.is_solid && !registry_.all_of<RigidBody>(root_of(registry_, entity)))
      place(entity, shape, collides::shape);
  }
  std::erase_if(fixtures_, [](const auto& entry) { return !std::exchange(entry.second->is_wanted, false); });
}

void Bystanders::after_step() {
  for (const auto& [entity, body, foothold] : riders_) {
    if (body->isActive()) registry_.get<Pose>(entity).move_to(from_bullet(body->getWorldTransform() * foothold));
  }
}

}  // namespace terrella
