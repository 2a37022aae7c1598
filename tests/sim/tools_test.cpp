#include "base/geometry.hpp"
#include "sim/building/drag.hpp"
#include "sim/person.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Tools);

using Piece = Toolbox::Piece;

struct Builder : Person {
  using Person::Person;

  // So many metres to the right of where they began, ahead and up.
  Vec3 at(double right, double forward, double up = 0) const {
    return up_at(start + frame.east * right + frame.north * forward) * (glm::length(start) + up);
  }
  void look_at(const Vec3& point) {
    const Vec3 towards = glm::normalize(point - walker.eye(pose));
    pose.forward = glm::normalize(flatten(towards, pose.up()));
    walker.pitch = std::asin(glm::dot(towards, pose.up()));
  }
  void hold(const Input& input, int ticks = 1) {
    for (int i = 0; i < ticks; ++i) {
      run(input, 1);
      const auto request = use_toolbox(terrain, pose, walker, toolbox, input, may);
      if (!request) continue;
      strokes += int(request->starts_stroke);
      if (request->starts_stroke) last = request->brush;
      terrain.apply(resolve(terrain, request->brush));
    }
  }
  // What is made must be what the ghost showed.
  void drag(Piece piece, const Vec3& from, const Vec3& to, const Input& button = {.use = true}) {
    toolbox.piece = piece;
    for (const Vec3& point : {from, to}) {
      look_at(point);
      hold(button, 2);
    }
    const Brush ghost = piece_in_hand(terrain, pose, walker, toolbox, may).value_or(Brush());
    hold({}, 3);
    EXPECT_LT(glm::distance(ghost.centre, last.centre) + glm::distance(ghost.sides, last.sides), 1e-3);
  }
  double distance_along(const Vec3& from, const Vec3& direction) {
    return cast_ray(terrain, {from, glm::normalize(direction)}, 99).value_or(RayHit{99}).distance;
  }
  double top_at(const Vec3& point) {
    return glm::length(find_ground(terrain, up_at(point)).value_or(RayHit()).position) - glm::length(start);
  }

  Toolbox toolbox = {.material = Material::brick};
  Abilities may;
  Brush last;
  int strokes = 0;
};

TEST_P(Tools, DigWhereOneLooksAndKeepGoingWhileHeld) {
  Builder builder(scenes::ball(GetParam()), {-20, 60});
  builder.walker.pitch = radians(-15);
  builder.toolbox.radius = resize_brush(builder.terrain.lattice(), 0, 0);
  const Ray gaze = gaze_of(builder.pose, builder.walker);
  const auto hold = [&](const Input& input, int ticks) {
    builder.hold(input, ticks);
    return builder.distance_along(gaze.origin, gaze.direction);
  };
  const double untouched = hold({}, 1);
  const double clicked = hold({.dig = true}, 1);
  EXPECT_GT(clicked, untouched + 0.1);
  const double held = hold({.dig = true}, 90);
  EXPECT_GT(held, clicked + 2);
  hold({}, 1);
  EXPECT_LT(hold({.use = true}, 60), held - 0.1);
  EXPECT_EQ(builder.strokes, 2);
}

TEST(HexTools, PlaceNoBlockInTheirOwner) {
  Builder builder(scenes::ball(TerrainType::hex), {3, 4});
  builder.walker.pitch = radians(-90);
  builder.hold({.use = true});
  EXPECT_EQ(builder.strokes, 0);
}

TEST_P(Tools, AHeldBrushBuildsWhereItBeganAndFollowsTheAimAlongTheGround) {
  for (const Shape shape : {Shape::sphere, Shape::box}) {
    Builder builder(scenes::ball(GetParam()), {20, 10});
    builder.toolbox = {.shape = shape, .material = Material::brick, .radius = 2.5};
    builder.look_at(builder.at(0, 9));
    builder.hold({.use = true}, 4 * ticks_per_second);
    EXPECT_LT(glm::distance(builder.pose.position, builder.start), 0.01);
    EXPECT_NEAR(builder.top_at(builder.at(0, 9)), shape == Shape::box ? 4.8 : 2.7, 0.6);
    EXPECT_LT(builder.top_at(builder.at(0, 5)), 0.1);
    for (int step = 0; step <= 120; ++step) {
      builder.look_at(builder.at(step / 10.0, 9));
      builder.hold({.use = true}, 2);
    }
    EXPECT_NEAR(builder.top_at(builder.at(9, 9)), shape == Shape::box ? 4.8 : 2.7, 1);
    // Aimed at their own feet, it stops short of them.
    builder.look_at(builder.at(0, 0.1));
    builder.hold({.use = true}, ticks_per_second);
    EXPECT_LT(glm::distance(builder.pose.position, builder.start), 0.01);
  }
}

