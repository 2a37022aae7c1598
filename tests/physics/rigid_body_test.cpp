#include <terrella/sim/rigid_bodies.hpp>

#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"
#include "support/yard.hpp"

namespace terrella {
namespace {

using Form = RigidPart::Form;

struct Cargo {};

RigidWheels four_wheels() {
  RigidWheels made;
  for (const double side : {-1.1, 1.1}) {
    for (const double along : {-1.3, 1.3}) made.wheels.push_back({{side, along, 0}, 0.6, 0.8, along > 0 ? 0.5 : 0});
  }
  return made;
}

TERRELLA_FOR_EACH_KIND(Bodies);

TEST_P(Bodies, OfEachFormComeToRestOnAnEarthAndWakeWhenTheGroundGoes) {
  Game game;
  int landings = 0;
  game.on_contact([&landings](Simulation&, const RigidContact& contact) {
    landings += int(contact.other == entt::null && glm::dot(contact.normal, up_at(contact.point)) > 0.8);
  });
  World world(scenes::ball(GetParam(), scenes::earth_radius));
  Simulation simulation(game, world);
  const Yard yard(world, {33, -47}, {});
  const std::vector<glm::vec3> wedge = {{-1, -1, -0.5}, {1, -1, -0.5}, {1, 1, -0.5}, {-1, 1, -0.5}, {0, 0, 1}};
  const std::vector<std::vector<RigidPart>> shapes = {
      {{}},
      {{Form::sphere}},
      {{Form::capsule, {0.5, 0.5, 1.2}, {}, PoseRotation::of(radians(90), 0).turn}},
      {{.form = Form::hull, .points = wedge}},
      {{.centre = {-1, 0, 0}}, {.centre = {1, 0, 0}}}};
  std::vector<entt::entity> bodies;
  bodies.reserve(shapes.size());
  for (const std::vector<RigidPart>& parts : shapes)
    bodies.push_back(make_entity(simulation, Pose::at(yard(8.0 * double(bodies.size()), 0, 3)), RigidBody{parts}));
  // It would pass through the ground in one tick.
  simulation.registry().emplace<RigidMotion>(bodies[0], up_at(yard(0, 0)) * -60.0);
  run_for(simulation, 14);
  EXPECT_GE(landings, 5);
  for (const entt::entity body : bodies) {
    EXPECT_NEAR(yard.height_of(position_of(simulation, body)), 0.5, 0.12) << int(body);
    EXPECT_TRUE(simulation.registry().get<RigidMotion>(body).is_asleep) << int(body);
    world.apply({.shape = Shape::box, .centre = position_of(simulation, body), .radius = 3.5});
  }
  run_for(simulation, 2);
  for (const entt::entity body : bodies) EXPECT_LT(yard.height_of(position_of(simulation, body)), -1.5) << int(body);
}

TEST_P(Bodies, StackTakeForcesAndAreLiftedOutOfWhatIsBuiltOnThem) {
  World world(scenes::ball(GetParam(), 425));
  Simulation simulation(Game(), world);
  const Yard yard(world);
  const entt::entity lower = make_entity(simulation, Pose::at(yard(0, 0, 0.6)), RigidBody());
  const entt::entity upper = make_entity(simulation, Pose::at(yard(0, 0, 1.8)), RigidBody());
  run_for(simulation, 4);
  EXPECT_NEAR(yard.height_of(position_of(simulation, upper)), 1.5, 0.1);
  for (int tick = 0; tick < 60; ++tick) {
    simulation.registry().get<RigidMotion>(upper).force = up_at(yard(0, 0)) * (100 * (simulation.gravity() + 4));
    simulation.tick();
  }
  EXPECT_NEAR(yard.height_of(position_of(simulation, upper)), 3.5, 0.2);
  simulation.registry().destroy(upper);
  yard.build({0, 0, 1}, {8, 8, 4});
  run_for(simulation, 3);
  EXPECT_NEAR(yard.height_of(position_of(simulation, lower)), 3.5, 0.3);
  simulation.registry().get<RigidBody>(lower).mass = -1;
  EXPECT_THROW(simulation.tick(), UsageError);
}

TEST_P(Bodies, FloatOrSinkByTheirWeightAndRiseWithTheWater) {
  World world(scenes::ball(GetParam(), 3400));
  Simulation simulation(Game(), world);
  const Yard yard(world);
  yard.dig({0, 0, -3}, {14, 14, 10});
  const RigidPart plank = {.size = {1.5, 1.5, 0.25}};
  const entt::entity raft = make_entity(simulation, Pose::at(yard(-3, 0, -7)), RigidBody{{plank}, 2250});
  const entt::entity anvil = make_entity(simulation, Pose::at(yard(3, 0, -7)), RigidBody{{{}}, 5000});
  run_for(simulation, 4);
  yard.pour({0, 0, -6}, {14, 14, 4});
  run_for(simulation, 15);
  EXPECT_NEAR(yard.height_of(position_of(simulation, raft)), yard.level(0, 0), 0.1);
  EXPECT_GT(glm::dot(simulation.axes_of(raft).up, up_at(yard(0, 0))), 0.99);
  EXPECT_NEAR(yard.height_of(position_of(simulation, anvil)), -7.5, 0.2);
}

TEST_P(Bodies, StopWalkersArePushedByThemAndCarryThem) {
  World world(scenes::ball(GetParam(), 3400));
  Simulation simulation(Game(), world);
  const Yard yard(world);
  std::vector<glm::vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[std::size_t(i)] = Vec3(corner_of(i)) * 2.0 - 1.0;
  for (const double mass : {60.0, 6000.0}) {
    const double east = mass / 300;
    const RigidPart part = {.form = mass < 100 ? Form::box : Form::hull, .size = Vec3(1), .points = corners};
    const entt::entity crate = make_entity(simulation, Pose::at(yard(east, 3, 1.05)), RigidBody{{part}, mass, 0.4});
    const entt::entity walker = make_entity(simulation, Pose::at(yard(east, 0, 0.05)), Walker(), Input{.forward = 1});
    run_for(simulation, 2);
    EXPECT_EQ(glm::distance(position_of(simulation, crate), yard(east, 3, 1)) > 1, mass < 100);
    EXPECT_GT(glm::distance(position_of(simulation, crate), position_of(simulation, walker)), 1.5);
    EXPECT_EQ(simulation.aim_of(walker).value_or(AimHit()).entity, crate);
  }

  const entt::entity sledge =
      make_entity(simulation, Pose::at(yard(0, -20, 0.35)), RigidBody{{{.size = {2, 2, 0.3}}}, 900, 0});
  const entt::entity rider = make_entity(simulation, Pose::at(yard(1, -20, 0.8)), Walker(), Input());
  run_for(simulation, 1);
  for (int tick = 0; tick < 180; ++tick) {
    simulation.registry().get<RigidMotion>(sledge).velocity = (yard(1, -20) - yard(0, -20)) * 3.0;
    simulation.tick();
  }
  EXPECT_GT(glm::distance(position_of(simulation, sledge), yard(0, -20)), 7);
  EXPECT_NEAR(glm::distance(position_of(simulation, rider), position_of(simulation, sledge)), 1.04, 0.15);
}

TEST_P(Bodies, OnAHingeAreDrivenToItsLimitAndAreSavedAsTheyLie) {
  const ScratchFolder folder;
  Game game("mill");
  game.save<Cargo>("cargo");
  World world = World::create(folder / "w", scenes::ball(GetParam(), scenes::earth_radius));
  const Yard yard(world, {33, -47}, {});
  std::optional<Simulation> simulation(std::in_place, game, world);
  simulation->keep_known("mill", yard(0, 0), 20);
  make_entity(*simulation, Cargo(), Pose::at(yard(0, 0, 3)), RigidBody{{{.size = {1, 0.1, 1}}}},
              RigidHinge{.pivot = {-1, 0, 0}, .limits = {{0, radians(90)}}, .motor_speed = 1, .motor_torque = 5000});
  run_for(*simulation, 0.8);
  simulation.emplace(game, world);
  simulation->keep_known("mill", yard(0, 0), 20);
  ASSERT_EQ(simulation->registry().view<Cargo>().size(), 1U);
  const entt::entity door = simulation->registry().view<Cargo>().front();
  EXPECT_NEAR(simulation->registry().get<RigidHinge>(door).angle, 0.8, 0.1);
  run_for(*simulation, 3);
  EXPECT_NEAR(simulation->registry().get<RigidHinge>(door).angle, radians(90), 0.03);
  EXPECT_LT(glm::distance(position_of(*simulation, door), yard(-1, 1, 3)), 0.1);
}

TEST_P(Bodies, ARoverDrivesRoundASmallPlanetSteersAndStops) {
  World world(scenes::ball(GetParam(), 53));
  Simulation simulation(Game(), world);
  const Yard yard(world);
  const entt::entity rover =
      make_entity(simulation, Pose::at(yard(0, 0, 1.5)), RigidBody{{{.size = {0.9, 1.4, 0.3}}}, 600}, four_wheels());
  const entt::entity driver = make_entity(simulation, Pose::at(yard(0, 0, 2)), Walker(), Input{.forward = 1},
                                          AttachedTo{.parent = rover, .steers = true});
  double angle = 0;
  for (int tick = 0; tick < 40 * ticks_per_second && angle < radians(360); ++tick) {
    const Vec3 before = position_of(simulation, rover);
    simulation.tick();
    angle += glm::distance(up_at(before), up_at(position_of(simulation, rover)));
  }
  EXPECT_GE(angle, radians(360));
  EXPECT_LT(glm::distance(position_of(simulation, driver), yard(0, 0)), 12);
  const EntityAxes before = simulation.axes_of(rover);
  simulation.registry().get<Input>(driver).right = 1;
  run_for(simulation, 1);
  EXPECT_GT(glm::dot(simulation.axes_of(rover).forward, before.right), 0.3);
  simulation.registry().destroy(driver);
  run_for(simulation, 6);
  EXPECT_TRUE(simulation.registry().get<RigidMotion>(rover).is_asleep);
  EXPECT_GT(glm::dot(simulation.axes_of(rover).up, up_at(position_of(simulation, rover))), 0.95);
}

}  // namespace
}  // namespace terrella
