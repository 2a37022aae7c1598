#include "physics/rigid_bodies.hpp"

#include "physics/bystanders.hpp"
#include "physics/fittings.hpp"
#include "physics/moving_body.hpp"
#include "sim/body.hpp"
#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {

// All that exists only while there are bodies.
class RigidBodies::Stage {
 public:
  Stage(WorldState& world, entt::registry& registry)
      : world_(world),
        registry_(registry),
        scene_(world.terrain()),
        bystanders_(scene_, registry, world.notes()),
        listening_(world.ground().listen([this](const Edit& edit, const EditSource&) { note_edit(edit); })) {}

  void step() {
    constexpr int ticks_per_look = 15;
    match_bodies();
    const bool liquids_moved =
        ++ticks_ % ticks_per_look == 0 &&
        std::exchange(liquids_, world_.liquids().store().hash()) != world_.liquids().store().hash();
    for (auto& [entity, body] : bodies_) {
      if (liquids_moved) body.notice_liquid();
      body.before_step(registry_);
    }
    match_hinges();
    match_wheels();
    bystanders_.before_step();
    scene_.step();
    for (auto& [entity, body] : bodies_) body.after_step(registry_);
    for (auto& [entity, hinge] : hinges_) registry_.get<RigidHinge>(entity).angle = hinge.angle();
    bystanders_.after_step();
  }

  // The hardest point of each manifold that touches. Two bodies may have several.
  std::vector<RigidContact> contacts() {
    constexpr double gap = 0.02;
    std::vector<RigidContact> found;
    btDispatcher& dispatcher = *scene_.world.getDispatcher();
    for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
      const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
      const btManifoldPoint* hardest = nullptr;
      double impulse = 0;
      for (int j = 0; j < manifold.getNumContacts(); ++j) {
        const btManifoldPoint& point = manifold.getContactPoint(j);
        impulse += point.getAppliedImpulse();
        if (point.getDistance() < gap &&
            (hardest == nullptr || point.getAppliedImpulse() > hardest->getAppliedImpulse()))
          hardest = &point;
      }
      if (hardest == nullptr) continue;
      RigidContact contact = {owner_of(*manifold.getBody0()), owner_of(*manifold.getBody1()),
                              from_bullet(hardest->getPositionWorldOnB()), from_bullet(hardest->m_normalWorldOnB),
                              impulse};
      if (manifold.getBody0()->isStaticObject()) {
        std::swap(contact.entity, contact.other);
        contact.normal = -contact.normal;
      }
      found.push_back(contact);
    }
    return found;
  }

 private:
  void note_edit(const Edit& edit) {
    for (const auto& [key, writes] : edit.chunks) {
      CellBox box;
      for (const CellWrite& write : writes) box.include(cell_local(write.index));
      if (box.empty()) continue;
      // A body on wheels is some way above the ground that holds it.
      const Sphere changed = world_.lattice().bounds(key, box);
      scene_.note_edit({changed.centre, changed.radius + world_.lattice().cell_size() + 2});
    }
  }

  void match_bodies() {
    const auto wanted = registry_.view<RigidBody, Pose>(entt::exclude<AttachedTo>);
    for (auto next = bodies_.begin(); next != bodies_.end();) {
      auto& [entity, body] = *next;
      if (wanted.contains(entity) &&
          body.is_made_from(wanted.get<RigidBody>(entity), registry_.all_of<InFlight>(entity))) {
        ++next;
        continue;
      }
      std::erase_if(hinges_, [&gone = body.bullet()](const auto& entry) { return entry.second.joins(gone); });
      wheels_.erase(entity);
      next = bodies_.erase(next);
    }
    for (const auto [entity, body, pose] : wanted.each())
      bodies_.try_emplace(entity, world_, scene_, entity, body, registry_.all_of<InFlight>(entity));
  }

  // One whose other is asleep, or gone, is fixed to the planet meanwhile.
  btRigidBody& other_of(entt::entity entity, const RigidHinge& hinge) {
    const auto found = bodies_.find(hinge.other);
    return found != bodies_.end() && hinge.other != entity ? found->second.bullet() : scene_.planet;
  }

  void match_hinges() {
    const auto wanted = registry_.view<RigidHinge>();
    for (const auto [entity, hinge] : wanted.each()) {
      if (hinge.other != entt::null && !registry_.valid(hinge.other)) registry_.remove<RigidHinge>(entity);
    }
    std::erase_if(hinges_, [&](const auto& entry) {
      const auto* hinge = registry_.try_get<RigidHinge>(entry.first);
      return hinge == nullptr || !entry.second.is_made_from(*hinge, other_of(entry.first, *hinge));
    });
    for (const auto [entity, hinge] : wanted.each()) {
      if (const auto found = bodies_.find(entity); found != bodies_.end())
        hinges_.try_emplace(entity, scene_, found->second.bullet(), other_of(entity, hinge), hinge)
            .first->second.before_step(hinge);
    }
  }

  void match_wheels() {
    const auto wanted = registry_.view<RigidWheels>();
    for (const entt::entity entity : std::exchange(driven_, {})) {
      if (!wanted.contains(entity)) continue;
      auto& wheels = wanted.get<RigidWheels>(entity);
      std::tie(wheels.throttle, wheels.steering, wheels.brakes) = std::tuple(0, 0, true);
    }
    for (const auto [driver, seat, input] : registry_.view<AttachedTo, Input>().each()) {
      const auto* may = registry_.try_get<Abilities>(driver);
      if (!seat.steers || !wanted.contains(seat.parent) || (may != nullptr && !may->move)) continue;
      auto& wheels = wanted.get<RigidWheels>(seat.parent);
      std::tie(wheels.throttle, wheels.steering, wheels.brakes) =
          std::tuple(std::clamp(input.forward, -1.0, 1.0), std::clamp(input.right, -1.0, 1.0), input.jump);
      driven_.push_back(seat.parent);
    }
    std::erase_if(wheels_, [&](const auto& entry) {
      return !wanted.contains(entry.first) || !entry.second.is_made_from(wanted.get<RigidWheels>(entry.first));
    });
    for (const auto [entity, wheels] : wanted.each()) {
      if (const auto found = bodies_.find(entity); found != bodies_.end())
        wheels_.try_emplace(entity, scene_, found->second.bullet(), wheels, gravity_on(world_.planet()))
            .first->second.before_step(wheels);
    }
  }

  WorldState& world_;
  entt::registry& registry_;
  PhysicsScene scene_;
  std::map<entt::entity, MovingBody> bodies_;
  std::map<entt::entity, Hinge> hinges_;
  std::map<entt::entity, Wheels> wheels_;
  Bystanders bystanders_;
  std::vector<entt::entity> driven_;
  std::uint64_t liquids_ = 0;
  std::uint64_t ticks_ = 0;
  std::shared_ptr<const GroundLayer::Listener> listening_;
};

