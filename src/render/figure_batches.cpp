#include "render/figure_batches.hpp"

namespace terrella {

std::uint32_t FigureBatches::palette_for(const Seen& seen) {
  constexpr float frames_per_second = 30;
  const Figure& figure = *seen.figure;
  const auto next = std::uint32_t(palettes_.size());
  if (seen.is_exact && !figure.moments.empty()) {
    poser_.pose(*figure.model, figure.moments, palettes_);
    return next;
  }
  const auto main = std::ranges::max_element(figure.moments, {}, &ClipMoment::weight);
  const bool rests = main == figure.moments.end() || main->weight < 0.25F;
  const int frame = rests ? -1 : int(std::lround(std::min(main->seconds, 1e6F) * frames_per_second));
  const auto [entry, is_new] = shared_.try_emplace({rests ? 0 : main->clip, frame}, next);
  const ClipMoment moment = {entry->first.first, float(frame) / frames_per_second};
  if (is_new) poser_.pose(*figure.model, {&moment, rests ? 0U : 1U}, palettes_);
  return entry->second;
}

void FigureBatches::fill(const Scene& scene, const std::function<bool(const Sphere&)>& is_seen) {
  // As an angle: under half a pixel of a large screen.
  constexpr double smallest = 2e-4;
  seen_.clear();
  batches_.clear();
  instances_.clear();
  palettes_.clear();
  for (const Figure& figure : scene.figures) {
    const Sphere bounds = {figure.axes.origin - scene.camera.position, figure.model->reach * figure.scale};
    const double size = bounds.radius / std::max(glm::length(bounds.centre), 1e-3);
    if (size > smallest && is_seen(bounds))
      seen_.push_back({&figure, figure.moments.empty() ? 0 : float(std::min(size, 1e9)), true});
  }
  if (seen_.size() > most_exact) {
    std::ranges::nth_element(seen_, seen_.begin() + most_exact, std::greater(), &Seen::size);
    for (Seen& seen : std::span(seen_).subspan(most_exact)) seen.is_exact = false;
  }
  std::ranges::sort(seen_, {}, [](const Seen& seen) { return seen.figure->model.get(); });

  for (const Seen& seen : seen_) {
    const auto& [model, axes, scale, tint, moments] = *seen.figure;
    if (batches_.empty() || batches_.back().model != model) {
      batches_.push_back({model, std::uint32_t(instances_.size()), 0});
      shared_.clear();
    }
    ++batches_.back().count;
    const glm::mat3 turn =
        glm::transpose(glm::mat3(axes.right, axes.forward, axes.up) * model->to_entity * float(scale));
    const glm::vec3 origin = axes.origin - scene.camera.position;
    const std::uint32_t palette = palette_for(seen);
    const Generator& generator = scene.parts->generator();
    const Vec3 up = up_at(axes.origin);
    const double reach = model->reach * scale;
    const bool is_at_sea =
        glm::length(axes.origin) - reach < generator.radius() && generator.is_sea(up * (generator.radius() - 0.01));
    instances_.push_back({{{{turn[0], origin.x}, {turn[1], origin.y}, {turn[2], origin.z}}},
                          tint,
                          palette,
                          palette + 3 * std::uint32_t(model->joints.size()),
                          scene.meshes->light().level_at(
                              axes.origin + up * std::min(0.5 * reach, 0.8 * scene.parts->lattice().cell_size())),
                          is_at_sea ? 0.15F : -1});
  }
}

}  // namespace terrella
