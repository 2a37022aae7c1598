#include "physics/ground_contacts.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <absl/container/inlined_vector.h>

#include <bit>

namespace terrella {
namespace {

// To Bullet, a convex shape is all that lies within its margin of the hull of these.
std::vector<btVector3> corners_of(const btConvexShape& shape) {
  if (shape.getShapeType() == CONVEX_HULL_SHAPE_PROXYTYPE) {
    const auto& hull = static_cast<const btConvexHullShape&>(shape);
    return {hull.getUnscaledPoints(), hull.getUnscaledPoints() + hull.getNumPoints()};
  }
  if (shape.getShapeType() == CAPSULE_SHAPE_PROXYTYPE) {
    const double half = static_cast<const btCapsuleShape&>(shape).getHalfHeight();
    return {{0, 0, -half}, {0, 0, half}};
  }
  if (shape.getShapeType() != BOX_SHAPE_PROXYTYPE) return {btVector3(0, 0, 0)};
  std::vector<btVector3> corners(8, static_cast<const btBoxShape&>(shape).getHalfExtentsWithoutMargin());
  for (std::size_t i = 0; i < 8; ++i) corners[i] *= to_bullet(Vec3(corner_of(int(i))) * 2.0 - 1.0);
  return corners;
}

// A facet as one body meets it, measured from a point nearby.
struct NearFacet {
  NearFacet(const GroundSurface::Facet& facet, const Vec3& origin, float least_bend)
      : low(facet.low - origin),
        high(facet.high - origin),
        normal(facet.normal),
        level(float(glm::dot(facet.normal, facet.corners[0] - origin))) {
    for (int i = 0; i < 3; ++i) {
      const Vec3& from = facet.corners[std::size_t(i)];
      const Vec3 inward = glm::cross(facet.normal, up_at(facet.corners[std::size_t(i + 1) % 3] - from));
      for (int axis = 0; axis < 3; ++axis) to_edges[axis][i] = float(inward[axis]);
      edges[i] = float(glm::dot(inward, from - origin));
      gives[i] = float(facet.bends[i] < least_bend);
    }
  }

  float height_of(const glm::vec3& point) const { return glm::dot(normal, point) - level; }
  // Whether a point is straight over or under it, or within `slack` of an edge that is no ridge.
  bool is_across(const glm::vec3& point, float slack) const {
    const glm::vec3 inside = to_edges * point - edges + gives * slack;
    if (std::min({inside.x, inside.y, inside.z}) < 0) return false;
    // Slack would reach a long way past a sharp corner.
    const glm::vec3 foot = point - normal * height_of(point);
    return glm::distance(foot, glm::clamp(foot, low, high)) <= slack;
  }

  glm::vec3 low;
  glm::vec3 high;
  glm::vec3 normal;
  float level;
  glm::mat3 to_edges{};
  glm::vec3 edges{};
  glm::vec3 gives{};
};

struct NearRidge {
  NearRidge(const GroundSurface::Ridge& whole, const Vec3& origin)
      : low(glm::min(whole.from, whole.to) - origin),
        high(glm::max(whole.from, whole.to) - origin),
        up(up_at(whole.normals[0] + whole.normals[1])),
        level(glm::dot(up, glm::vec3(whole.from - origin))),
        ridge(whole) {}