RigidBodies::RigidBodies(WorldState& world, entt::registry& registry) : world_(world), registry_(registry) {}
RigidBodies::~RigidBodies() = default;

std::vector<RigidContact> RigidBodies::tick() {
  if (registry_.view<RigidBody>().empty()) {
    stage_.reset();
    touching_.clear();
    return {};
  }
  if (!stage_) stage_ = std::make_unique<Stage>(world_, registry_);
  stage_->step();
  std::vector<RigidContact> contacts = stage_->contacts();
  decltype(touching_) now;
  for (const RigidContact& contact : contacts) {
    now.emplace_back(contact.entity, contact.other);
    now.emplace_back(contact.other, contact.entity);
  }
  std::ranges::sort(now);
  std::erase_if(contacts, [this](const RigidContact& contact) { return touches(contact.entity, contact.other); });
  touching_ = std::move(now);
  const auto pair_of = [](const RigidContact& contact) {
    return std::pair(std::min(contact.entity, contact.other), std::max(contact.entity, contact.other));
  };
  std::ranges::sort(contacts, {},
                    [&](const RigidContact& contact) { return std::pair(pair_of(contact), -contact.impulse); });
  contacts.erase(std::ranges::unique(contacts, {}, pair_of).begin(), contacts.end());
  return contacts;
}

bool RigidBodies::touches_anything(entt::entity entity) const {
  return std::ranges::binary_search(touching_, entity, {}, [](const auto& pair) { return pair.first; });
}

}  // namespace terrella
