#include "sim/walker.hpp"

#include <algorithm>

#include "sim/body.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

// Metres and seconds.
constexpr double walking_speed = 5;
constexpr double sprint_factor = 1.8;
constexpr double swimming_speed = 3;
constexpr double slowest_flight = 12;
// In radians a second. Flight is no faster than this round the planet, or in any other direction.
constexpr double fastest_orbit = 0.2;
// Above the ground: a walker who stops flying higher than the first lands, and from the second on they fall.
constexpr double highest_drop = 15;
constexpr double end_of_landing = 4;
constexpr double jump_speed = 6.6;
constexpr double terminal_speed = 90;
// The cosine of the steepest slope that one can stand on, 55°.
constexpr double steepest = 0.574;
// The share of a swimmer's height that is under water when afloat.
constexpr double draught = 0.72;

// One walks up a step of a whole cell, unless cells are huge.
double step_height_on(const Lattice& lattice) {
  return lattice.steps_up() && lattice.cell_size() < 1.5 ? std::max(lattice.cell_size() + 0.1, 0.6) : 0.6;
}

// One tick of easing towards `to`, by `rate` times the remaining gap a second.
Vec3 approach(const Vec3& from, const Vec3& to, double rate) {
  return from + (to - from) * std::min(rate * tick_seconds, 1.0);
}

// Tests only the capsule's centre. CapsuleSweeper::push_out finds any surface that the rest of it crosses.
bool is_buried(TerrainReader& terrain, const Capsule& capsule) {
  const Lattice& lattice = terrain.lattice();
  const Vec3 point = capsule.base + capsule.axis / 2.0;
  // The spine is well inside the capsule, so on blocks of any ordinary size the cell alone tells.
  const bool by_cell = !lattice.has_partial_cells() && lattice.cell_size() <= 2;
  return by_cell ? terrain.voxel(lattice.cell_at(point)).material != Material::air : is_inside(terrain, point);
}

// A server with many players takes three of each one's ticks together.
Vec3 onward(const Walker& walker) {
  return glm::length(walker.velocity) < 2 * jump_speed ? walker.velocity * (2 * tick_seconds) : Vec3(0);
}

class Mover {
 public:
  Mover(const Pose& pose, Walker& walker, TerrainReader& terrain, const WalkingTerms& terms)
      : pose_(pose),
        walker_(walker),
        terrain_(terrain),
        sweeper_(terrain, terms.obstacles, onward(walker)),
        size_(size_of(walker)),
        speed_(terms.speed > 0 ? std::min(terms.speed, 10.0) : 0),
        liquid_(terms.liquid),
        up_(pose.up()),
        feet_(pose.position) {}

  // Returns where the feet end up.
  Vec3 run(const Input& input) {
    free_from_ground();
    const double submerged = (liquid_ ? liquid_->depth : depth_in_sea()) / (Walker::height * size_);
    if (liquid_) drift_ = liquid_->current * std::min(submerged / draught, 1.0);
    walker_.swimming = !walker_.flying && submerged > (walker_.grounded ? draught : 0.45);
    if (walker_.flying) {
      fly(input);
    } else if (walker_.landing) {
      come_down(input);
    } else if (walker_.swimming) {
      swim(input, submerged);
    } else {
      walk(input);
    }
    move();
    walker_.landing = walker_.landing && !walker_.flying && !walker_.grounded;
    return feet_;
  }

 private:
  Capsule capsule_at(const Vec3& feet) const {
    return walker_capsule(pose_.position, size_).moved(feet - pose_.position);
  }
  bool is_floor(const Vec3& normal) const { return glm::dot(normal, up_) > steepest; }

  void free_from_ground() {
    const Sphere bounds = capsule_at(feet_).bounds();
    // `clearance` is slow, and saves work only for a walker who may be far from the ground.
    const bool is_aloft = walker_.flying || walker_.swimming || glm::length(walker_.velocity) > 2 * jump_speed;
    if (is_aloft && sweeper_.clearance(bounds.centre, 2 * bounds.radius) > bounds.radius) return;
    const bool is_open = sweeper_.is_known_to_be_open(bounds.centre) || !is_buried(terrain_, capsule_at(feet_));
    const std::optional<Vec3> push = is_open ? sweeper_.push_out(capsule_at(feet_)) : std::nullopt;
    if (push == Vec3(0)) sweeper_.note_open(capsule_at(feet_));
    feet_ = push ? feet_ + *push : find_standing_room(terrain_, feet_, size_);
    if (!push) walker_.velocity = Vec3(0);
  }

  double depth_in_sea() const {
    const Generator& generator = terrain_.generator();
    if (const NaturalLiquid liquid = generator.liquid_over(feet_); liquid.kind != LiquidKind::none)
      return generator.radius() + liquid.level - glm::length(feet_);
    return generator.is_sea(feet_) ? generator.radius() - glm::length(feet_) : 0;
  }