  glm::vec3 low;
  glm::vec3 high;
  glm::vec3 up;
  float level;
  GroundSurface::Ridge ridge;
};

// Some points, laid out so that the heights of four are found at once.
class Corners {
 public:
  void set(std::span<const btVector3> own, const btTransform& placed, const Vec3& origin) {
    points.resize(own.size());
    fours_.resize((own.size() + 3) / 4);
    std::ranges::transform(own, points.begin(),
                           [&](const btVector3& point) { return from_bullet(placed * point) - origin; });
    low = high = points.front();
    for (std::size_t i = 0; i < 4 * fours_.size(); ++i) {
      const glm::vec3& point = points[std::min(i, points.size() - 1)];
      Four& four = fours_[i / 4];
      four.x[i % 4] = point.x;
      four.y[i % 4] = point.y;
      four.z[i % 4] = point.z;
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }

  // A bit for each whose height along a direction is less than a limit.
  std::uint64_t below(const glm::vec3& up, float limit) const {
    std::uint64_t found = 0;
    for (int first = 0; const auto& [x, y, z] : fours_) {
      const auto bits = (x * up.x + y * up.y + z * up.z < limit) & Lanes{1, 2, 4, 8};
      found |= std::uint64_t(bits[0] | bits[1] | bits[2] | bits[3]) << std::exchange(first, first + 4);
    }
    return found & ~std::uint64_t(0) >> (64 - points.size());
  }

  absl::InlinedVector<glm::vec3, 16> points;
  glm::vec3 low{};
  glm::vec3 high{};

 private:
  using Floats [[gnu::vector_size(16)]] = float;
  using Lanes [[gnu::vector_size(16)]] = int;
  struct Four {
    Floats x, y, z;
  };

  absl::InlinedVector<Four, 4> fours_;
};

bool segment_meets_box(const Vec3& from, const Vec3& to, const Vec3& low, const Vec3& high) {
  double first = 0;
  double last = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = 1 / (to[axis] - from[axis] + 1e-30);
    const auto [enters, leaves] = std::minmax({(low[axis] - from[axis]) * step, (high[axis] - from[axis]) * step});
    first = std::max(first, enters);
    last = std::min(last, leaves);
  }
  return first <= last;
}

class GroundContacts final : public btCollisionAlgorithm {
 public:
  GroundContacts(const btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper& body,
                 const btCollisionObjectWrapper& ground)
      : btCollisionAlgorithm(info),
        shape_(static_cast<const btConvexShape&>(*body.getCollisionShape())),
        ground_(static_cast<const GroundShape&>(*ground.getCollisionShape())),
        manifold_(*m_dispatcher->getNewManifold(body.getCollisionObject(), ground.getCollisionObject())),
        own_corners_(corners_of(shape_)),
        radius_(float(shape_.getMargin())),
        gap_(float(std::min(manifold_.getContactBreakingThreshold(), 0.05))) {
    shape_.getAabb(btTransform::getIdentity(), own_low_, own_high_);
    // Over gentler ridges, its corners alone keep it from sinking by more than a centimetre or two.
    const double length = (own_high_ - own_low_)[(own_high_ - own_low_).maxAxis()];
    least_bend_ = float(std::clamp(0.14 / (length * std::max(length, 2.0)), 0.003, 0.1));
  }
  GroundContacts(const GroundContacts&) = delete;
  GroundContacts& operator=(const GroundContacts&) = delete;
  ~GroundContacts() override { m_dispatcher->releaseManifold(&manifold_); }

  void processCollision(const btCollisionObjectWrapper* first, const btCollisionObjectWrapper* second,
                        const btDispatcherInfo& /*info*/, btManifoldResult* result) override {
    const btTransform& placed = (first->getCollisionShape() == &ground_ ? second : first)->getWorldTransform();
    Corners corners;
    corners.set(own_corners_, placed, origin_);
    if (glm::any(glm::greaterThan(glm::max(-corners.low, corners.high), covered_))) {
      corners.set(own_corners_, placed, from_bullet(placed.getOrigin()));
      gather(from_bullet(placed.getOrigin()), corners);
      corners.set(own_corners_, placed, origin_);
    }
    result->setPersistentManifold(&manifold_);
    meet_facets(corners, *result);
    for (const NearRidge& near : ridges_) {
      if (may_meet(corners, near.low, near.high) && corners.below(near.up, near.level + radius_ + gap_) != 0)
        meet_ridge(near.ridge, placed, *result);
    }
    result->refreshContactPoints();
  }

  btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                 const btDispatcherInfo& /*info*/, btManifoldResult* /*result*/) override {
    return 1;
  }
  void getAllContactManifolds(btManifoldArray& manifolds) override { manifolds.push_back(&manifold_); }

 private:
  // `corners` are measured from `from`.
  void gather(const Vec3& from, const Corners& corners) {
    constexpr float padding = 0.3F;
    origin_ = from + Vec3(corners.low + corners.high) / 2.0;
    covered_ = (corners.high - corners.low) / 2.0F + padding;
    const Vec3 reach(covered_ + radius_ + gap_);
    GroundSurface near;
    ground_.collect(origin_ - reach, origin_ + reach, near);
    facets_.clear();
    for (const GroundSurface::Facet& facet : near.facets) facets_.emplace_back(facet, origin_, least_bend_);
    ridges_.clear();
    for (const GroundSurface::Ridge& ridge : near.ridges) {
      if (ridge.bend >= least_bend_) ridges_.emplace_back(ridge, origin_);
    }
  }

  bool may_meet(const Corners& corners, const glm::vec3& low, const glm::vec3& high) const {
    const glm::vec3 apart = glm::max(low - corners.high, corners.low - high);
    return std::max({apart.x, apart.y, apart.z}) < radius_ + gap_;
  }