TEST_P(Tools, AHouseIsTightUntilItHasADoorAndAWindow) {
  std::vector<std::pair<double, LatLon>> sites = {{scenes::earth_radius, {33, 44}}, {3400, {-12, 101}}};
  for (const LatLon place : scenes::awkward_places()) sites.emplace_back(scenes::small_radius, place);
  for (const auto& [radius, place] : sites) {
    SCOPED_TRACE(testing::Message() << radius << " " << place.latitude << " " << place.longitude);
    Builder builder(scenes::ball(GetParam(), radius), place);
    const std::array corners = {builder.at(-5, 5), builder.at(5, 5), builder.at(5, -5), builder.at(-5, -5)};
    std::vector<Vec3> built;
    for (std::size_t i = 0; i < 4; ++i) {
      const auto& joints = builder.toolbox.memory.joints;
      builder.drag(Piece::wall, i == 0 ? corners[0] : joints.back().foot,
                   i == 3 ? joints.front().foot : corners[i + 1]);
      built.push_back(joints.back().foot);
    }
    builder.toolbox.material = Material::slate;
    builder.drag(Piece::floor, built[3] + builder.frame.up * 3.6, built[1] + builder.frame.up * 3.6);
    EXPECT_EQ(builder.strokes, 5);
    EXPECT_LT(glm::distance(builder.pose.position, builder.start), 0.01);
    const Vec3 eye = builder.walker.eye(builder.pose);
    int gaps = 0;
    for (int i = 0; i < 1500; ++i) gaps += int{builder.distance_along(eye, random_direction()) > 12};
    ASSERT_EQ(gaps, 0);

    // A point on the wall between two corners.
    const auto on_wall = [&](std::size_t wall, double along, double up) {
      const Vec3 across = glm::normalize(built[wall] - built[(wall + 3) % 4]);
      const Vec3 inward = glm::cross(across, builder.frame.up);
      return (built[wall] + built[(wall + 3) % 4]) / 2.0 + across * along + builder.frame.up * up +
             inward * (GetParam() == TerrainType::hex ? 0.6 : 1);
    };
    builder.drag(Piece::wall, on_wall(2, -1, 1.3), on_wall(2, 1, 2.9), {.dig = true});
    const Vec3 outward = flatten(on_wall(2, 0, 0) - on_wall(0, 0, 0), builder.frame.up);
    EXPECT_GT(builder.distance_along(on_wall(2, 0, 2.2) - glm::normalize(outward) * 2.0, outward), 12);
    builder.drag(Piece::wall, on_wall(0, -1.2, 2.8), on_wall(0, 1.2, 0.2), {.dig = true});
    builder.pose.move_to(on_wall(0, 0, 0.1) + glm::normalize(outward) * 2.0);
    builder.look_at(builder.walker.eye(builder.pose) - outward);
    builder.run({.forward = 1}, 2 * ticks_per_second);
    EXPECT_GT(glm::distance(builder.pose.position, builder.start), 10);
  }
}

TEST_P(Tools, AWallSnapsToAnEndThatIsSeenFromTheSideAndOneThatBranchesOffIsLevelWithIt) {
  Builder builder(scenes::ball(GetParam(), 3400), {0, 0});
  const auto& joints = builder.toolbox.memory.joints;
  builder.drag(Piece::wall, builder.at(5, -10), builder.at(5, 11));
  builder.drag(Piece::wall, Vec3(joints[1].foot), builder.at(-5, 11));
  EXPECT_EQ(joints[2].foot, joints[1].foot);
  builder.drag(Piece::wall, builder.at(5, -3, 2.5), builder.at(-5, -3));
  EXPECT_NEAR(builder.top_at(builder.last.centre), builder.top_at(joints[1].foot + builder.frame.north * -4.0), 0.4);
}

