#pragma once

#include "sim/tools.hpp"
#include "sim/walker.hpp"
#include "support/each_kind.hpp"

namespace terrella {

/// A walker on a planet of their own.
struct Person {
  Person(const Planet& planet, LatLon place) : terrain(make_parts(planet)), frame(LocalFrame::at(place)) {
    pose = {find_standing_room(terrain, scenes::ground_at(terrain.parts(), place, 0.5)), frame.north};
    run({}, 60);
    start = pose.position;
  }

  void run(const Input& input, int ticks) {
    for (int i = 0; i < ticks; ++i) move_walker(pose, walker, input, terrain);
  }
  double height() const { return glm::length(pose.position) - terrain.planet().radius; }
  double ahead() const { return glm::dot(pose.position - start, frame.north); }

  // A box whose near side is so far north, and whose top is so high.
  void build_box(double north, double top, Tool tool = Tool::build) {
    const Vec3 up = glm::normalize(frame.up * terrain.planet().radius + frame.north * (north + 6));
    terrain.apply(resolve(terrain, {tool, Shape::box, up * (terrain.planet().radius + top - 6), 6}));
  }

  Terrain terrain;
  LocalFrame frame;
  Pose pose;
  Walker walker;
  Vec3 start{};
};

}  // namespace terrella
