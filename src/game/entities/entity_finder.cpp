#include "game/entities/entity_finder.hpp"

#include "physics/part_shapes.hpp"
#include "sim/attachments.hpp"
#include "sim/walker.hpp"

namespace terrella {
namespace {

constexpr int searches_before_indexing = 4;
// In metres: how far an indexed entity's shape reaches from its Pose, and how far it may have moved.
constexpr double widest_indexed = 3;
constexpr double index_slack = 2;

double extent_of(const entt::registry& registry, entt::entity entity) {
  if (const auto* rigid = registry.try_get<RigidBody>(entity)) return reach_of(*rigid);
  const auto [shape, walker, body] = registry.try_get<EntityShape, Walker, Body>(entity);
  return shape != nullptr    ? glm::length(shape->centre) + glm::length(shape->size)
         : walker != nullptr ? (Walker::height + Walker::radius) * size_of(*walker)
         : body != nullptr   ? body->radius
                             : 0;
}

}  // namespace

EntityFinder::EntityFinder(entt::registry& registry)
    : registry_(registry),
      shapes_(registry.storage<EntityShape>()),
      bodies_(registry.storage<RigidBody>()),
      on_added_(registry.on_construct<Pose>().connect<&EntityFinder::note_added>(*this)) {}

void EntityFinder::note_added(entt::registry& /*registry*/, entt::entity entity) {
  if (searches_ > searches_before_indexing) unindexed_.push_back(entity);
}

void EntityFinder::expect_searches(bool within_system) {
  may_index_ = within_system;
  searches_ = 0;
}

void EntityFinder::for_each_near(const Sphere& sphere, bool only_shapes,
                                 const std::function<void(entt::entity, const Pose&)>& visit) {
  const auto poses = registry_.view<const Pose>();
  const auto try_one = [&](entt::entity entity) {
    if (poses.contains(entity) && (!only_shapes || shapes_.contains(entity) || bodies_.contains(entity)))
      visit(entity, poses.get<const Pose>(entity));
  };
  constexpr std::size_t few = 16;
  const bool has_few = only_shapes && shapes_.size() + bodies_.size() <= few;
  if (has_few || !may_index_ || ++searches_ <= searches_before_indexing) {
    const entt::sparse_set& all = only_shapes ? static_cast<const entt::sparse_set&>(shapes_) : *poses.handle();
    for (const entt::entity entity : all) try_one(entity);
    for (const entt::entity entity : bodies_) {
      if (only_shapes && !shapes_.contains(entity)) try_one(entity);
    }
    return;
  }
  if (searches_ == searches_before_indexing + 1) {
    grid_.clear();
    unindexed_.clear();
    for (const auto [entity, pose] : poses.each())
      extent_of(registry_, entity) > widest_indexed ? unindexed_.push_back(entity) : grid_.add(pose.position, entity);
  }
  grid_.for_each_near({sphere.centre, sphere.radius + widest_indexed + index_slack}, try_one);
  for (const entt::entity entity : unindexed_) try_one(entity);
}

std::vector<entt::entity> EntityFinder::within(const Sphere& sphere) {
  std::vector<std::pair<double, entt::entity>> found;
  for_each_near(sphere, false, [&](entt::entity entity, const Pose& pose) {
    if (const double beyond = sphere.distance_to(pose.position); beyond <= 0) found.emplace_back(beyond, entity);
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::vector<entt::entity> entities(found.size());
  std::ranges::transform(found, entities.begin(), [](const auto& entry) { return entry.second; });
  return entities;
}

std::vector<PlacedShape> EntityFinder::shapes_of(entt::entity entity, const Capsule& near, bool only_shapes) const {
  const auto [rigid, shape, walker, body] =
      std::as_const(registry_).try_get<RigidBody, EntityShape, Walker, Body>(entity);
  if (rigid != nullptr) {
    std::vector<PlacedShape> parts;
    add_shapes(*rigid, axes_of(registry_, entity), near, parts);
    return parts;
  }
  if (shape != nullptr) return {PlacedShape(*shape, axes_of(registry_, entity))};
  if (only_shapes || (walker == nullptr && body == nullptr)) return {};
  const Vec3 half = walker != nullptr ? Vec3(Walker::radius, Walker::radius, Walker::height / 2) * size_of(*walker)
                                      : Vec3(body->radius);
  return {
      PlacedShape({walker != nullptr ? Shape::cylinder : Shape::sphere, {0, 0, walker != nullptr ? half.z : 0}, half},
                  axes_of(registry_, entity))};
}

std::optional<AimHit> EntityFinder::hit_by(const Ray& ray, double max_distance, entt::entity ignored,
                                           bool only_shapes) {
  std::optional<AimHit> first;
  const entt::entity ridden = registry_.valid(ignored) ? root_of(registry_, ignored) : entt::null;
  const Capsule path = {ray.origin, ray.direction * max_distance};
  for_each_near(path.bounds(), only_shapes, [&](entt::entity entity, const Pose& pose) {
    const double extent = extent_of(registry_, entity);
    if (entity == ignored || entity == ridden || path.squared_distance_from_axis(pose.position) > extent * extent ||
        root_of(registry_, entity) == ignored)
      return;
    for (const PlacedShape& shape : shapes_of(entity, path, only_shapes)) {
      if (const auto hit = shape.hit_by(ray, first ? first->distance : max_distance))
        first = AimHit{{hit->distance, hit->position, hit->normal}, entity};
    }
  });
  return first;
}

std::vector<PlacedShape> EntityFinder::solids_within(const Sphere& sphere, entt::entity ignored) {
  std::vector<PlacedShape> solids;
  if (!has_shapes()) return solids;
  for_each_near(sphere, true, [&](entt::entity entity, const Pose& pose) {
    if ((bodies_.contains(entity) || shapes_.get(entity).is_solid) &&
        sphere.distance_to(pose.position) <= extent_of(registry_, entity) && entity != ignored &&
        root_of(registry_, entity) != ignored)
      std::ranges::move(shapes_of(entity, {sphere.centre, {}, sphere.radius}, true), std::back_inserter(solids));
  });
  // A server and its clients must meet them in the same order.
  std::ranges::sort(solids, {}, [](const PlacedShape& solid) {
    return std::tie(solid.axes.origin.x, solid.axes.origin.y, solid.axes.origin.z);
  });
  return solids;
}

std::vector<Triangle> EntityFinder::obstacles_for(entt::entity entity, const Capsule& capsule, double reach) {
  std::vector<Triangle> triangles;
  const Sphere bounds = capsule.bounds();
  for (const PlacedShape& solid : solids_within({bounds.centre, bounds.radius + reach}, entity)) {
    const auto holds = [&](double along) {
      return solid.holds(capsule.base + capsule.axis * along, capsule.radius / 4);
    };
    if (!holds(0) && !holds(0.5) && !holds(1)) solid.add_triangles(triangles);
  }
  return triangles;
}

}  // namespace terrella
