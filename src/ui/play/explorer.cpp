#include "ui/play/explorer.hpp"

#include "base/hash.hpp"

namespace terrella {
namespace {

enum class Limb : std::uint8_t {
  hips,
  chest,
  head,
  left_arm,
  left_forearm,
  right_arm,
  right_forearm,
  left_thigh,
  left_shin,
  right_thigh,
  right_shin,
  tool,
};
enum class ExplorerClip : std::uint8_t { stand, walk, swim, fly, sit, swing, walk_and_swing };
constexpr std::array gait_names = {"stand", "walk", "swim", "fly", "sit", "swing", "walk and swing"};

// Turning anticlockwise about x swings a hanging limb forward.
PartMotion motion_of(ExplorerClip gait, Limb limb, double phase) {
  using enum Limb;
  const double angle = radians(360 * phase);
  const double side = limb == right_arm || limb == right_forearm || limb == right_thigh || limb == right_shin ? 1 : -1;
  const double beat = side * std::sin(angle);
  const bool is_arm = limb == left_arm || limb == right_arm;
  const bool is_forearm = limb == left_forearm || limb == right_forearm;
  const bool is_thigh = limb == left_thigh || limb == right_thigh;
  const bool is_shin = limb == left_shin || limb == right_shin;
  const bool swings = gait == ExplorerClip::swing || gait == ExplorerClip::walk_and_swing;
  const auto turned = [](double x, double y = 0, double z = 0) { return PartMotion{.turn = {x, y, z}}; };
  // It is raised slowly, and brought down fast.
  const double raised = phase < 0.65 ? ramp(0.0, 0.65, phase) : ramp(0.9, 0.65, phase);
  if (limb == tool) return {.scale = Vec3(swings ? 1 : 0.01)};
  if (swings && limb == right_arm) return turned(0.6 + 1.9 * raised, -0.15);
  if (swings && limb == right_forearm) return turned(0.25 + 0.7 * raised);
  if (swings && limb == chest) return turned(-0.22 + 0.3 * raised, 0, 0.25 - 0.5 * raised);
  if (gait == ExplorerClip::walk || gait == ExplorerClip::walk_and_swing) {
    if (limb == hips)
      return {.shift = {0, 0, 0.03 * std::cos(2 * angle) - 0.03}, .turn = {-0.07, 0, 0.08 * std::sin(angle)}};
    if (limb == chest) return turned(0, 0, -0.16 * std::sin(angle));
    return is_thigh  ? turned(0.12 + 0.68 * beat)
           : is_shin ? turned(-0.2 - 0.95 * std::max(side * std::cos(angle + 0.5), 0.0))
           : is_arm  ? turned(-0.6 * beat, -0.08 * side)
                     : turned(is_forearm ? 0.65 - 0.3 * beat : 0);
  }
  if (gait == ExplorerClip::swim) {
    if (limb == hips) return {.shift = {0, -0.3, 0.15}, .turn = {-1.15, 0, 0}};
    if (limb == head) return turned(0.8);
    return is_arm     ? turned(2.1 + 0.75 * std::sin(angle), 0, side * (0.55 - 0.55 * std::cos(angle)))
           : is_thigh ? turned(0.35 * side * std::sin(2 * angle) - 0.15)
                      : turned(is_shin      ? -0.35 - 0.3 * side * std::cos(2 * angle)
                               : is_forearm ? 0.5 - 0.45 * std::sin(angle)
                                            : 0);
  }
  if (gait == ExplorerClip::sit)
    return limb == hips ? PartMotion{.shift = {0, 0, -0.3}}
                        : turned(is_thigh               ? 1.4
                                 : is_shin              ? -1.2
                                 : is_arm || is_forearm ? 0.6
                                                        : 0);
  if (gait == ExplorerClip::fly)
    return is_arm ? turned(-0.2, -side * (0.4 + 0.05 * std::sin(angle)))
                  : turned(is_thigh  ? 0.2 + 0.15 * side
                           : is_shin ? -0.6 - 0.2 * side
                                     : 0);
  return is_arm ? turned(0, -side * (0.09 + 0.015 * std::sin(angle)))
                : turned(is_forearm      ? 0.2
                         : limb == chest ? 0.012 * std::sin(angle)
                                         : 0);
}

struct Looks {
  Paint jacket;
  Paint skin;
  Paint hair;
};

ModelMesh head_of(const Looks& looks) {
  ModelMesh head;
  head.add_ellipsoid({0, 0, 1.45}, {0.05, 0.05, 0.07}, looks.skin)
      .add_ellipsoid({0, 0.01, 1.595}, {0.118, 0.125, 0.14}, looks.skin)
      .add_ellipsoid({0, -0.022, 1.645}, {0.13, 0.135, 0.11}, looks.hair)
      .add_ellipsoid({0, -0.06, 1.58}, {0.115, 0.085, 0.1}, looks.hair)
      .add_box({0, 0.133, 1.575}, {0.013, 0.012, 0.02}, looks.skin)
      .add_box({0, 0.112, 1.525}, {0.028, 0.008, 0.005}, {{120, 58, 52}});
  for (const double side : {-1.0, 1.0}) {
    head.add_box({side * 0.048, 0.116, 1.605}, {0.02, 0.008, 0.015}, {{245, 245, 240}})
        .add_box({side * 0.044, 0.12, 1.605}, {0.01, 0.008, 0.014}, {{34, 30, 36}});
  }
  return head;
}

std::shared_ptr<const ModelData> make_explorer(const Looks& looks) {
  const Paint trousers = {{58, 66, 86}};
  const Paint leather = {{92, 62, 40}};
  const Paint steel = {{170, 176, 186}};
  AnimatedModel model;
  const int hips = model.add_part(ModelMesh()
                                      .add_ellipsoid({0, 0, 0.92}, {0.165, 0.115, 0.13}, trousers)
                                      .add_ellipsoid({0, 0, 0.99}, {0.168, 0.122, 0.04}, leather),
                                  {0, 0, 0.92});
  const int chest = model.add_part(ModelMesh()
                                       .add_ellipsoid({0, 0, 1.17}, {0.175, 0.125, 0.25}, looks.jacket)
                                       .add_ellipsoid({0, 0, 1.32}, {0.225, 0.12, 0.11}, looks.jacket)
                                       .add_box({0, -0.16, 1.19}, {0.125, 0.065, 0.16}, leather)
                                       .add_ellipsoid({0, -0.17, 1.39}, {0.19, 0.06, 0.06}, {{196, 186, 156}}),
                                   {0, 0, 1}, hips);
  model.add_part(head_of(looks), {0, 0, 1.45}, chest);
  int hand = 0;
  for (const double x : {-0.225, 0.225}) {
    const int arm = model.add_part(ModelMesh().add_ellipsoid({x, 0, 1.22}, {0.062, 0.066, 0.19}, looks.jacket),
                                   {x, 0, 1.35}, chest);
    hand = model.add_part(ModelMesh()
                              .add_ellipsoid({x, 0, 0.99}, {0.052, 0.055, 0.16}, looks.jacket)
                              .add_ellipsoid({x, 0, 0.82}, {0.04, 0.05, 0.06}, looks.skin),
                          {x, 0, 1.09}, arm);
  }
  for (const double x : {-0.088, 0.088}) {
    const int thigh =
        model.add_part(ModelMesh().add_ellipsoid({x, 0, 0.69}, {0.088, 0.095, 0.28}, trousers), {x, 0, 0.9}, hips);
    model.add_part(ModelMesh()
                       .add_ellipsoid({x, 0, 0.32}, {0.068, 0.074, 0.25}, trousers)
                       .add_ellipsoid({x, 0, 0.13}, {0.066, 0.072, 0.12}, leather)
                       .add_ellipsoid({x, 0.05, 0.045}, {0.064, 0.135, 0.05}, leather),
                   {x, 0, 0.49}, thigh);
  }
  model.add_part(ModelMesh()
                     .add_box({0.225, 0.22, 0.81}, {0.015, 0.32, 0.015}, {{150, 108, 62}})
                     .add_ellipsoid({0.225, 0.52, 0.81}, {0.022, 0.035, 0.24}, steel),
                 {0.225, 0, 0.81}, hand);
  for (std::size_t gait = 0; gait < gait_names.size(); ++gait)
    model.add_clip(gait_names[gait], 1,
                   [gait](int part, double phase) { return motion_of(ExplorerClip(gait), Limb(part), phase); });
  return ModelData::of(model);
}

}  // namespace

std::shared_ptr<const ModelData> explorer_model(std::string_view name) {
  static const std::array people = {make_explorer({{{232, 120, 48}}, {{236, 190, 158}}, {{84, 54, 34}}}),
                                    make_explorer({{{60, 130, 230}}, {{140, 94, 66}}, {{28, 24, 24}}}),
                                    make_explorer({{{220, 60, 70}}, {{222, 174, 128}}, {{30, 26, 30}}}),
                                    make_explorer({{{240, 200, 60}}, {{104, 68, 50}}, {{26, 22, 22}}}),
                                    make_explorer({{{150, 90, 220}}, {{244, 206, 182}}, {{206, 164, 84}}}),
                                    make_explorer({{{40, 190, 180}}, {{190, 136, 96}}, {{48, 34, 28}}}),
                                    make_explorer({{{235, 120, 180}}, {{240, 198, 172}}, {{160, 72, 36}}}),
                                    make_explorer({{{130, 200, 70}}, {{166, 116, 82}}, {{176, 176, 180}}})};
  std::uint64_t hash = 0;
  for (const char letter : name) hash = mix(hash, std::uint8_t(letter));
  return people[hash % people.size()];
}

void ExplorerGait::advance(const Doing& doing, double seconds, Figure& figure) {
  // In metres, for both feet, and seconds.
  constexpr double stride = 2.6;
  constexpr double swing_seconds = 0.5;
  const Vec3& now = figure.axes.origin;
  if (seconds > 0) {
    const double moved = glm::length(flatten(now - std::exchange(position_, now).value_or(now), up_at(now)));
    strides_ = float(glm::fract(strides_ + std::min(moved / (stride * figure.scale), 3 * seconds)));
    time_ = float(std::fmod(time_ + seconds, 12));
    // One that has begun is finished.
    swing_ = doing.works || swing_ > 0 ? float(swing_ + seconds / swing_seconds) : 0;
    if (swing_ >= 1) swing_ = doing.works ? glm::fract(swing_) : 0;
    const bool walks = moved > 0.3 * seconds && !doing.flies;
    const ExplorerClip wanted = doing.rides   ? ExplorerClip::sit
                                : doing.swims ? ExplorerClip::swim
                                : swing_ > 0  ? (walks ? ExplorerClip::walk_and_swing : ExplorerClip::swing)
                                : doing.flies ? ExplorerClip::fly
                                : walks       ? ExplorerClip::walk
                                              : ExplorerClip::stand;
    for (std::size_t i = 0; i < weights_.size(); ++i)
      weights_[i] = float(std::lerp(ExplorerClip(i) == wanted ? 1.0 : 0.0, weights_[i], std::exp(-12 * seconds)));
  }
  const std::array phases = {time_ / 4, strides_, time_ / 1.5F, time_ / 3, 0.0F, swing_, swing_};
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (weights_[i] > 0.02F) figure.moments.push_back({i, glm::fract(phases[i]), weights_[i]});
  }
  if (figure.moments.empty()) figure.moments.push_back({std::size_t(ExplorerClip::stand)});
}

}  // namespace terrella
