#include "ui/play/soundscape.hpp"
#include <terrella/dweller/cells.hpp>

#include <terrella/world/liquids.hpp>

#include "audio/synthesis.hpp"
#include "base/hash.hpp"
#include "render/frame_uniforms.hpp"

namespace terrella {
namespace {

// Where a walker last made a sound.
struct LastStep {
  Vec3 position;
};

enum class Loop : std::uint8_t { wind = 1, waves, entities };

// The nearest sea within earshot, roughly.
std::optional<Vec3> nearest_sea(const Generator& generator, const Vec3& ear) {
  const LocalFrame frame = LocalFrame::at(ear);
  for (const double distance : {0.0, 6.0, 15.0, 30.0, 60.0}) {
    for (int turn = 0; turn < (distance == 0 ? 1 : 8) && generator.has_sea(); ++turn) {
      const Vec3 place = up_at(ear + frame.bearing(45 * turn) * distance) * (generator.radius() - 0.01);
      if (generator.is_sea(place)) return place;
    }
  }
  return std::nullopt;
}

}  // namespace

void Soundscape::play_material(const char* kind, Material material, const Vec3& place, double volume, double pitch) {
  if (const auto like = sounds_like_.find(material); like != sounds_like_.end()) material = like->second;
  const std::string_view timbre = timbre_of(material, session_.state().terrain().palette()[material]);
  speaker_.play({kind + std::string(timbre), place, volume, pitch * (0.9 + 0.2 * unit_interval(mix(0, ++played_), 0))});
}

void Soundscape::play_steps(const Vec3& ear) {
  constexpr double stride = 1.9;
  constexpr double heard_within = 30;
  int steps_left = 4;
  entt::registry& registry = session_.registry();
  Terrain& terrain = session_.state().terrain();
  for (const auto [entity, pose] : registry.view<Pose>(entt::exclude<AttachedTo>).each()) {
    if (glm::distance(pose.position, ear) > heard_within || !registry.any_of<Walker, Player, CellDweller>(entity))
      continue;
    const auto* walker = registry.try_get<Walker>(entity);
    const double size = walker != nullptr ? walker->size : 0.5;
    Vec3& last = registry.get_or_emplace<LastStep>(entity, pose.position).position;
    if (glm::distance(last, pose.position) < stride * size || steps_left == 0 || (walker != nullptr && walker->flying))
      continue;
    // In the air it stays due, and so sounds on landing.
    const std::optional<RayHit> ground = cast_ray(terrain, {pose.position + pose.up() * 0.3, -pose.up()}, 0.7);
    const bool is_wet =
        WorldLiquids(session_.state().world()).at(pose.position + pose.up() * 0.2).kind != LiquidKind::none;
    if (!ground && !is_wet) continue;
    last = pose.position;
    --steps_left;
    if (is_wet) speaker_.play({"splash", pose.position, 0.5});
    if (ground && !is_wet)
      play_material("step/", ground->material, pose.position, std::min(size, 1.0), 1 / std::sqrt(size));
  }
}

// A held tool changes smooth terrain thirty times a second.
void Soundscape::play_edits(std::span<const SeenEdit> edits, double seconds) {
  constexpr double shortest_gap = 0.13;
  since_edit_ += seconds;
  for (const SeenEdit& edit : edits) {
    const auto most_dug = std::ranges::max_element(edit.tally.removed);
    const auto most_built = std::ranges::max_element(edit.tally.added);
    if (since_edit_ < shortest_gap || *most_dug + *most_built == 0) continue;
    since_edit_ = 0;
    const bool digs = *most_dug > *most_built;
    const auto material =
        Material(digs ? most_dug - edit.tally.removed.begin() : most_built - edit.tally.added.begin());
    play_material("dig/", material, edit.centre, 1, digs ? 1 : 1.25);
  }
  // A tool that is working through something hard is heard to.
  const auto* toolbox = session_.registry().try_get<Toolbox>(session_.player());
  if (toolbox == nullptr || toolbox->progress == 0 || since_edit_ < 2 * shortest_gap) return;
  since_edit_ = shortest_gap;
  const Vec3 inside = toolbox->working_at - up_at(toolbox->working_at) * (0.3 * session_.state().world().cell_size());
  play_material("step/", session_.state().world().material_at(inside), toolbox->working_at, 1.3, 1.2);
}

void Soundscape::play_weather(const Scene& scene, double seconds) {
  const Generator& generator = scene.parts->generator();
  const Vec3& ear = scene.camera.position;
  const auto* walker = session_.registry().try_get<Walker>(session_.player());
  const double height = ramp(0.0, generator.mountain_height(), glm::length(ear) - generator.radius());
  const double rush = walker != nullptr ? ramp(10.0, 60.0, glm::length(walker->velocity)) : 0;
  speaker_.loop(std::uint64_t(Loop::wind),
                {"wind", std::nullopt, (0.18 + 0.3 * height + 0.6 * rush) * scene.open_sky, 1 + 0.6 * rush, true});

  since_shore_ += seconds;
  if (since_shore_ > 0.5) {
    since_shore_ = 0;
    const std::optional<Vec3> sea = nearest_sea(generator, ear);
    is_by_sea_ = sea.has_value();
    if (sea) sea_ = *sea;
  }
  shore_ = surf_ > 0.01 ? glm::mix(sea_, shore_, std::exp(-2 * seconds)) : sea_;
  surf_ = std::lerp(is_by_sea_ ? 1.0 : 0.0, surf_, std::exp(-seconds));
  if (surf_ > 0.01) speaker_.loop(std::uint64_t(Loop::waves), {"waves", shore_, 1.5 * surf_ * scene.open_sky, 1, true});
}

void Soundscape::update(const Scene& scene, double seconds, std::span<const SeenEdit> edits, const Volumes& volumes) {
  const Generator& generator = scene.parts->generator();
  const Camera& camera = scene.camera;
  const double altitude = glm::length(camera.position) - generator.radius() - std::max(generator.highest(), 0.0);
  const double air = generator.has_air() ? ramp(8.0, 1.0, altitude / generator.mountain_height()) : 0;
  speaker_.update({camera.position, camera.ahead, -camera.down(), air, 1 - scene.open_sky, is_under_water(scene)},
                  volumes);
  play_steps(camera.position);
  play_edits(edits, seconds);
  play_weather(scene, seconds);
  for (const auto [entity, sound, pose] : session_.registry().view<LoopingSound, Pose>().each()) {
    if (glm::distance(pose.position, camera.position) < Speaker::earshot)
      speaker_.loop(std::uint64_t(Loop::entities) + entt::to_integral(entity),
                    {sound.name, pose.position, sound.volume, sound.pitch});
  }
}

}  // namespace terrella