  Vec3 wish(const Input& input, const Vec3& ahead, bool vertical) const {
    const Vec3 sum = ahead * input.forward + pose_.right() * input.right +
                     (vertical ? up_ * double(int(input.jump) - int(input.descend)) : Vec3(0));
    return sum / std::max(glm::length(sum), 1.0) * (input.sprint ? sprint_factor : 1);
  }

  // It grows with height, so that orbit is seconds away and a descent slows by itself.
  double flying_speed(double height) const {
    return slowest_flight + std::min(0.9 * std::max(height, 0.0), fastest_orbit * glm::length(feet_));
  }

  void fly(const Input& input) {
    const double speed = flying_speed(height_over_ground(terrain_.generator(), feet_));
    walker_.velocity = approach(walker_.velocity, wish(input, pose_.gaze(walker_.pitch), true) * speed, 9);
    const double most_rise =
        3 * std::max(flight_ceiling(terrain_.generator(), terrain_.lattice()) - glm::length(feet_), 0.0);
    walker_.velocity -= up_ * std::max(glm::dot(walker_.velocity, up_) - most_rise, 0.0);
    walker_.grounded = false;
  }

  void come_down(const Input& input) {
    const double height = height_over_ground(terrain_.generator(), feet_);
    const Vec3 wanted = wish(input, pose_.forward, false) * flying_speed(height) - up_ * (jump_speed + 1.2 * height);
    walker_.velocity = approach(walker_.velocity, wanted, 9);
    walker_.landing = height > end_of_landing;
    walker_.grounded = false;
  }

  void swim(const Input& input, double submerged) {
    const double lift = std::min(submerged / draught - 1, 0.12) * gravity_on(terrain_.planet());
    walker_.velocity = approach(walker_.velocity,
                                wish(input, pose_.gaze(walker_.pitch), true) * (swimming_speed * speed_) + drift_, 4) +
                       up_ * (lift * tick_seconds);
    walker_.grounded = false;
  }

  void walk(const Input& input) {
    const Vec3 level =
        approach(flatten(walker_.velocity, up_), wish(input, pose_.forward, false) * (walking_speed * speed_) + drift_,
                 walker_.grounded ? 14 : 2);
    double rise = walker_.grounded ? (input.jump ? jump_speed : 0) : glm::dot(walker_.velocity, up_);
    walker_.grounded = walker_.grounded && !input.jump;
    if (!walker_.grounded && rise > -terminal_speed) rise -= gravity_on(terrain_.planet()) * tick_seconds;
    walker_.velocity = (glm::length(level) > 1e-3 ? level : Vec3(0)) + up_ * rise;
  }

  void move() {
    const bool was_grounded = walker_.grounded;
    const double step = step_height_on(terrain_.lattice());
    const Vec3 start = feet_;
    const Vec3 velocity = walker_.velocity;
    const bool hit_wall = slide(velocity * tick_seconds);
    if (hit_wall && (was_grounded || walker_.swimming)) {
      // A swimmer's feet hang well below the bank.
      const double height = walker_.swimming ? step + draught * Walker::height * size_ : step;
      if (step_up(start, flatten(velocity, up_) * tick_seconds, height)) walker_.velocity = flatten(velocity, up_);
    }
    if (was_grounded) {
      // Following the ground down keeps a walker from skipping off every slope.
      const std::optional<Vec3> floor = land(feet_, 0.3);
      walker_.grounded = floor.has_value();
      feet_ = floor.value_or(feet_);
      walker_.velocity = flatten(hit_wall ? walker_.velocity : velocity, up_);
    }
  }

  // Moves as far as possible, along whatever is in the way. Returns whether any of that was too steep to stand on.
  bool slide(Vec3 motion) {
    bool hit_wall = false;
    std::optional<Vec3> last_normal;
    for (int bump = 0; bump < 4; ++bump) {
      const auto contact = sweeper_.sweep(capsule_at(feet_), motion);
      feet_ += motion * (contact ? contact->fraction : 1);
      if (!contact) break;
      Vec3 normal = contact->normal;
      if (!is_floor(normal)) {
        hit_wall = true;
        // On foot, a steep slope is a wall, not a ramp.
        if (walker_.grounded && glm::dot(normal, up_) > 0) normal = glm::normalize(flatten(normal, up_));
      } else if (!walker_.flying && !walker_.grounded && glm::dot(walker_.velocity, up_) <= 0) {
        walker_.grounded = true;
        walker_.velocity = flatten(walker_.velocity, up_);
        break;
      }
      const auto clip = [&](const Vec3& vector) {
        const Vec3 along = vector - normal * std::min(glm::dot(vector, normal), 0.0);
        if (!last_normal || glm::dot(along, *last_normal) >= 0) return along;
        const Vec3 crease = glm::cross(normal, *last_normal);
        return crease * (glm::dot(vector, crease) / std::max(glm::dot(crease, crease), 1e-9));
      };
      motion = clip(motion * (1 - contact->fraction));
      walker_.velocity = clip(walker_.velocity);
      last_normal = normal;
      // Wedged between slopes too steep to stand on, one can still jump out.
      if (bump == 3 && !walker_.flying && glm::dot(walker_.velocity, up_) <= 0) walker_.grounded = true;
    }
    return hit_wall;
  }

