#include "physics/bullet_forms.hpp"

#include <LinearMath/btConvexHullComputer.h>

#include <glm/gtc/quaternion.hpp>

#include "base/text.hpp"
#include "physics/part_shapes.hpp"

namespace terrella {
namespace {

constexpr double furthest_part = 200;
constexpr std::size_t most_hull_points = 64;

void validate(const RigidPart& part, double furthest) {
  require_range("the distance of a rigid body's part", glm::length(part.centre), 0, furthest);
  require_range("the length of a part's turn", glm::length(part.turn), 1e-6, 1e6);
  require_range("the form of a rigid body's part", double(part.form), 0, double(RigidPart::Form::hull));
  for (int axis = 0; axis < 3; ++axis)
    require_range("the size of a rigid body's part", part.size[axis], 0.01, furthest);
  if (part.form != RigidPart::Form::hull) return;
  require_range("the number of a hull's points", double(part.points.size()), 1, most_hull_points);
  for (const glm::vec3& point : part.points)
    require_range("the distance of a hull's point", glm::length(point), 0, furthest);
}

std::unique_ptr<btCollisionShape> shape_of(const RigidPart& part) {
  if (part.form == RigidPart::Form::box) return std::make_unique<btBoxShape>(to_bullet(part.size));
  if (part.form == RigidPart::Form::sphere) return std::make_unique<btSphereShape>(part.size.x);
  if (part.form == RigidPart::Form::capsule)
    return std::make_unique<btCapsuleShapeZ>(part.size.x, 2 * std::max(part.size.z - part.size.x, 0.0));
  auto hull = std::make_unique<btConvexHullShape>();
  hull->setMargin(0.02);
  for (const glm::vec3& point : part.points) hull->addPoint(to_bullet(Vec3(point)));
  return hull;
}

EntityAxes axes_of_part(const RigidPart& part, EntityAxes owners) {
  owners.origin = owners.point(part.centre);
  return owners.turned({part.turn});
}

// The middle of its bounds, and how far they reach from there.
std::pair<Vec3, Vec3> bounds_of(const btCollisionShape& shape) {
  btVector3 low;
  btVector3 high;
  shape.getAabb(btTransform::getIdentity(), low, high);
  return {from_bullet(low + high) / 2.0, from_bullet(high - low) / 2.0};
}

std::vector<std::array<Vec3, 3>> faces_of(const RigidPart& hull, const EntityAxes& axes) {
  btConvexHullComputer wrap;
  wrap.compute(&hull.points.front().x, sizeof(glm::vec3), int(hull.points.size()), 0, 0);
  const auto corner = [&](int index) { return axes.point(from_bullet(wrap.vertices[index])); };
  std::vector<std::array<Vec3, 3>> faces;
  for (int i = 0; i < wrap.faces.size(); ++i) {
    const btConvexHullComputer::Edge& first = wrap.edges[wrap.faces[i]];
    for (const auto* edge = first.getNextEdgeOfFace(); edge->getTargetVertex() != first.getSourceVertex();
         edge = edge->getNextEdgeOfFace())
      faces.push_back(
          {corner(first.getSourceVertex()), corner(edge->getSourceVertex()), corner(edge->getTargetVertex())});
  }
  return faces;
}

double reach_of(const RigidPart& part) {
  double reach =
      part.form == RigidPart::Form::hull
          ? 0
          : glm::length(Vec3(part.size.x, std::max(part.size.x, part.size.y), std::max(part.size.x, part.size.z)));
  for (const glm::vec3& point : part.points) reach = std::max<double>(reach, glm::length(point));
  return reach;
}

}  // namespace

btTransform to_bullet(const EntityAxes& axes) {
  return btTransform(btMatrix3x3(to_bullet(axes.right), to_bullet(axes.forward), to_bullet(axes.up)).transpose(),
                     to_bullet(axes.origin));
}

EntityAxes from_bullet(const btTransform& transform) {
  const btMatrix3x3& basis = transform.getBasis();
  return {from_bullet(transform.getOrigin()), from_bullet(basis.getColumn(0)), from_bullet(basis.getColumn(1)),
          from_bullet(basis.getColumn(2))};
}

PartsShape::PartsShape(std::span<const RigidPart> parts, double cell_size) {
  require_range("the number of a rigid body's parts", double(parts.size()), 1, 32);
  auto compound = std::make_unique<btCompoundShape>();
  std::size_t points = 0;
  for (const RigidPart& part : parts) {
    validate(part, furthest_part * std::max(cell_size, 1.0));
    // More could not be replicated.
    require_range("the number of a rigid body's points", double(points += part.points.size()), 0, 768);
    const EntityAxes axes = axes_of_part(part, {});
    compound->addChildShape(to_bullet(axes), parts_.emplace_back(shape_of(part)).get());
    const auto [centre, size] = bounds_of(*parts_.back());
    // Of its bounds, by form.
    constexpr std::array shares = {1.0, std::numbers::pi / 6, 0.65, 0.6};
    volume += 8 * size.x * size.y * size.z * shares[std::size_t(part.form)];
    if (parts_.size() > 1) continue;
    core = axes.point(centre);
    thickness = std::min({size.x, size.y, size.z}) * (part.form == RigidPart::Form::hull ? 0.5 : 1);
  }
  if (parts.size() > 1 || parts[0].centre != Vec3(0) || parts[0].turn != RigidPart().turn)
    compound_ = std::move(compound);
  std::tie(middle, half) = bounds_of(*get());
}

double reach_of(const RigidBody& body) {
  double reach = 0;
  for (const RigidPart& part : body.parts) reach = std::max(reach, glm::length(part.centre) + reach_of(part));
  return reach;
}

void add_shapes(const RigidBody& body, const EntityAxes& owners, const Capsule& near,
                std::vector<PlacedShape>& shapes) {
  for (const RigidPart& part : body.parts) {
    const EntityAxes axes = axes_of_part(part, owners);
    const double reach = reach_of(part);
    if (!(reach <= 2 * furthest_part && std::sqrt(near.squared_distance_from_axis(axes.origin)) <= near.radius + reach))
      continue;
    const double radius = part.size.x;
    if (part.form == RigidPart::Form::box) {
      shapes.emplace_back(EntityShape{.size = part.size}, axes);
    } else if (part.form == RigidPart::Form::sphere) {
      shapes.emplace_back(EntityShape{Shape::sphere, {}, Vec3(radius)}, axes);
    } else if (part.form == RigidPart::Form::capsule) {
      const double shaft = std::max(part.size.z - radius, 0.0);
      shapes.emplace_back(EntityShape{Shape::cylinder, {}, {radius, radius, shaft}}, axes);
      for (const double end : {-shaft, shaft})
        shapes.emplace_back(EntityShape{Shape::sphere, {0, 0, end}, Vec3(radius)}, axes);
    } else if (part.points.size() >= 4 && part.points.size() <= most_hull_points) {
      shapes.emplace_back(EntityShape{.size = Vec3(reach)}, axes).faces = faces_of(part, axes);
      if (shapes.back().faces.size() < 4) shapes.pop_back();
    }
  }
}

}  // namespace terrella
