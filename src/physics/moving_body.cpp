#include "physics/moving_body.hpp"

#include "base/text.hpp"
#include "sim/attachments.hpp"
#include "sim/body.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

constexpr double fastest_body = 60;
constexpr double water_density = 1000;

btRigidBody::btRigidBodyConstructionInfo construction_of(const RigidBody& body, const PartsShape& shape) {
  require_range("a rigid body's mass", body.mass, 1e-3, 1e15);
  require_range("a rigid body's friction", body.friction, 0, 100);
  require_range("a rigid body's bounce", body.bounce, 0, 1);
  btVector3 inertia;
  shape.get()->calculateLocalInertia(body.mass, inertia);
  btRigidBody::btRigidBodyConstructionInfo info(body.mass, nullptr, shape.get(), inertia);
  info.m_friction = body.friction;
  info.m_restitution = body.bounce;
  info.m_angularDamping = 0.15;
  info.m_linearSleepingThreshold = info.m_angularSleepingThreshold = 0.15;
  return info;
}

btVector3 checked_vector(const char* what, const Vec3& vector, double most) {
  require_range(what, glm::length(vector), 0, most);
  return to_bullet(vector);
}

}  // namespace

MovingBody::MovingBody(WorldState& world, PhysicsScene& scene, entt::entity entity, const RigidBody& body,
                       bool is_piece)
    : world_(world),
      scene_(scene),
      entity_(entity),
      made_from_(body),
      is_piece_(is_piece),
      shape_(body.parts, world.lattice().cell_size()),
      body_(construction_of(body, shape_)),
      ticks_awake_(entt::to_entity(entity)) {
  set_owner(body_, entity);
}

MovingBody::~MovingBody() {
  if (!body_.isInWorld()) return;
  btVector3 low;
  btVector3 high;
  body_.getAabb(low, high);
  scene_.world.removeRigidBody(&body_);
  scene_.wake_within(low, high);
}

void MovingBody::take_changes(entt::registry& registry) {
  const std::pair placed(registry.get<Pose>(entity_), registry.get_or_emplace<PoseRotation>(entity_));
  if (placed != placed_) {
    checked_vector("a rigid body's distance from the centre", placed.first.position, 1e9);
    require_range("the length of a rigid body's turn", glm::length(placed.second.turn), 1e-6, 1e6);
    Pose level = placed.first;
    level.move_to(level.position);
    body_.setCenterOfMassTransform(to_bullet(EntityAxes::of(level, placed.second)));
    using namespace collides;
    if (!body_.isInWorld())
      scene_.world.addRigidBody(&body_, is_piece_ ? piece : body,
                                ground | body | piece | (is_piece_ ? barrier : walker | shape));
    scene_.world.updateSingleAabb(&body_);
    body_.activate();
    placed_ = placed;
  }
  auto& motion = registry.get_or_emplace<RigidMotion>(entity_);
  if (motion.velocity == moved_.velocity && motion.spin == moved_.spin && motion.force == Vec3(0) &&
      motion.torque == Vec3(0))
    return;
  body_.setLinearVelocity(checked_vector("a rigid body's speed", motion.velocity, 1e6));
  body_.setAngularVelocity(checked_vector("a rigid body's spin", motion.spin, 1e6));
  body_.applyCentralForce(checked_vector("the force on a rigid body", std::exchange(motion.force, {}), 1e20));
  body_.applyTorque(checked_vector("the torque on a rigid body", std::exchange(motion.torque, {}), 1e20));
  body_.activate();
}

void MovingBody::before_step(entt::registry& registry) {
  take_changes(registry);
  core_before_ = core();
  // One that another wakes within the step needs its gravity too.
  const Vec3 position = from_bullet(body_.getWorldTransform().getOrigin());
  // Round the planet's centre it weakens, and drags, so that what falls there comes to rest.
  const double outside = std::min(glm::length(position) / (glm::length(shape_.half) + 8), 1.0);
  body_.setGravity(to_bullet(up_at(position) * (-gravity_on(world_.planet()) * outside)));
  if (!body_.isActive()) return;
  const double speed = body_.getLinearVelocity().length();
  body_.setLinearVelocity(body_.getLinearVelocity() * (speed > fastest_body ? fastest_body / speed
                                                       : outside < 1        ? 0.95
                                                                            : 1));
  resist_rolling();
  const LiquidSample liquid = liquid_around();
  depth_ = liquid.depth;
  if (liquid.kind != LiquidKind::none) float_in(liquid);
}

