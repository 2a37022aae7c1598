#pragma once

#include <terrella/sim/effects.hpp>

#include "render/scene.hpp"

namespace terrella {

/// The specks that one player sees.
class Particles {
 public:
  static constexpr std::size_t most = 4000;

  /// It may have come from a server, so any values will do.
  void add(const ParticleBurst& burst);
  /// Moves them on by so many seconds, under a gravity, and puts them in a scene.
  void show(Terrain& terrain, double gravity, double seconds, Scene& scene);
  std::size_t size() const { return particles_.size(); }

 private:
  struct Particle {
    ParticleBurst::Form form;
    Vec3 position;
    Vec3 velocity;
    glm::vec3 albedo;
    float size;
    float lifetime;
    float turn;
    float age = 0;
  };

  static void move(Particle& particle, Terrain& terrain, double gravity, double seconds);

  std::vector<Particle> particles_;
  std::uint64_t made_ = 0;
};

}  // namespace terrella
