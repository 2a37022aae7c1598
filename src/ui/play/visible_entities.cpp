#include "ui/play/visible_entities.hpp"

#include <terrella/sim/falling.hpp>

#include "base/hash.hpp"
#include "base/srgb.hpp"
#include "session/entity_replica.hpp"
#include "ui/play/models.hpp"

namespace terrella {
namespace {

struct PieceModel {
  Bytes look;
  std::shared_ptr<const ModelData> model;
};

void show_pieces(Session& session, Scene& scene) {
  entt::registry& registry = session.registry();
  for (const auto [entity, piece, pose] : registry.view<FallingPiece, Pose>(entt::exclude<Appearance>).each()) {
    auto& made = registry.get_or_emplace<PieceModel>(entity);
    if (made.look != piece.look) made = {piece.look, piece_model(session.state().terrain(), piece.look)};
    if (made.model) scene.figures.push_back({made.model, session.shown_axes(entity)});
  }
}

ExplorerGait::Doing doing_of(const entt::registry& registry, entt::entity entity) {
  const auto [walker, input, seen] = registry.try_get<Walker, Input, SeenAtWork>(entity);
  return {walker != nullptr && walker->flying, walker != nullptr && walker->swimming,
          registry.all_of<AttachedTo>(entity),
          input != nullptr ? input->dig || input->use : seen != nullptr && seen->is_working};
}

void show_lights(Session& session, Scene& scene) {
  for (const auto [entity, light, pose] : session.registry().view<CarriedLight, Pose>().each()) {
    if (!(light.brightness > 0 && light.range > 0 && glm::length(light.offset) + glm::length(light.direction) < 1e6))
      continue;
    const EntityAxes axes = session.shown_axes(entity);
    scene.lights.push_back({axes.point(light.offset), linear_colour(light.colour) * std::min(light.brightness, 100.0F),
                            std::clamp(light.range, 0.01F, 200.0F), up_at(axes.direction(light.direction)),
                            std::min(light.cone, 3.0F)});
  }
}

bool is_in_plain_sight(Session& session, const Camera& camera, const Vec3& point, double range) {
  const Vec3 offset = point - camera.position;
  const double distance = glm::length(offset);
  return distance <= range && glm::dot(offset, camera.ahead) >= 0.3 &&
         !cast_ray(session.state().terrain(), {camera.position, offset / distance}, distance);
}

void show_figure(Session& session, entt::entity entity, const Appearance& look, double seconds, Scene& scene,
                 std::vector<WorldText>& labels) {
  constexpr double tag_range = 80;
  entt::registry& registry = session.registry();
  const auto [player, walker, animation] = registry.try_get<Player, Walker, ModelAnimation>(entity);
  Figure figure = {
      model_for(session.state().rules(), look.model, player != nullptr ? std::string_view(player->name) : "")};
  if (!figure.model || !(look.scale > 0)) return;
  figure.axes = session.shown_axes(entity);
  figure.scale = look.scale;
  figure.tint = linear_colour(look.tint);
  const double height =
      look.scale * (walker != nullptr ? Walker::height * walker->size : 0.94 * session.state().world().cell_size());
  if (look.model == Model::explorer) {
    figure.scale = height / Walker::height;
    registry.get_or_emplace<ExplorerGait>(entity).advance(doing_of(registry, entity), seconds, figure);
  } else if (animation != nullptr) {
    registry.get_or_emplace<Playback>(entity, float(unit_interval(mix(0, entt::to_integral(entity)), 0)))
        .advance(*animation, float(seconds), figure);
  }
  if (player != nullptr && entity != session.player()) {
    const Vec3 head = figure.axes.point({0, 0, 0.9 * height});
    // Players start on the same spot, and walk through each other.
    if (glm::distance(head, scene.camera.position) < 0.35 * height) return;
    if (is_in_plain_sight(session, scene.camera, head, tag_range))
      labels.push_back({figure.axes.point({0, 0, 1.1 * height}), player->name});
  }
  scene.figures.push_back(std::move(figure));
}

}  // namespace

void show_entities(Session& session, double seconds, bool shows_player, Scene& scene, std::vector<WorldText>& labels) {
  constexpr std::size_t most_labels = 64;
  entt::registry& registry = session.registry();
  const entt::entity hidden = shows_player ? entt::null : session.player();
  scene.figures.reserve(registry.view<Appearance>().size());
  for (const auto [entity, look, pose] : registry.view<Appearance, Pose>().each()) {
    if (entity != hidden) show_figure(session, entity, look, seconds, scene, labels);
  }
  for (const entt::entity entity : registry.view<Player, Pose>(entt::exclude<Appearance>)) {
    if (entity != hidden) show_figure(session, entity, {}, seconds, scene, labels);
  }
  show_pieces(session, scene);
  show_lights(session, scene);
  for (const auto [entity, label, pose] : registry.view<FloatingLabel, Pose>().each()) {
    if (label.text.empty() || labels.size() >= most_labels ||
        glm::distance(pose.position, scene.camera.position) > label.range + label.height)
      continue;
    const Vec3 place = session.shown_axes(entity).origin + pose.up() * label.height;
    if (is_in_plain_sight(session, scene.camera, place, label.range)) labels.push_back({place, label.text});
  }
}

}  // namespace terrella