TEST_P(Tools, AFlyerBuildsInTheOpenAirButNotByAimingAtGroundThatIsTooFar) {
  Builder builder(scenes::ball(GetParam(), 3400), {0, 0});
  builder.walker.flying = true;
  builder.pose.move_to(builder.at(0, 0, 30));
  builder.toolbox.piece = Piece::floor;
  for (const auto& [ahead, up, builds] : {std::tuple(20, 0, true), {60, 0, false}, {60, 30, true}}) {
    builder.look_at(builder.at(0, ahead, up));
    EXPECT_EQ(piece_in_hand(builder.terrain, builder.pose, builder.walker, builder.toolbox, builder.may).has_value(),
              builds);
  }
}

TEST(SmoothTools, AWallIsFlatAndUprightAndADoorwayInItIsARectangle) {
  for (const LatLon place : {LatLon{0, 0}, {35, 45}, {-61, 17}}) {
    Builder builder(scenes::ball(TerrainType::smooth, 3400), place);
    builder.toolbox.wall_height = 6;
    builder.drag(Piece::wall, builder.at(-6, 6), builder.at(6, 6));
    const auto depth_at = [&](double right, double up) {
      return builder.distance_along(builder.at(right, 0, up), builder.frame.north);
    };
    std::vector<double> depths;
    for_each_point({-20, 6, 0}, {20, 18, 0},
                   [&](const Int3& at) { depths.push_back(depth_at(at.x / 4.0, at.y / 4.0)); });
    EXPECT_NEAR(depths[0], 5, 0.2);
    EXPECT_LT(std::ranges::max(depths) - std::ranges::min(depths), 0.06);

    builder.drag(Piece::wall, builder.at(-1.5, 5, 3.5), builder.at(1.5, 5, 0.3), {.dig = true});
    for_each_point({-12, 3, 0}, {12, 18, 0}, [&](const Int3& at) {
      const double outside = std::max(std::abs(at.x / 4.0) - 1.5, at.y / 4.0 - 3.5);
      if (std::abs(outside) < 0.6) return;
      EXPECT_EQ(depth_at(at.x / 4.0, at.y / 4.0) > 10, outside < 0) << at.x << " " << at.y;
    });
  }
}

TEST_P(Tools, ARampIsWalkedUpAPillarIsAsTallAsItIsDraggedAndAFloorIsLevel) {
  Builder builder(scenes::ball(GetParam(), 3400), {10, 20});
  builder.drag(Piece::pillar, builder.at(-8, 0), builder.at(-8, 0, 9));
  EXPECT_NEAR(builder.top_at(builder.last.centre), 9, 0.6);
  builder.drag(Piece::floor, builder.at(4, -4), builder.at(12, -12));
  for (const double along : {-2.0, 0.0, 2.0}) {
    const auto top = find_ground(builder.terrain, up_at(builder.last.centre + builder.frame.east * along));
    EXPECT_EQ(top.value_or(RayHit()).material, Material::brick);
    EXPECT_NEAR(builder.top_at(top.value_or(RayHit()).position), GetParam() == TerrainType::hex ? 1 : 0.4, 0.08);
  }
  builder.drag(Piece::ramp, builder.at(0, 3), builder.at(0, 13));
  builder.look_at(builder.last.centre);
  double highest = 0;
  for (int tick = 0; tick < 4 * ticks_per_second; ++tick) {
    builder.run({.forward = 1}, 1);
    highest = std::max(highest, builder.height());
  }
  EXPECT_NEAR(highest, 4.7, 0.8);
}

TEST_P(Tools, ADragKeepsToTheLargestBrushAndTheOtherButtonCancelsIt) {
  Builder builder(scenes::ball(GetParam()), {10, 20});
  builder.may.max_brush = 3;
  for (const Piece piece : {Piece::wall, Piece::floor, Piece::ramp, Piece::pillar}) {
    builder.drag(piece, builder.at(5, 4 * int(piece) - 8), builder.at(-20, 20, 1));
    EXPECT_LE(builder.last.radius, 3 * builder.terrain.lattice().cell_size());
  }
  builder.look_at(builder.at(0, -5));
  builder.hold({.use = true});
  builder.hold({.dig = true, .use = true});
  builder.hold({.dig = true});
  builder.hold({}, 3);
  EXPECT_EQ(builder.strokes, 4);
}

}  // namespace
}  // namespace terrella
