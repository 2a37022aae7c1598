// Every model is put together here, from boxes and ellipsoids. AnimatedModel::read would load one from a glTF file.

#include "rules/rules.hpp"

namespace outpost {
namespace {

using tl::ModelMesh;
using tl::PartMotion;

constexpr tl::Paint timber = {{164, 112, 62}};
constexpr tl::Paint dark_timber = {{104, 68, 38}};
constexpr tl::Paint steel = {{92, 100, 112}};
constexpr tl::Paint hull = {{228, 230, 235}};
constexpr tl::Paint orange = {{240, 120, 40}};
constexpr tl::Paint blue_light = {{110, 225, 255}, 2};

double wave(double phase) { return std::sin(tl::radians(360 * phase)); }

tl::AnimatedModel crawler_model() {
  constexpr tl::Paint shell = {{112, 72, 160}};
  constexpr tl::Paint skin = {{48, 36, 70}};
  constexpr tl::Paint glow = {{190, 255, 90}, 2};
  tl::AnimatedModel model;
  ModelMesh back;
  back.add_ellipsoid({0, -0.3, 0.52}, {0.38, 0.48, 0.3}, shell).add_ellipsoid({0, 0.15, 0.46}, {0.28, 0.3, 0.22}, skin);
  for (const double along : {-0.55, -0.3, -0.05}) back.add_box({0, along, 0.78}, {0.04, 0.06, 0.07}, glow);
  const int body = model.add_part(back, {0, 0, 0.4});
  ModelMesh face;
  face.add_ellipsoid({0, 0.5, 0.5}, {0.22, 0.2, 0.18}, shell);
  for (const double side : {-1.0, 1.0})
    face.add_box({0.11 * side, 0.66, 0.57}, Vec3(0.04), {{255, 70, 50}, 3})
        .add_box({0.1 * side, 0.75, 0.4}, {0.025, 0.13, 0.03}, hull);
  const int head = model.add_part(face, {0, 0.35, 0.48}, body);
  for (int leg = 0; leg < 6; ++leg) {
    const double side = leg % 2 == 0 ? -1 : 1;
    const double along = 0.28 - 0.14 * (leg - leg % 2);
    model.add_part(ModelMesh()
                       .add_box({0.45 * side, along, 0.5}, {0.25, 0.035, 0.035}, skin)
                       .add_box({0.7 * side, along, 0.26}, {0.035, 0.035, 0.27}, shell),
                   {0.2 * side, along, 0.5}, body);
  }

  model.add_clip("idle", 2, [=](int part, double phase) {
    return PartMotion{.turn = {0, 0, part == head ? 0.3 * wave(phase) : 0}};
  });
  model.add_clip("walk", 0.4, [=](int part, double phase) {
    if (part <= head) return PartMotion{.shift = {0, 0, part == body ? 0.02 * wave(2 * phase) : 0}};
    // Three legs step while the other three push.
    const int leg = part - 2;
    const double side = leg % 2 == 0 ? -1 : 1;
    const double own = phase + ((leg + leg / 2) % 2 == 0 ? 0 : 0.5);
    return PartMotion{.turn = {0, -side * 0.4 * std::max(wave(own + 0.25), 0.0), side * 0.45 * wave(own)}};
  });
  model.add_clip("bite", 0.5, [=](int part, double phase) {
    const double lunge = std::max(wave(phase), 0.0);
    return part == body ? PartMotion{{0, 0.3 * lunge, 0.1 * lunge}, {0.35 * lunge, 0, 0}}
                        : PartMotion{.turn = {part == head ? -0.6 * lunge : 0, 0, 0}};
  });
  model.add_clip("die", 2, [=](int part, double phase) {
    if (part != body) return PartMotion{.turn = {0, 0.3 * wave(6 * phase) * (1 - phase), 0}};
    return PartMotion{.turn = {0, std::min(5 * phase, 1.0) * tl::radians(180), 0},
                      .scale = Vec3(std::min(4 - 3.99 * phase, 1.0))};
  });
  return model;
}

tl::AnimatedModel door_model() {
  ModelMesh frame;
  for (const double side : {-0.72, 0.72}) frame.add_box({side, 0, 1.05}, {0.08, 0.14, 1.25}, dark_timber);
  frame.add_box({0, 0, 2.24}, {0.8, 0.15, 0.08}, dark_timber)
      .add_box({0, 0, 2.38}, {0.12, 0.1, 0.06}, {{255, 200, 110}, 2});
  ModelMesh leaf;
  for (const double across : {-0.48, -0.16, 0.16, 0.48}) leaf.add_box({across, 0, 1.08}, {0.152, 0.04, 1.07}, timber);
  for (const double height : {0.45, 1.7}) leaf.add_box({0, 0, height}, {0.62, 0.055, 0.06}, steel);
  tl::AnimatedModel model(frame);
  const int swings = model.add_part(leaf.add_box({0.48, 0, 1.05}, {0.04, 0.11, 0.04}, orange), {-0.64, 0, 0});
  model.add_clip("open", 1, [=](int part, double) { return PartMotion{.turn = {0, 0, part == swings ? 1.7 : 0}}; });
  return model;
}

ModelMesh chest_mesh() {
  ModelMesh mesh;
  mesh.add_box({0, 0, 0.22}, {0.48, 0.32, 0.3}, timber).add_box({0, 0, 0.63}, {0.5, 0.34, 0.1}, dark_timber);
  for (const double side : {-0.3, 0.3}) mesh.add_box({side, 0, 0.35}, {0.04, 0.35, 0.39}, steel);
  return mesh.add_box({0, -0.34, 0.5}, {0.06, 0.03, 0.08}, {{255, 205, 90}, 0.6F});
}

ModelMesh turret_mesh() {
  ModelMesh mesh;
  mesh.add_ellipsoid({0, 0, 0}, {0.5, 0.5, 0.3}, steel).add_box({0, 0, 0.6}, {0.09, 0.09, 0.6}, steel);
  for (const double side : {-0.12, 0.12}) mesh.add_box({side, 0.45, 1.3}, {0.04, 0.3, 0.04}, steel);
  return mesh.add_ellipsoid({0, 0, 1.3}, {0.3, 0.34, 0.24}, orange).add_box({0, 0.2, 1.48}, Vec3(0.05), blue_light);
}

tl::AnimatedModel beacon_model() {
  ModelMesh mast;
  mast.add_ellipsoid({0, 0, 0}, {1.1, 1.1, 0.6}, steel).add_ellipsoid({0, 0, 1.4}, {0.45, 0.45, 1.6}, hull);
  tl::AnimatedModel model(mast.add_box({0, 0, 60}, {0.09, 0.09, 57}, blue_light));
  ModelMesh ring;
  for (int i = 0; i < 6; ++i)
    ring.add_ellipsoid({wave(i / 6.0), wave(i / 6.0 + 0.25), 3.2}, {0.12, 0.12, 0.4}, blue_light);
  const int spins = model.add_part(ring);
  model.add_clip("idle", 3, [=](int part, double phase) {
    return part == spins ? PartMotion{{0, 0, 0.3 * wave(phase)}, {0, 0, tl::radians(360 * phase)}} : PartMotion();
  });
  return model;
}

ModelMesh rover_mesh() {
  ModelMesh mesh;
  mesh.add_box({0, 0, 0.15}, {0.85, 1.4, 0.15}, hull).add_ellipsoid({0, 1, 0.3}, {0.85, 0.65, 0.3}, orange);
  mesh.add_box({0, -0.85, 0.65}, {0.45, 0.08, 0.4}, steel).add_box({0, -1.2, 0.45}, {0.7, 0.2, 0.18}, timber);
  for (const double side : {-1.0, 1.0}) {
    mesh.add_box({0.5 * side, 1.52, 0.36}, {0.12, 0.05, 0.06}, blue_light);
    for (const double along : {-1.3, 1.3})
      mesh.add_ellipsoid({1.15 * side, along, -0.4}, {0.26, 0.65, 0.65}, {{40, 42, 48}})
          .add_ellipsoid({1.3 * side, along, -0.4}, {0.16, 0.28, 0.28}, orange)
          .add_box({0.85 * side, along, -0.15}, {0.06, 0.06, 0.3}, steel);
  }
  return mesh;
}

ModelMesh pod_mesh() {
  ModelMesh mesh;
  mesh.add_ellipsoid({0, 0, 1.2}, {1.25, 1.25, 1.9}, hull).add_ellipsoid({0, 0, 0.7}, {1.33, 1.33, 0.45}, orange);
  mesh.add_ellipsoid({0, -0.95, 1.75}, {0.5, 0.3, 0.45}, {{40, 90, 130}, 0.5F})
      .add_box({0, 0, 3.3}, {0.025, 0.025, 0.4}, steel);
  mesh.add_box({0, 0, 0.2}, {1.9, 0.06, 0.6}, steel).add_box({0, 0, 0.2}, {0.06, 1.9, 0.6}, steel);
  return mesh.add_box({0, 0, 3.72}, Vec3(0.07), {{255, 60, 40}, 3});
}

ModelMesh ship_mesh() {
  ModelMesh mesh;
  mesh.add_ellipsoid({0, 0, 1}, {3, 9, 2}, hull).add_ellipsoid({0, 4.5, 2}, {1.6, 3, 1.2}, {{60, 130, 190}, 0.7F});
  mesh.add_box({0, -2, 0.8}, {8, 2, 0.2}, orange).add_box({0, -7, 3.4}, {0.15, 1.4, 1.8}, orange);
  for (const double side : {-7.5, 7.5})
    mesh.add_ellipsoid({side, -2, 0.8}, {1.2, 3, 1.2}, steel)
        .add_ellipsoid({side, -2, -0.6}, {0.7, 0.7, 1.5}, blue_light);
  return mesh.add_ellipsoid({0, 0, -0.9}, {1.4, 1.4, 0.3}, blue_light);
}

}  // namespace

void add_models(tl::Game& game, Parts& parts) {
  const auto add = [&game](const std::string& name, const ModelMesh& mesh) {
    return game.add_animated_model(name, tl::AnimatedModel(mesh));
  };
  parts.crawler = game.add_animated_model("crawler", crawler_model());
  parts.pod = add("pod", pod_mesh());
  parts.ship = add("ship", ship_mesh());
  parts.pack = add("pack", ModelMesh()
                               .add_ellipsoid({}, {0.26, 0.26, 0.24}, {{255, 190, 90}, 0.8F})
                               .add_box({0, 0, 0.26}, Vec3(0.07), dark_timber));
  parts.bolt = add("bolt", ModelMesh().add_box({}, {0.03, 0.5, 0.03}, {{255, 210, 120}, 4}));
  parts.devices = {{Item::door, game.add_animated_model("door", door_model())},
                   {Item::chest, add("chest", chest_mesh())},
                   {Item::turret, add("turret", turret_mesh())},
                   {Item::beacon, game.add_animated_model("beacon", beacon_model())},
                   {Item::rover, add("rover", rover_mesh())}};
}

}  // namespace outpost
