// The shapes of trees and rocks.

#include "generate/geographic/features/forms.hpp"

namespace terrella::geographic {
namespace {

// Lengths are shares of the plant's height. A stem of radius 0 is as thin as cells allow.
class Grower {
 public:
  Grower(const Geography::Plant& plant, const Vec3& foot, double height, Dice dice, std::vector<Limb>& limbs)
      : plant_(plant),
        frame_(LocalFrame::at(foot)),
        foot_(foot),
        height_(height),
        dice_(dice),
        limbs_(limbs),
        way_(up_at(flatten(dice.offset(0), frame_.up))) {}

  void oak() {
    const double fork = between(0.3, 0.42);
    trunk(at(fork), 0.065, 0.045);
    stem(at(fork), at(0.75), 0.04, 0);
    crown(at(0.8), between(0.21, 0.25), 0.7);
    for (int left = int(between(3, 5.5)), count = left; left > 0; --left) {
      const Vec3 out = reach(count, 0.2, 0.28);
      const Vec3 tip = at(between(0.56, 0.72)) + out;
      stem(at(fork), tip, 0.03, 0);
      crown(tip + rise(0.04), between(0.16, 0.21), 0.9);
    }
  }

  void birch() {
    trunk(at(0.8), 0, 0);
    crown(at(0.72), at(0.91), 0.14, 0.085);
    for (int i = 0; i < 3; ++i) {
      const double height = 0.45 + 0.1 * i + between(0, 0.06);
      const Vec3 tip = at(height + 0.09) + reach(3, 0.09, 0.14);
      stem(at(height), tip, 0, 0);
      crown(tip, tip + rise(0.08), 0.11, 0.08);
    }
  }

  void pine() {
    trunk(at(0.88), 0.035, 0);
    crown(at(0.92), 0.13, 1.4);
    for (int i = 0; i < 4; ++i) {
      const double height = 0.52 + 0.08 * i + between(0, 0.05);
      const Vec3 tip = at(height + 0.06) + reach(2.6, 0.12, 0.19);
      stem(at(height), tip, 0, 0);
      crown(tip + rise(0.03), between(0.11, 0.145), 1.7);
    }
  }

  void spruce() {
    trunk(at(0.7), 0.03, 0);
    const double girth = between(0.17, 0.215);
    for (int tier = 0; tier < 4; ++tier) crown(at(0.24 + 0.155 * tier), girth * (1 - 0.2 * tier), 1.9);
    crown(at(0.3), at(0.97), 0.5 * girth, 0.02);
  }

  void palm() {
    const Vec3 lean = turn(1);
    const Vec3 top = at(0.9, lean, between(0.05, 0.2));
    const Vec3 knee = at(0.45) + (top - at(0.9)) * 0.7;
    trunk(knee, 0, 0);
    stem(knee, top, 0, 0);
    for (int frond = 0; frond < 6; ++frond) {
      const Vec3 out = turn(6) * height_;
      const Vec3 arch = top + out * 0.17 + rise(between(0.03, 0.08));
      crown(top + rise(0.03), arch, 0, 0);
      crown(arch, top + out * 0.33 - rise(between(0.03, 0.12)), 0, 0);
    }
  }

  void acacia() {
    const Vec3 fork = at(between(0.25, 0.4));
    trunk(fork, 0.05, 0);
    for (int bough = 0; bough < 3; ++bough) {
      const Vec3 out = reach(3, 0.2, 0.32);
      const Vec3 tip = at(between(0.74, 0.9)) + out;
      stem(fork, tip, 0, 0);
      crown(tip + rise(0.04), between(0.28, 0.35), 3);
    }
  }

  void kapok() {
    trunk(at(0.72), 0.05, 0.03);
    for (int root = 0; root < 4; ++root) stem(at(-0.03, turn(4), 0.11), at(0.16), 0.02, 0.025);
    crown(at(0.92), 0.17, 1.9);
    for (int bough = 0; bough < 5; ++bough) {
      const Vec3 out = reach(5, 0.17, 0.24);
      const Vec3 tip = at(between(0.76, 0.88)) + out;
      stem(at(between(0.58, 0.7)), tip, 0.02, 0);
      crown(tip + rise(0.02), between(0.12, 0.16), 2);
    }
  }

  void willow() {
    trunk(at(0.65), 0.085, 0.05);
    crown(at(0.8), 0.33, 1.4);
    for (int tress = 0; tress < 7; ++tress) {
      const Vec3 out = turn(7);
      if (tress % 2 == 0) stem(at(0.45), at(0.72, out, 0.26), 0, 0);
      crown(at(0.72, out, 0.29), at(between(0.18, 0.42), out, 0.4), 0.14, 0);
    }
  }

  void cactus() {
    trunk(at(0.92), 0, 0);
    for (int arms = int(between(0.7, 3)); arms > 0; --arms) {
      const double height = between(0.3, 0.5);
      const Vec3 elbow = at(height, turn(2), 0.38);
      stem(at(height), elbow, 0, 0);
      stem(elbow, elbow + rise(between(0.2, 0.38)), 0, 0);
    }
  }

  void shrub() {
    crown(at(0.25), between(0.5, 0.7), 0.7);
    crown(at(0.1, turn(1), 0.45), 0.45, 0.5);
  }

  void snag() {
    trunk(at(0.92), 0.06, 0);
    for (int bough = 0; bough < 3; ++bough) {
      const double height = between(0.35, 0.7);
      stem(at(height), at(height + 0.2) + reach(3, 0.2, 0.34), 0, 0);
    }
  }

