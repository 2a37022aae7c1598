#include "sim/capsule.hpp"

#include <algorithm>

namespace terrella {
namespace {

// Long sweeps go in pieces of this many metres, so that each looks at few cells.
constexpr double piece_length = 1.5;

std::unique_ptr<NearSurface>& last_surface() {
  thread_local std::unique_ptr<NearSurface> surface;
  return surface;
}

// Holds a capsule all through a motion.
Capsule swept(const Capsule& capsule, const Vec3& motion, double margin) {
  const double share = glm::dot(motion, capsule.axis) / std::max(glm::dot(capsule.axis, capsule.axis), 1e-30);
  const Vec3 aside = motion - capsule.axis * share;
  return {capsule.base + aside / 2.0 + capsule.axis * std::min(share, 0.0), capsule.axis * (1 + std::abs(share)),
          capsule.radius + glm::length(aside) / 2 + margin};
}

}  // namespace

CapsuleSweeper::CapsuleSweeper(TerrainReader& terrain, std::span<const Triangle> obstacles, const Vec3& onward)
    : terrain_(terrain), obstacles_(obstacles), onward_(onward), near_(std::move(last_surface())) {
  if (!near_) near_ = std::make_unique<NearSurface>();
}

CapsuleSweeper::~CapsuleSweeper() { last_surface() = std::move(near_); }

bool CapsuleSweeper::is_at_hand(const Capsule& around) {
  if (!near_->holds(around)) return false;
  is_current_ = is_current_ || (obstacles_.empty() && near_->is_current(terrain_));
  return is_current_;
}

const TriangleBatch& CapsuleSweeper::triangles_near(const Capsule& around) {
  if (is_at_hand(around)) return near_->triangles();
  // There is room for the rest of a walker's tick: a stride ahead and a look at the ground, or else a step up.
  const Capsule space = {around.base - around.axis * 0.25, around.axis * 1.25, around.radius};
  near_->gather(terrain_, swept(space, onward_, is_current_ ? 0.2 : 0.11), obstacles_);
  is_current_ = true;
  return near_->triangles();
}

void CapsuleSweeper::note_open(const Capsule& capsule) { near_->open = {capsule.bounds().centre, capsule.radius / 2}; }

bool CapsuleSweeper::is_known_to_be_open(const Vec3& point) {
  return glm::distance(point, near_->open.centre) < near_->open.radius && is_at_hand({point});
}

std::optional<Touch> CapsuleSweeper::sweep(const Capsule& capsule, const Vec3& motion) {
  const double length = glm::length(motion);
  for (double gone = 0; gone < length;) {
    const Capsule from = capsule.moved(motion * (gone / length));
    const Sphere start = from.bounds();
    if (length > piece_length) {
      const double clear = clearance(start.centre, length + 2 * start.radius) - start.radius;
      if (clear > piece_length) {
        gone += clear;
        continue;
      }
    }
    const double stride = std::min(piece_length, length - gone);
    const Vec3 piece = motion * (stride / length);
    const std::optional<Touch> first = triangles_near(swept(from, piece, 2 * Touch::skin)).first_touch(from, piece);
    if (first) return Touch{(gone + first->fraction * stride) / length, first->normal};
    gone += stride;
  }
  return std::nullopt;
}

std::optional<Vec3> CapsuleSweeper::push_out(const Capsule& capsule) {
  Vec3 moved(0);
  for (int pass = 0; pass < 12; ++pass) {
    const Capsule now = capsule.moved(moved);
    const std::optional<Vec3> apart = triangles_near(now).overlap(now);
    if (!apart) return moved;
    const double distance = glm::length(*apart);
    if (distance == 0) break;
    moved += *apart * ((capsule.radius + Touch::skin - distance) / distance);
  }
  return std::nullopt;
}

}  // namespace terrella
