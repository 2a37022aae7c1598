#include "ui/play/particles.hpp"

#include "base/hash.hpp"
#include "base/srgb.hpp"

namespace terrella {
namespace {

using Form = ParticleBurst::Form;

float within(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

// Evenly within a ball of radius 1.
Vec3 scattered(std::uint64_t hash) {
  const double rise = 2 * unit_interval(hash, 0) - 1;
  const double angle = radians(360 * unit_interval(hash, 1));
  const double across = std::sqrt(1 - rise * rise);
  return Vec3(across * std::cos(angle), across * std::sin(angle), rise) * std::cbrt(unit_interval(hash, 2));
}

}  // namespace

void Particles::add(const ParticleBurst& burst) {
  if (!(glm::length(burst.place) < 1e9 && glm::length(burst.velocity) < 1e4) || burst.form > Form::sparks) return;
  for (int i = 0; i < std::min(burst.count, 1000) && particles_.size() < most; ++i) {
    const std::uint64_t hash = mix(0, ++made_);
    const auto about = [hash](int part, double by) { return float(1 + by * (2 * unit_interval(hash, part) - 1)); };
    particles_.push_back({burst.form, burst.place + scattered(mix(hash, 1)) * double(within(burst.spread, 0, 100)),
                          burst.velocity + scattered(mix(hash, 2)) * double(within(burst.speed, 0, 1000)),
                          linear_colour(burst.colour) * about(0, burst.form == Form::chips ? 0.3 : 0.05),
                          within(burst.size, 0, 20) * about(1, 0.5), within(burst.seconds, 0.01F, 30) * about(2, 0.3),
                          3 * about(3, 1)});
  }
}

void Particles::move(Particle& particle, Terrain& terrain, double gravity, double seconds) {
  particle.age += float(seconds);
  if (particle.form == Form::dust) {
    particle.velocity *= std::exp(-2.5 * seconds);
  } else {
    particle.velocity -= up_at(particle.position) * (gravity * seconds * (particle.form == Form::sparks ? 0.3 : 1));
  }
  const Vec3 next = particle.position + particle.velocity * seconds;
  const Cell cell = terrain.lattice().cell_at(next);
  // It never waits for land to be made.
  const Chunk* chunk = particle.form != Form::dust ? terrain.loaded().find(cell.chunk()) : nullptr;
  if (chunk == nullptr || !is_solid((*chunk)[cell.index()].density) || particle.age < 0.1F) {
    particle.position = next;
    particle.turn += float(glm::length(particle.velocity) * seconds) * (particle.form == Form::chips ? 2.0F : 0.2F);
  } else if (particle.form == Form::chips) {
    particle.velocity = flatten(particle.velocity, up_at(next)) * 0.6 - particle.velocity * 0.3;
  } else {
    particle.age = particle.lifetime;
  }
}

void Particles::show(Terrain& terrain, double gravity, double seconds, Scene& scene) {
  for (Particle& particle : particles_) move(particle, terrain, gravity, std::min(seconds, 0.1));
  std::erase_if(particles_, [](const Particle& particle) { return particle.age >= particle.lifetime; });
  for (const auto& [form, position, velocity, albedo, size, lifetime, turn, age] : particles_) {
    const float spent = age / lifetime;
    const bool is_dust = form == Form::dust;
    scene.specks.push_back({position - scene.camera.position,
                            size * (is_dust ? 0.6F + 1.4F * spent : ramp(1.0F, 0.75F, spent)), albedo,
                            is_dust               ? 0.45F * (1 - spent) * ramp(0.0F, 0.08F, spent)
                            : form == Form::drops ? 0.75F
                                                  : 1,
                            scene.meshes->light().level_at(position), turn, std::uint32_t(form)});
  }
}

}  // namespace terrella