  void boulder() {
    const double radius = between(0.45, 0.75);
    limbs_.push_back({at(0.1), at(0.2, turn(1), 0.25), radius * height_, 0.8 * radius * height_, plant_.stem,
                      dice_.offset(1) * 0.6});
    crown(at(0, turn(2), 0.55), 0.4, 0.3);
  }

  void hoodoo() {
    const double waist = between(0.3, 0.5);
    trunk(at(waist), 0.21, 0.08);
    stem(at(waist), at(waist + 0.2), 0.08, 0.12);
    stem(at(waist + 0.2), at(0.85), 0.12, 0.07);
    crown(at(0.9), between(0.15, 0.2), 1.7);
  }

  void arch() {
    const Vec3 span = turn(1);
    const double half = between(0.55, 0.8);
    // Each is a height, a distance aside and a radius.
    constexpr std::array<std::array<double, 3>, 5> knots = {
        {{-0.35, 1.05, 0.26}, {0.3, 0.98, 0.15}, {0.62, 0.78, 0.12}, {0.82, 0.42, 0.1}, {0.88, 0, 0.085}}};
    for (const double side : {-half, half}) {
      const double girth = between(0.85, 1.25);
      for (std::size_t i = 1; i < knots.size(); ++i) {
        const auto& [from, to] = std::tie(knots[i - 1], knots[i]);
        limbs_.push_back({at(from[0], span, side * from[1]), at(to[0], span, side * to[1]), from[2] * girth * height_,
                          to[2] * girth * height_, i == 2 ? plant_.crown : plant_.stem});
      }
    }
  }

 private:
  // These three roll the dice. No expression may call two of them: compilers differ on which goes first.
  double between(double low, double high) { return dice_.between(++rolls_, low, high); }
  // A level unit vector, about a share of a turn on from the last. It takes no sine, whose bits vary by library.
  Vec3 turn(double to_a_round) {
    const double angle = 2 * std::numbers::pi / to_a_round * between(0.88, 1.12) / 8;
    for (int step = 0; step < 8; ++step)
      way_ = up_at(way_ + glm::cross(frame_.up, way_) * (angle * (1 + angle * angle / 3)));
    return way_;
  }
  Vec3 reach(double to_a_round, double least, double most) {
    const double aside = between(least, most);
    return turn(to_a_round) * (aside * height_);
  }

  Vec3 rise(double height) const { return frame_.up * (height * height_); }
  Vec3 at(double height, const Vec3& way = {}, double aside = 0) const {
    return foot_ + rise(height) + way * (aside * height_);
  }

  void stem(const Vec3& from, const Vec3& to, double from_radius, double to_radius) {
    limbs_.push_back({from, to, from_radius * height_, to_radius * height_, plant_.stem});
  }
  void trunk(const Vec3& to, double from_radius, double to_radius) {
    stem(foot_ - frame_.up * 1.5, to, from_radius, to_radius);
  }
  void crown(const Vec3& from, const Vec3& to, double from_radius, double to_radius) {
    limbs_.push_back({from, to, from_radius * height_, to_radius * height_, plant_.crown});
  }
  void crown(const Vec3& middle, double radius, double flatness) {
    limbs_.push_back({middle, middle, radius * height_, radius * height_, plant_.crown, frame_.up * flatness});
  }

  const Geography::Plant& plant_;
  LocalFrame frame_;
  Vec3 foot_;
  double height_;
  Dice dice_;
  std::vector<Limb>& limbs_;
  Vec3 way_;
  int rolls_ = 1;
};

struct FormTraits {
  void (Grower::*grow)();
  double spread;  // In heights.
};

// In the order of Geography::Form.
constexpr std::array<FormTraits, 14> form_traits = {{{&Grower::oak, 0.5},
                                                     {&Grower::birch, 0.26},
                                                     {&Grower::pine, 0.34},
                                                     {&Grower::spruce, 0.22},
                                                     {&Grower::palm, 0.54},
                                                     {&Grower::acacia, 0.68},
                                                     {&Grower::kapok, 0.41},
                                                     {&Grower::willow, 0.44},
                                                     {&Grower::cactus, 0.4},
                                                     {&Grower::shrub, 0.91},
                                                     {&Grower::snag, 0.35},
                                                     {&Grower::boulder, 0.96},
                                                     {&Grower::hoodoo, 0.22},
                                                     {&Grower::arch, 1.17}}};

}  // namespace

double spread_of(const Geography::Plant& plant, double cell) {
  if (plant.form != Geography::Form::prefab) return form_traits[std::size_t(plant.form)].spread * plant.height;
  return 0.5 * cell * glm::length(Vec3(plant.prefab.size[0] + 2, plant.prefab.size[1] + 2, 0));
}

double height_of(const Geography::Plant& plant, double cell) {
  return plant.form == Geography::Form::prefab ? cell * (plant.prefab.size[2] + 1) : 1.08 * plant.height;
}

void grow(const Geography::Plant& plant, const Vec3& foot, double scale, Dice dice, std::vector<Limb>& limbs) {
  const auto first = std::ssize(limbs);
  Grower grower(plant, foot, plant.height * scale, dice, limbs);
  (grower.*form_traits[std::size_t(plant.form)].grow)();
  // Leaves hide the wood within them, since what comes first keeps its material.
  std::vector<Limb> stems;
  const auto is_stem = [&plant](const Limb& limb) { return limb.material != plant.crown; };
  std::copy_if(limbs.begin() + first, limbs.end(), std::back_inserter(stems), is_stem);
  std::ranges::copy(stems, std::remove_if(limbs.begin() + first, limbs.end(), is_stem));
}

}  // namespace terrella::geographic
