#include "ui/play/debris.hpp"

#include <numeric>
#include <terrella/sim/rigid_bodies.hpp>

#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

// As of the last frame.
struct Wake {
  Vec3 position{};
  bool is_wet = false;
  double travelled = 0;  // Since it last threw any.
};

std::array<std::uint8_t, 3> paler(const std::array<std::uint8_t, 3>& colour, int towards, double share) {
  std::array<std::uint8_t, 3> made{};
  std::ranges::transform(colour, made.begin(),
                         [&](std::uint8_t byte) { return std::uint8_t(std::lerp(byte, towards, share)); });
  return made;
}

}  // namespace

void add_debris(const SeenEdit& edit, const Terrain& terrain, Particles& particles) {
  const auto sum = [](const auto& counts) { return double(std::reduce(counts.begin(), counts.end())); };
  const bool digs = sum(edit.tally.removed) > sum(edit.tally.added);
  const auto& counts = digs ? edit.tally.removed : edit.tally.added;
  const double cells = std::abs(sum(edit.tally.removed) - sum(edit.tally.added));
  if (cells == 0) return;
  const MaterialInfo& material = terrain.palette()[Material(std::ranges::max_element(counts) - counts.begin())];
  const auto cell = float(terrain.lattice().cell_size());
  const auto across = float(std::cbrt(cells));
  const Vec3 up = up_at(edit.centre) * double(cell);
  particles.add({ParticleBurst::Form::dust, edit.centre, paler(material.colour, 190, 0.45),
                 int(std::min(3 * across, 30.0F)), cell * std::min(0.5F + 0.25F * across, 3.0F), 1.5F * cell, up * 0.6,
                 0.55F * across * cell, digs ? 1.1F : 0.6F});
  if (digs)
    particles.add({material.glow > 0 ? ParticleBurst::Form::sparks : ParticleBurst::Form::chips, edit.centre,
                   material.colour, int(std::min(14 * across, 120.0F)), 0.12F * cell, 3 * cell, up * 2.6,
                   0.45F * across * cell});
}

void add_splashes(Session& session, const Vec3& eye, double seconds, Particles& particles) {
  constexpr double seen_within = 60;
  entt::registry& registry = session.registry();
  WorldState& world = session.state().world_state();
  for (const auto [entity, pose] : registry.view<Pose>().each()) {
    if (seconds <= 0 || glm::distance(pose.position, eye) > seen_within ||
        !registry.any_of<Walker, Body, RigidBody>(entity))
      continue;
    const LiquidSample liquid = world.liquids().at(pose.position + pose.up() * 0.05);
    const bool is_wet = liquid.kind != LiquidKind::none;
    Wake& wake = registry.get_or_emplace<Wake>(entity, pose.position, is_wet);
    const double moved = glm::distance(std::exchange(wake.position, pose.position), pose.position);
    const bool enters = !std::exchange(wake.is_wet, is_wet);
    wake.travelled += moved;
    if (!is_wet || (!enters && (wake.travelled < 0.7 || liquid.depth > 1.7))) continue;
    wake.travelled = 0;
    const auto speed = float(std::min(moved / seconds, 14.0) * (enters ? 1 : 0.4));
    const LiquidInfo& look = world.nature()[liquid.kind];
    particles.add({look.glow > 0 ? ParticleBurst::Form::sparks : ParticleBurst::Form::drops,
                   pose.position + pose.up() * liquid.depth,
                   paler(look.colour, 255, look.glow > 0 ? 0 : 0.25 + 0.55 * look.clarity), int(3 + 7 * speed), 0.07F,
                   0.6F + 0.25F * speed, pose.up() * (1 + 0.35 * speed), 0.45F, 0.3F + 0.06F * speed});
  }
}

}  // namespace terrella