  Vec3 travel(const Vec3& from, const Vec3& motion) {
    const auto contact = sweeper_.sweep(capsule_at(from), motion);
    return from + motion * (contact ? contact->fraction : 1);
  }

  // Where the feet come to rest within a drop, if that is on a floor.
  std::optional<Vec3> land(const Vec3& from, double drop) {
    const auto contact = sweeper_.sweep(capsule_at(from), up_ * -drop);
    if (!contact || !is_floor(contact->normal)) return std::nullopt;
    return from - up_ * (drop * contact->fraction);
  }

  // Tries up, ahead and down instead, and takes that if it gets further.
  bool step_up(const Vec3& start, Vec3 ahead, double height) {
    const double length = glm::length(ahead);
    if (length < 1e-4) return false;
    const Vec3 direction = ahead / length;
    // Any less would leave the capsule's round foot on the very edge, which is too steep to stand on.
    ahead = direction * std::max(length, 0.45 * Walker::radius * size_);
    const Vec3 raised = travel(start, up_ * height);
    const std::optional<Vec3> landed = land(travel(raised, ahead), glm::distance(raised, start));
    if (!landed || glm::dot(*landed - feet_, direction) < 0.01 || glm::dot(*landed - start, up_) < 0.01) return false;
    walker_.step_lag = std::min(walker_.step_lag + glm::dot(*landed - start, up_), 1.2);
    feet_ = *landed;
    return walker_.grounded = true;
  }

  const Pose& pose_;
  Walker& walker_;
  TerrainReader& terrain_;
  CapsuleSweeper sweeper_;
  double size_;
  double speed_;
  std::optional<LiquidSample> liquid_;
  Vec3 drift_{};
  Vec3 up_;
  Vec3 feet_;
};

}  // namespace

Capsule walker_capsule(const Vec3& feet, double size) {
  const Vec3 up = up_at(feet) * size;
  return {feet + up * Walker::radius, up * (Walker::height - 2 * Walker::radius), Walker::radius * size};
}

double flight_ceiling(const Generator& generator, const Lattice& lattice) {
  if (!generator.has_ground()) return lattice.radius() + max_altitude;
  return std::max(4 * lattice.radius() + generator.highest(), lattice.ceiling());
}

double height_over_ground(const Generator& generator, const Vec3& point) {
  const double ground =
      !generator.has_ground() ? 0 : std::max<double>(generator.height_at(up_at(point)), generator.has_sea() ? 0 : -1e9);
  return glm::length(point) - generator.radius() - ground;
}

void look(Pose& pose, Walker& walker, const Input& input) {
  if (input.turn != 0) pose.turn(input.turn);
  walker.pitch = std::clamp(walker.pitch + input.tilt, -Walker::max_pitch, Walker::max_pitch);
}

void move_walker(Pose& pose, Walker& walker, const Input& input, TerrainReader& terrain, const WalkingTerms& terms) {
  look(pose, walker, input);
  walker.step_lag = walker.step_lag > 1e-3 ? walker.step_lag * 0.82 : 0;
  if (input.toggle_flight) {
    walker.flying = !walker.flying;
    walker.landing = !walker.flying && terms.may_land && terrain.generator().has_ground() &&
                     height_over_ground(terrain.generator(), pose.position) > highest_drop;
    if (!walker.landing) walker.velocity *= std::min(1.0, terminal_speed / (glm::length(walker.velocity) + 1e-9));
  }
  const Vec3 feet = Mover(pose, walker, terrain, terms).run(input);
  const double limit = terrain.planet().radius + max_altitude;
  if (feet != pose.position) pose.move_to(glm::length(feet) > limit ? up_at(feet) * limit : feet);
}

Vec3 find_standing_room(TerrainReader& terrain, const Vec3& feet, double size) {
  const Vec3 up = up_at(feet);
  const Lattice& lattice = terrain.lattice();
  CapsuleSweeper sweeper(terrain);
  // Far below the deepest cave and any edit, there is no room short of the surface. Asking costs many steps.
  const auto in_plain_rock = [&](const Vec3& point) {
    return terrain.generator().classify(lattice.cell_at(point).chunk()) == Filling::rock &&
           !terrain.any_edit_within({point, 512 * lattice.cell_size()});
  };
  int steps = 0;
  for (Vec3 at = feet;; at += up * std::max(0.2, lattice.cell_size() / 5)) {
    if (is_buried(terrain, walker_capsule(at, size))) {
      if (++steps % 32 == 0 && in_plain_rock(at)) at = up * (lattice.radius() + terrain.generator().height_at(up));
      continue;
    }
    const Capsule capsule = walker_capsule(at, size);
    const std::optional<Vec3> push = sweeper.push_out(capsule);
    if (push && !is_buried(terrain, capsule.moved(*push))) return at + *push;
  }
}

}  // namespace terrella