  void meet_facets(const Corners& corners, btManifoldResult& result) const {
    // How far past a facet the whole body may be, and still be brought back.
    constexpr float deepest = 0.3F;
    const auto is_beside = [this](const NearFacet& facet, const glm::vec3& corner) {
      return facet.is_across(corner, 0.01F + least_bend_ * radius_ + std::max(-facet.height_of(corner), 0.0F));
    };
    for (const NearFacet& facet : facets_) {
      if (!may_meet(corners, facet.low, facet.high)) continue;
      for (std::uint64_t low = corners.below(facet.normal, facet.level + radius_ + gap_); low != 0; low &= low - 1) {
        const glm::vec3& corner = corners.points[std::size_t(std::countr_zero(low))];
        if (!is_beside(facet, corner)) continue;
        const float height = facet.height_of(corner);
        // A corner that is behind one side of a step or a wall may be much nearer to another.
        const auto is_nearer = [&](const NearFacet& other) {
          return std::abs(other.height_of(corner)) < -height - 0.05F && is_beside(other, corner);
        };
        if (height < -0.05F && (corners.below(-facet.normal, radius_ + deepest - facet.level) == 0 ||
                                std::ranges::any_of(facets_, is_nearer)))
          continue;
        result.addContactPoint(to_bullet(Vec3(facet.normal)).normalized(),
                               to_bullet(origin_ + Vec3(corner - facet.normal * height)), height - radius_);
      }
    }
  }

  void meet_ridge(const GroundSurface::Ridge& ridge, const btTransform& placed, btManifoldResult& result) const {
    const auto& [left, right] = ridge.normals;
    const btVector3 from = placed.invXform(to_bullet(ridge.from));
    const btVector3 to = placed.invXform(to_bullet(ridge.to));
    if (!segment_meets_box(from_bullet(from), from_bullet(to), from_bullet(own_low_) - double(gap_),
                           from_bullet(own_high_) + double(gap_)))
      return;
    btTriangleShape segment(from, to, to);
    segment.setMargin(0);
    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver depths;
    btGjkPairDetector::ClosestPointInput input;
    input.m_transformA = input.m_transformB = btTransform::getIdentity();
    btPointCollector nearest;
    btGjkPairDetector(&shape_, &segment, &simplex, &depths).getClosestPoints(input, nearest, nullptr);
    if (!nearest.m_hasResult || nearest.m_distance > gap_) return;
    const Vec3 normal = from_bullet(placed.getBasis() * nearest.m_normalOnBInWorld);
    const Vec3 along = up_at(ridge.to - ridge.from);
    // What leans over a facet is that facet's to hold. A ridge's end may be only where the next begins.
    const bool leans =
        glm::dot(normal, glm::cross(left, along)) > 0.1 || glm::dot(normal, glm::cross(along, right)) > 0.1;
    if (leans || glm::dot(normal, left + right) < 0 ||
        (std::abs(glm::dot(normal, along)) > 0.2 && nearest.m_distance > 0))
      return;
    result.addContactPoint(to_bullet(normal), placed * nearest.m_pointInWorld, nearest.m_distance);
  }

  const btConvexShape& shape_;
  const GroundShape& ground_;
  btPersistentManifold& manifold_;
  std::vector<btVector3> own_corners_;
  btVector3 own_low_;
  btVector3 own_high_;
  float radius_;
  float gap_;  // Within which there is a contact.
  float least_bend_ = 0;
  // The surface that it can meet while its corners are within `covered_` of the origin.
  Vec3 origin_{};
  glm::vec3 covered_{-1};
  std::vector<NearFacet> facets_;
  std::vector<NearRidge> ridges_;
};

class Configuration final : public btDefaultCollisionConfiguration {
 public:
  Configuration() : btDefaultCollisionConfiguration(with_room_for_ours()) {}

  btCollisionAlgorithmCreateFunc* getCollisionAlgorithmCreateFunc(int first, int second) override {
    const bool is_ours =
        btBroadphaseProxy::isConvex(std::min(first, second)) && std::max(first, second) == FAST_CONCAVE_MESH_PROXYTYPE;
    return is_ours ? &maker_ : btDefaultCollisionConfiguration::getCollisionAlgorithmCreateFunc(first, second);
  }

 private:
  struct Maker : btCollisionAlgorithmCreateFunc {
    btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                   const btCollisionObjectWrapper* first,
                                                   const btCollisionObjectWrapper* second) override {
      if (!first->getCollisionShape()->isConvex()) std::swap(first, second);
      return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(GroundContacts)))
          GroundContacts(info, *first, *second);
    }
  };

  static btDefaultCollisionConstructionInfo with_room_for_ours() {
    btDefaultCollisionConstructionInfo info;
    info.m_customCollisionAlgorithmMaxElementSize = sizeof(GroundContacts);
    return info;
  }

  Maker maker_;
};

}  // namespace

std::unique_ptr<btCollisionConfiguration> make_collision_configuration() { return std::make_unique<Configuration>(); }

}  // namespace terrella
