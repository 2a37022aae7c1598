#pragma once

#include <array>
#include <cstdint>
#include <terrella/core/math.hpp>

namespace terrella {

/// A light that an entity carries. It is replicated and saved with it. It casts no shadow, and only the nearest
/// eight are drawn: for lights that stay put, build with a material that glows.
struct CarriedLight {
  std::array<std::uint8_t, 3> colour = {255, 220, 170};  ///< sRGB.
  float brightness = 1;                                  ///< 1 is about a lamp's, up to 100.
  float range = 12;                                      ///< In metres, up to 200.
  Vec3 offset{0, 0, 1};                                  ///< In the entity's axes, as is the next.
  Vec3 direction{0, 1, 0};
  float cone = 0;  ///< From `direction` to the edge of a spot's beam, in radians. With 0, it shines every way.

  bool operator==(const CarriedLight&) const = default;
  void fields(auto& visit) { visit(colour, brightness, range, offset, direction, cone); }
};

/// Some specks that fly from a place, and are only for show: see Simulation::show_particles.
struct ParticleBurst {
  enum class Form : std::uint8_t {
    chips,   ///< They tumble, and bounce on the ground.
    dust,    ///< It slows, swells and thins, as smoke does.
    drops,   ///< They fall, and are gone where they land.
    sparks,  ///< They shine.
  };

  Form form = Form::chips;
  Vec3 place{};
  std::array<std::uint8_t, 3> colour = {255, 255, 255};  ///< sRGB.
  int count = 16;                                        ///< Up to 1000. A player sees at most 4000 at once.
  float size = 0.1F;                                     ///< Of one, in metres.
  float speed = 3;                                       ///< At which they scatter, in metres a second.
  Vec3 velocity{};                                       ///< That they share, besides.
  float spread = 0.2F;                                   ///< How far from the place they may start, in metres.
  float seconds = 1.2F;                                  ///< Up to 30.

  void fields(auto& visit) { visit(form, place, colour, count, size, speed, velocity, spread, seconds); }
};

}  // namespace terrella