// Or a ball would roll for ever. Bullet's own rolling friction is capped at a torque that only a toy would feel.
void MovingBody::resist_rolling() {
  // At its rim, in metres a second, and a second squared.
  constexpr double slow = 2;
  constexpr double braking = 1.5;
  const RigidPart::Form form = made_from_.parts.front().form;
  const double speed = body_.getAngularVelocity().length() * shape_.thickness;
  if ((form == RigidPart::Form::sphere || form == RigidPart::Form::capsule) && speed > 0 && speed < slow)
    body_.setAngularVelocity(body_.getAngularVelocity() * std::max(1 - braking * tick_seconds / speed, 0.0));
}

LiquidSample MovingBody::liquid_around() const {
  const btTransform& placed = body_.getWorldTransform();
  const Vec3 middle = from_bullet(placed * to_bullet(shape_.middle));
  const Vec3 up = up_at(middle);
  const double height = glm::dot(glm::abs(from_bullet(to_bullet(up) * placed.getBasis())), shape_.half);
  // The lowest corner of its bounds may be in the ground.
  for (const double below : {0.9 * height, 0.4 * height, 0.0}) {
    LiquidSample liquid = world_.liquids().at(middle - up * below);
    liquid.depth -= below;
    if (liquid.kind != LiquidKind::none) return liquid;
  }
  return {};
}

// Each eighth of its bounds is lifted by itself, which keeps a raft level.
void MovingBody::float_in(const LiquidSample& liquid) {
  const EntityAxes axes = from_bullet(body_.getWorldTransform());
  const Vec3 up = up_at(axes.origin);
  const double height =
      glm::dot(glm::abs(from_bullet(to_bullet(up) * body_.getWorldTransform().getBasis())), shape_.half);
  // Terrain always sinks, or it would set in mid-water.
  const double lightness = std::min(water_density * shape_.volume / made_from_.mass, is_piece_ ? 0.5 : 20.0);
  double submerged = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 offset = axes.direction((Vec3(corner_of(corner)) - 0.5) * shape_.half);
    const double share = std::clamp(0.5 + (liquid.depth - glm::dot(offset, up)) / height, 0.0, 1.0) / 8;
    body_.applyForce(to_bullet(up * (share * lightness * made_from_.mass * gravity_on(world_.planet()))),
                     to_bullet(offset + axes.direction(shape_.middle)));
    submerged += share;
  }
  const double viscosity = world_.nature()[liquid.kind].viscosity;
  const double drag = std::min(3 * submerged * lightness * std::sqrt(viscosity) * tick_seconds, 0.5);
  body_.setLinearVelocity(body_.getLinearVelocity().lerp(to_bullet(liquid.current), drag));
  body_.setAngularVelocity(body_.getAngularVelocity() * (1 - drag));
}

void MovingBody::notice_liquid() {
  if (body_.isActive()) return;
  const LiquidSample liquid = liquid_around();
  if (std::abs(liquid.depth - depth_) > 0.03 || liquid.current != Vec3(0)) body_.activate();
}

// The ground is only a skin of triangles, which a fast body would pass through, and an edit may close over one.
void MovingBody::stay_out_of_ground() {
  constexpr unsigned ticks_per_look = 16;
  const Vec3 motion = core() - core_before_;
  const double distance = glm::length(motion);
  if (distance > shape_.thickness / 2) {
    const Ray ray = {core_before_, motion / distance};
    if (const std::optional<RayHit> hit = cast_ray(world_.terrain(), ray, distance + shape_.thickness / 2))
      body_.translate(to_bullet(ray.direction * (std::max(hit->distance - 0.8 * shape_.thickness, 0.0) - distance)));
  }
  if (++ticks_awake_ % ticks_per_look != 0 || is_piece_ || !is_inside(world_.terrain(), core())) return;
  const Vec3 step = up_at(core()) * (world_.lattice().cell_size() / 2);
  for (int steps = 0; steps < 64 && is_inside(world_.terrain(), core()); ++steps) body_.translate(to_bullet(step));
  body_.translate(to_bullet(up_at(core()) * shape_.thickness));
  body_.setLinearVelocity({0, 0, 0});
  body_.activate();
}

void MovingBody::after_step(entt::registry& registry) {
  const bool is_asleep = !body_.isActive();
  if (is_asleep && moved_.is_asleep) return;
  if (!is_asleep) stay_out_of_ground();
  set_axes(registry, entity_, from_bullet(body_.getWorldTransform()));
  placed_ = {registry.get<Pose>(entity_), registry.get<PoseRotation>(entity_)};
  moved_ = {.is_asleep = true};
  if (!is_asleep) moved_ = {from_bullet(body_.getLinearVelocity()), from_bullet(body_.getAngularVelocity())};
  registry.get<RigidMotion>(entity_) = moved_;
}

}  // namespace terrella
